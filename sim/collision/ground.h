// Finds where links meet planes and terrain. It looks a step ahead, which ODE's colliders cannot,
// so that a foot lands on the ground and not in it.
#ifndef GAIT_SIM_COLLISION_GROUND_H
#define GAIT_SIM_COLLISION_GROUND_H

#include "sim/collision/terrain.h"
#include "sim/collision/touch.h"
#include "sim/physics/engine.h"

typedef struct gait_ground gait_ground;

// The terrain lies on the robot's floor. Borrows both.
gait_ground *gait_ground_create(const gait_robot *robot, const gait_terrain *terrain,
                                double timestep);
void gait_ground_destroy(gait_ground *ground); // accepts NULL

// Adds at most four touches for each link and plane. Their features are not negative.
void gait_ground_find(gait_ground *ground, const gait_body *bodies, gait_touches *touches);
// How far the robot must rise to be clear of its floor; 0 if it is.
double gait_ground_depth(gait_ground *ground, const gait_body *bodies);

#endif
