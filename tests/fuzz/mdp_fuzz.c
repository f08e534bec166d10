#include "sim/problems/mdp_file.h"

#include "base/memory.h"
#include "sim/problems/answer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void walk_about(const gait_problem *problem)
{
    gait_env *env = gait_problem_env_create(problem);
    gait_rng rng = gait_rng_seeded(1, 0);
    float seen = 0;
    env->type->reset(env, &rng, &seen);
    for (int step = 0; step < 50; step++) {
        const float action = (float)gait_rng_below(&rng, problem->mdp.choices);
        env->type->step(env, &action, &rng, &seen);
        if (!gait_problem_seen_as(problem, (int)seen)[0])
            abort();
    }
    env->type->destroy(env);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = GAIT_NEW(char, size + 1);
    memcpy(text, data, size);
    gait_problem *problem = GAIT_NEW(gait_problem, 1);
    gait_error error;
    if (gait_mdp_parse(problem, text, "problem.mdp", &error)) {
        gait_answer best;
        if (!gait_answer_best(problem, 0.9, &best) || !isfinite(best.start_value))
            abort(); // whatever is accepted has an exact answer
        gait_answer_free(&best);
        walk_about(problem);
    }
    gait_problem_destroy(problem);
    free(text);
    return 0;
}
