// A task says what a robot senses, what its actions mean, what pays and what counts as a fall.
#ifndef GAIT_SIM_TASK_H
#define GAIT_SIM_TASK_H

#include "base/file.h"
#include "base/param.h"

typedef enum {
    GAIT_GOAL_FORWARD,
    GAIT_GOAL_BACKWARD,
    GAIT_GOAL_LEFT,
    GAIT_GOAL_RIGHT,
    GAIT_GOAL_TURN_LEFT,
    GAIT_GOAL_TURN_RIGHT,
    GAIT_GOAL_FOLLOW, // a commanded speed and turn rate
} gait_goal;

typedef struct {
    char sensors[GAIT_TEXT_SIZE];
    gait_goal goal;
    double period; // s between decisions; NAN chooses one for the robot's size
} gait_task_def;

// Each is both a key in a task file and a flag that overrides the file.
extern const gait_param gait_task_params[];
extern const gait_asset_kind gait_task_assets;

// Takes a bundled name or a path. Keys that the file leaves out keep their defaults.
bool gait_task_read(const char *name_or_path, gait_task_def *task, gait_error *error);

#endif
