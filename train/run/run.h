// Reads a run folder, also while another process trains it.
#ifndef GAIT_TRAIN_RUN_RUN_H
#define GAIT_TRAIN_RUN_RUN_H

#include "train/run/history.h"
#include "train/setup/setup.h"

typedef struct {
    char *folder;
    gait_setup *setup;
    int64_t steps;      // trained so far
    double until_speed; // the target that it was last trained for; 0 if none
    gait_policy best;
    gait_history history; // empty until gait_run_refresh
} gait_run;

bool gait_run_exists(const char *folder); // tells a RUN from a ROBOT
gait_run *gait_run_open(const char *folder, gait_error *error);
void gait_run_close(gait_run *run); // accepts NULL

// Reads the history, and `best` and `steps` anew. The setup stays. On failure nothing changes.
bool gait_run_refresh(gait_run *run, gait_error *error);
bool gait_run_is_training(const gait_run *run); // a process holds it for writing
// The shell command that repeats the run. The caller frees it.
char *gait_run_shell_line(const gait_run *run);

// Puts options on top of the run's own, and another robot unless `subject` is NULL. Recorded
// changes that these override are dropped from `best`; broken joints stay so, by name. The folder
// is left alone.
bool gait_run_override(gait_run *run, const char *subject, const gait_options *options,
                       gait_error *error);
// Drops the recorded changes that options override.
void gait_policy_override(gait_policy *policy, const gait_options *options);

// Notes in `setup` each joint that was broken for a policy of `robot`, and works there.
void gait_note_mended_joints(gait_setup *setup, const gait_changes *changes,
                             const gait_robot *robot);

// Lists the fields of a gait_run that its policy file holds.
void gait_run_persist_policy(void *run, gait_archive *archive);

#endif
