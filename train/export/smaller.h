// A stand-in for a policy that is too large or too slow for a board.
#ifndef GAIT_TRAIN_EXPORT_SMALLER_H
#define GAIT_TRAIN_EXPORT_SMALLER_H

#include "learners/network.h"
#include "train/evaluate/assess.h"
#include "train/export/board.h"

typedef struct {
    gait_assessment written, worn;
} gait_scores;

// It borrows from the trained setup and policy. `setup` and `policy` play as any others do.
typedef struct {
    gait_setup setup;
    gait_policy policy;
    gait_wiring wiring;
    gait_plain_policy plain;
    gait_learner_type learner;
    float *reference;      // if the policy was folded into this
    gait_network *network; // if it was distilled
    gait_scores before, after;
    // The most that it lost, as written or worn: the share of the commands or of the speed, plus
    // the share of the episodes that now end in a fall.
    double loss;
} gait_smaller;

// `plain` is the policy as its learner performs it. Refuses, with the figures, where nothing fits,
// or where what fits has lost too much.
gait_smaller *gait_make_smaller(const gait_board *board, const gait_setup *setup,
                                const gait_policy *policy, const gait_plain_policy *plain,
                                gait_error *error);
void gait_smaller_destroy(gait_smaller *smaller); // accepts NULL

// Such as "12% off its commands, 0 falls in 5". The caller frees it.
char *gait_score_text(const gait_assessment *seen);

#endif
