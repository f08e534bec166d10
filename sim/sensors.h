// Turns a task's list of sensors into the inputs of a policy, and reads them.
#ifndef GAIT_SIM_SENSORS_H
#define GAIT_SIM_SENSORS_H

#include "sim/trunk.h"
#include "sim/walker.h"

typedef struct gait_sensors gait_sensors;

// What the sensors are laid out for.
typedef struct {
    const gait_robot *robot;
    const gait_task_def *task; // with its period and stride chosen
    const gait_pose *standing; // per link
    const gait_output *outputs;
    const gait_reflection *twins, *action_mirror; // per link and per action; NULL without symmetry
    gait_steering steering_limits;
} gait_sensor_plan;

// What they can see.
typedef struct {
    const gait_world *world;
    const gait_trunk *trunk;
    const float *past_actions; // the newest decision's first
    int64_t decisions;
    double off_course; // rad
    gait_steering steering;
} gait_sensor_view;

// Fills in what `spec` says of observations, which borrows from the result.
gait_sensors *gait_sensors_create(const gait_sensor_plan *plan, gait_env_spec *spec,
                                  gait_error *error);
void gait_sensors_destroy(gait_sensors *sensors); // accepts NULL
const gait_input *gait_sensors_inputs(const gait_sensors *sensors);
void gait_sensors_read(const gait_sensors *sensors, const gait_sensor_view *view, gait_rng *rng,
                       float *observation);

#endif
