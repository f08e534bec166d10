// What a learner has made of a textbook problem, beside the exact answer.
#ifndef GAIT_CLI_PROBLEM_REPORT_H
#define GAIT_CLI_PROBLEM_REPORT_H

#include "train/setup/setup.h"

void gait_print_problem(const gait_setup *setup, const void *learner);

#endif
