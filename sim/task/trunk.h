// How the trunk is placed and moving, in the terms that sensors and rewards use.
#ifndef GAIT_SIM_TASK_TRUNK_H
#define GAIT_SIM_TASK_TRUNK_H

#include "sim/physics/world.h"

typedef struct {
    gait_vec3 position;
    gait_quat attitude; // of the axes forward, left and up
    gait_vec3 velocity; // of its frame, along the world's axes
    gait_vec3 spin;     // about its own axes
    double heading;     // rad anticlockwise from +x
    double height;      // above the ground beneath it
    double uprightness; // cosine of its tilt
} gait_trunk;

gait_trunk gait_trunk_now(const gait_world *world);

#endif
