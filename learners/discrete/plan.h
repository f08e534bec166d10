// The optimum of the model that a learner's counts estimate.
#ifndef GAIT_LEARNERS_DISCRETE_PLAN_H
#define GAIT_LEARNERS_DISCRETE_PLAN_H

#include "learners/discrete/experience.h"

typedef struct {
    double *values, *worths; // of states and of rules
    double age;              // steps since it was solved
} gait_plan;

void gait_plan_init(gait_plan *plan, gait_tabular *table);
void gait_plan_solve(gait_plan *plan, const gait_experience *experience, double discount);
// Counts a step. True once there have been enough to repay solving again.
bool gait_plan_is_stale(gait_plan *plan, const gait_tabular *table);

#endif
