#include "sim/problems/maze.h"

#include "base/memory.h"
#include "sim/problems/answer.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = GAIT_NEW(char, size + 1);
    memcpy(text, data, size);
    gait_problem *problem = GAIT_NEW(gait_problem, 1);
    gait_error error;
    if (gait_maze_parse(problem, text, "maze.txt", &error)) {
        gait_answer best;
        if (!gait_answer_best(problem, 0.9, &best) || best.start_value <= 0)
            abort(); // a maze is accepted only if its goal can be reached
        gait_answer_free(&best);
    }
    gait_problem_destroy(problem);
    free(text);
    return 0;
}
