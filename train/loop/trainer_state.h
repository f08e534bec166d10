// The inside of a trainer, shared by its loop (trainer.c) and its saving (checkpoint.c).
#ifndef GAIT_TRAIN_LOOP_TRAINER_STATE_H
#define GAIT_TRAIN_LOOP_TRAINER_STATE_H

#include "train/loop/lanes.h"
#include "train/loop/selector.h"
#include "train/loop/tally.h"
#include "train/loop/trainer.h"
#include "train/run/folder.h"
#include "train/setup/failures.h"

struct gait_trainer {
    gait_setup *setup;
    const gait_learner_type *type;
    void *learner;
    gait_lanes lanes;
    gait_selector *selector;
    gait_policy latest; // saved in place of the selector's best, until the next evaluation
    gait_pool *pool;
    gait_failures failures;

    gait_limits asked;  // as the user gave them
    bool until_plateau; // no limit was given
    gait_training_status progress;
    gait_tally tally;
    gait_changes changes;
    gait_history history;
    bool broken; // the learner holds a NaN

    gait_folder folder;
    bool unsaved;
    double started, next_save; // clock times
};

// Takes over the setup, which may be NULL after a failure. The policy is the start unless NULL.
gait_trainer *gait_trainer_assemble(gait_setup *setup, const gait_policy *policy, double started,
                                    gait_error *error);
bool gait_limits_are_given(const gait_limits *limits);
// Fills in the limits that the user left out, and finds whether one has been reached.
void gait_trainer_set_limits(gait_trainer *trainer, const gait_limits *limits);
// Gives the learner its settings with every recorded tuning on top. False if one does not fit it.
bool gait_trainer_retune(gait_trainer *trainer);
// False, with an error, if the learner holds a NaN.
bool gait_trainer_check(gait_trainer *trainer, gait_error *error);

#endif
