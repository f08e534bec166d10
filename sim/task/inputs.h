// Turns a task's list of sensors into the inputs of a policy.
#ifndef GAIT_SIM_TASK_INPUTS_H
#define GAIT_SIM_TASK_INPUTS_H

#include "sim/task/walker.h"

typedef enum {
    GAIT_READ_SERVO_ANGLE, // `index` is an actuator
    GAIT_READ_SERVO_RATE,
    GAIT_READ_JOINT_ANGLE, // a link
    GAIT_READ_JOINT_RATE,
    GAIT_READ_UPWARD, // an axis
    GAIT_READ_SPIN,
    GAIT_READ_BODY_VELOCITY,
    GAIT_READ_WORLD_VELOCITY,
    GAIT_READ_QUATERNION,
    GAIT_READ_HEADING, // 0 for its sine, 1 for its cosine
    GAIT_READ_HEIGHT,
    GAIT_READ_PAST_ACTION, // a place in the past actions
    GAIT_READ_CLOCK,
    GAIT_READ_STEERING,
} gait_quantity;

typedef struct {
    gait_quantity quantity;
    int index;
} gait_reading;

// What the inputs are laid out for.
typedef struct {
    const gait_robot *robot;
    const gait_task_def *task; // with its period and stride chosen
    const gait_pose *standing; // per link
    const gait_output *outputs;
    const gait_reflection *twins, *action_mirror; // per link and per action; NULL without symmetry
    gait_steering steering_limits;
} gait_input_plan;

// Each array has an entry per input.
typedef struct {
    gait_input *items;
    gait_reading *readings;
    gait_reflection *mirror;
    int count;
} gait_inputs;

// Takes a zeroed set, which must be freed whether or not this succeeds.
bool gait_inputs_lay_out(gait_inputs *inputs, const gait_input_plan *plan, gait_error *error);
void gait_inputs_free(gait_inputs *inputs);

#endif
