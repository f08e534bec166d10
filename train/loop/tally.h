// Training since the last evaluation, which becomes a point of the run's curves.
#ifndef GAIT_TRAIN_LOOP_TALLY_H
#define GAIT_TRAIN_LOOP_TALLY_H

#include "train/run/history.h"

typedef struct {
    int64_t steps, falls;
    double progress, reward;
    double terms[GAIT_MAX_REWARD_TERMS];
} gait_tally;

void gait_tally_outcome(gait_tally *tally, gait_outcome outcome); // all but its terms
void gait_tally_add(gait_tally *sum, const gait_tally *more);
// Adds it to the curve, with the evaluated policy that it led to.
void gait_tally_plot(const gait_tally *tally, const gait_env_spec *spec, const gait_policy *policy,
                     double best_speed, gait_history *history);

#endif
