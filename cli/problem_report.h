// What a learner has made of a textbook problem, beside the exact answer.
#ifndef GAIT_CLI_PROBLEM_REPORT_H
#define GAIT_CLI_PROBLEM_REPORT_H

#include "learners/learner.h"
#include "sim/problems/problem.h"

// `def` is the one that the learner was made from.
void gait_print_problem(const gait_problem *problem, const gait_learner_type *type,
                        const void *learner, const void *def);

#endif
