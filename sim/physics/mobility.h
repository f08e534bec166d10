// How readily a robot's joints give way to a torque, with nothing to hold it: its inverse inertia.
#ifndef GAIT_SIM_PHYSICS_MOBILITY_H
#define GAIT_SIM_PHYSICS_MOBILITY_H

#include "sim/physics/engine.h"

typedef struct gait_mobility gait_mobility;

gait_mobility *gait_mobility_create(const gait_robot *robot, double timestep);
void gait_mobility_destroy(gait_mobility *mobility); // accepts NULL

// Takes the pose. False if its inertia is too ill-conditioned to use.
bool gait_mobility_update(gait_mobility *mobility, const gait_body *bodies);
// Applies a unit force along a sum of joints.
void gait_mobility_push(gait_mobility *mobility, const gait_joint_sum *along);
// The acceleration that the last push gives a sum of joints.
double gait_mobility_response(const gait_mobility *mobility, const gait_joint_sum *along);

#endif
