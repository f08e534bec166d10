// A robot or a textbook problem with its settings: all that it takes to make environments.
#ifndef GAIT_TRAIN_SETUP_SETUP_H
#define GAIT_TRAIN_SETUP_SETUP_H

#include "sim/problems/problem.h"
#include "train/setup/settings.h"

// Immutable, so threads may share it. It has either a source and a robot, or a problem.
typedef struct {
    char *subject;        // the robot or problem as the user named it
    gait_options options; // as typed, without the limits
    gait_settings settings;
    uint64_t origin; // hash of the policy that --from gave it to start with; 0 if none or format 1
    gait_robot_source *source;
    gait_robot *robot;
    gait_problem *problem;
} gait_setup;

// `subject` is a bundled name or a file. The learner picks the task, whose file the other options
// override. This checks the options; what depends on the robot shows in gait_setup_env.
gait_setup *gait_setup_create(const char *subject, const gait_options *options, gait_error *error);
// A copy with options on top, and on another robot unless `subject` is NULL.
gait_setup *gait_setup_vary(const gait_setup *base, const char *subject,
                            const gait_options *options, gait_error *error);
void gait_setup_destroy(gait_setup *setup); // accepts NULL

// The robot or problem, as the bytes that a run keeps in place of its files.
void gait_setup_save_subject(const gait_setup *setup, gait_archive *archive);
// Fills `source` or `problem` of an empty setup. False if the archive is broken.
bool gait_setup_load_subject(gait_setup *setup, gait_archive *archive);

const char *gait_setup_name(const gait_setup *setup); // short, for labels
// A new environment as the learner sees it. It borrows the setup.
gait_env *gait_setup_env(const gait_setup *setup, gait_error *error);
// The walker in such an environment, for gait_walker_*; NULL for a textbook problem.
gait_env *gait_setup_walker(const gait_setup *setup, gait_env *env);

#endif
