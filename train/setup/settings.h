// Every parameter that shapes a run, behind one set-by-name call.
#ifndef GAIT_TRAIN_SETUP_SETTINGS_H
#define GAIT_TRAIN_SETUP_SETTINGS_H

#include "learners/learner.h"
#include "robots/load.h"
#include "sim/physics/conditions.h"
#include "sim/task/adapter.h"
#include "sim/task/task.h"
#include "train/setup/options.h"

// When to stop and how many cores to use. None of it changes what is learned.
typedef struct {
    int64_t steps;      // decisions over all lanes; GAIT_AUTO_COUNT is no limit
    double time;        // s of wall time; NAN is no limit
    double until_speed; // m/s; 0 is no limit
    int threads;        // 0 is one per core
} gait_limits;

typedef struct {
    char learner[GAIT_TEXT_SIZE], task[GAIT_TEXT_SIZE];
    int64_t seed;
    char fail[GAIT_TEXT_SIZE]; // "JOINT@STEP[:jam|:cut]", or a list of these with commas
    char from[GAIT_TEXT_SIZE]; // the run whose policy is the start
} gait_train_def;

// Bits, so that a command can name the groups that it takes.
typedef enum {
    GAIT_GROUP_NONE = 0,
    GAIT_GROUP_LIMITS = 1,
    GAIT_GROUP_TRAIN = 2,
    GAIT_GROUP_ROBOT = 4,
    GAIT_GROUP_WORLD = 8,
    GAIT_GROUP_TASK = 16,
    GAIT_GROUP_ADAPTER = 32,
    GAIT_GROUP_LEARNER = 64,
    GAIT_GROUPS_SIMULATION = GAIT_GROUP_ROBOT | GAIT_GROUP_WORLD | GAIT_GROUP_TASK,
    GAIT_GROUPS_ALL = 127,
} gait_group;

// One table of parameters. Each learner has a section of its own, under its name.
typedef struct {
    const char *name; // "world", "ppo"
    gait_group group;
    const gait_param *params;
    size_t offset; // of its def in gait_settings
} gait_section;

// False past the last.
bool gait_section_at(int index, gait_section *section);
gait_group gait_group_of(const char *name); // of a parameter

// Today's name of a learner's parameter, given the name that it had in format 1.
const char *gait_current_name(const char *name);

// Plain data, which copies by assignment.
typedef struct {
    unsigned groups; // those that apply: a textbook problem has no robot, world or task
    gait_limits limits;
    gait_train_def train;
    gait_robot_def robot;
    gait_world_def world;
    gait_task_def task;
    gait_adapter_def adapter;
    const gait_learner_type *learner;
    max_align_t learner_def[128];
} gait_settings;

// The defaults of the given groups, without a learner or a task file. Enough for `play`.
void gait_settings_reset(gait_settings *settings, unsigned groups);
// Makes `learner` the one in use, with its defaults.
bool gait_settings_choose(gait_settings *settings, const gait_learner_type *learner,
                          gait_error *error);
bool gait_settings_uses(const gait_settings *settings, const gait_section *section);
// Refuses an unknown name with the nearest one, and says so when a name does not apply here.
bool gait_settings_set(gait_settings *settings, const char *name, const char *text,
                       gait_error *error);
// Applies one of the task's tunings for the learner in use, where the options do not say otherwise.
bool gait_settings_tune(gait_settings *settings, const char tuning[GAIT_TEXT_SIZE],
                        const gait_options *options, gait_error *error);
bool gait_settings_apply(gait_settings *settings, const gait_options *options, gait_error *error);

#endif
