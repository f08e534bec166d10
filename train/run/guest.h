// The run folder of a learner that lives in another program. It has settings and curves like any
// other, but in place of a policy it keeps that policy's score.
#ifndef GAIT_TRAIN_RUN_GUEST_H
#define GAIT_TRAIN_RUN_GUEST_H

#include "train/loop/tally.h"
#include "train/run/folder.h"
#include "train/study/score.h"

// Stands in for it in the run's settings, and refuses to be created.
extern const gait_learner_type gait_guest;
bool gait_names_guest(const char *learner);

typedef struct {
    gait_folder folder;
    int64_t steps;
    // What gait_guest_run_add has gathered.
    gait_history history;
    gait_policy best; // without an archive
    gait_score score;
} gait_guest_run;

gait_guest_run *gait_guest_run_create(const gait_setup *setup, const char *folder, const char *name,
                                      gait_error *error);
void gait_guest_run_close(gait_guest_run *run); // accepts NULL
// Replaces the folder's results.
bool gait_guest_run_save(gait_guest_run *run, const gait_history *history, const gait_policy *best,
                         const gait_score *score, gait_error *error);
// Adds an evaluated policy to the curves, and saves them.
bool gait_guest_run_add(gait_guest_run *run, const gait_policy *policy, const gait_score *score,
                        const gait_tally *training, const gait_env_spec *spec, gait_error *error);

#endif
