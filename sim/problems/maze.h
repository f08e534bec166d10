// Grid mazes as text: # wall, . open, S start, G goal, X pit.
#ifndef GAIT_SIM_PROBLEMS_MAZE_H
#define GAIT_SIM_PROBLEMS_MAZE_H

#include "sim/problems/problem.h"

// Fills an empty problem, but for its info. `file` names the text in errors.
// Without a `file` the text is one that a run has stored, whose blank lines are no rows.
bool gait_maze_parse(gait_problem *problem, const char *text, const char *file, gait_error *error);

#endif
