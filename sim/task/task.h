// A task says what a robot senses, what its actions mean, what pays and what counts as a fall.
#ifndef GAIT_SIM_TASK_TASK_H
#define GAIT_SIM_TASK_TASK_H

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

typedef enum {
    GAIT_ACTION_RANGE,    // target angles, with 0 in the middle of the joint's band
    GAIT_ACTION_STANDING, // target angles, with 0 at the standing pose
    GAIT_ACTION_CONTROL,  // the actuators' own controls
} gait_action_type;

typedef enum {
    GAIT_COURSE_BODY,  // the goal's direction turns with the trunk
    GAIT_COURSE_WORLD, // it stays where the standing robot faces
} gait_course;

// The weight of each reward term. docs/tasks.md defines them.
typedef struct {
    double progress, alive;
    double turning, drift, slip, shake, effort, control, tilt, bounce, stumble, fall;
} gait_reward_weights;

typedef struct {
    char sensors[GAIT_TEXT_SIZE];
    char usual_sensors[GAIT_TEXT_SIZE];
    int history;
    double noise;
    gait_action_type action;
    double reach;        // rad either side of the standing pose
    double gain;         // an action of 1 / gain reaches the end of the band
    double period;       // s between decisions; NAN takes the usual one
    double usual_period; // s before any --scale; NAN chooses one for the robot's size
    double longest_step; // s before any --scale that an automatic time step may be; NAN for any
    double stride;       // s that the clock sensor takes to go round; NAN likewise
    double episode;      // s; 0 never ends
    double jitter;       // rad by which each joint starts out of the standing pose, at most
    bool priors;         // it may use what is known of legs, swinging and symmetry
    gait_goal goal;
    gait_course course;
    bool by_size; // reward terms are in the robot's own units, not SI
    double pace;  // the speed beyond which more does not pay; NAN for none
    gait_reward_weights weights;
    double fall_tilt;
    bool fall_on_trunk;
    gait_range fall_heights; // NAN for any height
} gait_task_def;

// Each is both a key in a task file and a flag that overrides the file.
extern const gait_param gait_task_params[];
extern const gait_asset_kind gait_task_assets;

// Takes a bundled name or a path. Keys that the file leaves out keep their defaults.
bool gait_task_read(const char *name_or_path, gait_task_def *task, gait_error *error);

#endif
