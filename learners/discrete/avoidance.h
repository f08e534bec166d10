// Profit Sharing among the rules that are not marked as leading to a penalty. The two forms of
// PARP differ only in how they mark.
#ifndef GAIT_LEARNERS_DISCRETE_AVOIDANCE_H
#define GAIT_LEARNERS_DISCRETE_AVOIDANCE_H

#include "learners/discrete/credit.h"

// The first member of both learners.
typedef struct {
    gait_credit credit;
    int *marked;             // per rule
    double *uses, *failures; // per rule
    double cornered;         // steps of this trial in states that have a marked rule
} gait_avoidance;

// A zeroed learner of `size` bytes.
void *gait_avoidance_create(size_t size, const gait_tabular_methods *methods,
                            const gait_env_spec *spec, const gait_credit_def *def);
int gait_avoidance_open_rules(const gait_avoidance *self, int state);
double gait_avoidance_failure_rate(const gait_avoidance *self, int rule);
// Shares any reward and counts the use. Gives up where avoiding has left no way forward.
void gait_avoidance_observe(gait_avoidance *self, const gait_move *move, bool failed);

// Methods for gait_tabular_methods and gait_learner_type.
void gait_avoidance_prefer(const void *self, int state, gait_manner manner, double *weights);
void gait_avoidance_close_trial(void *self);
bool gait_avoidance_avoids(const void *self, int state, int choice);

#endif
