// Reads a policy's inputs from the world.
#ifndef GAIT_SIM_TASK_SENSORS_H
#define GAIT_SIM_TASK_SENSORS_H

#include "sim/task/inputs.h"
#include "sim/task/trunk.h"

// What the sensors can see.
typedef struct {
    const gait_world *world;
    const gait_trunk *trunk;
    const float *past_actions; // the newest decision's first
    int64_t decisions;
    double off_course; // rad
    gait_steering steering;
} gait_sensor_view;

// `noise` is the deviation added to each measured input, as a share of its full scale.
void gait_sensors_read(const gait_inputs *inputs, double noise, const gait_sensor_view *view,
                       gait_rng *rng, float *observation);

#endif
