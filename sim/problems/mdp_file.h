// Markov decision processes as text: a few settings, and then a table with a line for each thing
// that can come of an action. docs/problems.md describes the format.
#ifndef GAIT_SIM_PROBLEMS_MDP_FILE_H
#define GAIT_SIM_PROBLEMS_MDP_FILE_H

#include "sim/problems/problem.h"

// Whether some line of the text is the header of such a table.
bool gait_mdp_text_has_header(const char *text);
// Fills an empty problem, but for its name. `file` names the text in errors.
bool gait_mdp_parse(gait_problem *problem, const char *text, const char *file, gait_error *error);

#endif
