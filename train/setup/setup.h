// A robot or a textbook problem with its settings: all that it takes to make environments.
#ifndef GAIT_TRAIN_SETUP_SETUP_H
#define GAIT_TRAIN_SETUP_SETUP_H

#include "sim/problems/problem.h"
#include "sim/wiring/wiring.h"
#include "train/setup/settings.h"

// Immutable, so threads may share it. It has either a source and a robot, or a problem.
typedef struct {
    char *subject;        // the robot or problem as the user named it
    gait_options options; // as typed, without the limits
    gait_settings settings;
    uint64_t origin; // hash of the policy that --from gave it to start with; 0 if none or format 1
    gait_robot_source *source;
    gait_robot *robot;
    gait_wiring *wiring; // NULL for a problem, and for a robot that could learn nothing
    gait_problem *problem;
    char **notes; // on what varying it did to the policy, a line each
    int note_count;
} gait_setup;

// `subject` is a bundled name or a file. The learner picks the task, whose file the other options
// override. This checks the options; what depends on the robot shows in gait_setup_env.
gait_setup *gait_setup_create(const char *subject, const gait_options *options, gait_error *error);
// A copy with options on top, and on another robot unless `subject` is NULL. It keeps the wiring,
// and refuses options that would change that.
gait_setup *gait_setup_vary(const gait_setup *base, const char *subject,
                            const gait_options *options, gait_error *error);
// The same for a policy that is to train on, whose wiring the options may change.
gait_setup *gait_setup_retrain(const gait_setup *base, const char *subject,
                               const gait_options *options, gait_error *error);
// A view that borrows all that the setup owns, so it is never destroyed.
gait_setup gait_setup_with_wear(const gait_setup *setup, gait_wear wear);
void gait_setup_destroy(gait_setup *setup); // accepts NULL

// While a setup is being made: designs its wiring, which settles each `auto` of the task.
bool gait_setup_wire(gait_setup *setup, gait_error *error);
void gait_setup_note(gait_setup *setup, const char *format, ...) GAIT_PRINTF(2, 3);

// The robot or problem, as the bytes that a run keeps in place of its files.
void gait_setup_save_subject(const gait_setup *setup, gait_archive *archive);
// Fills `source` or `problem` of an empty setup. False if the archive is broken.
bool gait_setup_load_subject(gait_setup *setup, gait_archive *archive);

const char *gait_setup_name(const gait_setup *setup); // short, for labels
// A new environment as the learner sees it. It borrows the setup.
gait_env *gait_setup_env(const gait_setup *setup, gait_error *error);
// The same for training, which the task may randomise.
gait_env *gait_setup_training_env(const gait_setup *setup, gait_error *error);

#endif
