// How a real robot differs from its file: what the world's `auto` flags stand for.
#ifndef GAIT_SIM_PHYSICS_WEAR_H
#define GAIT_SIM_PHYSICS_WEAR_H

#include "sim/physics/conditions.h"

// Sets every quantity of `conditions` for its wear, scaled to the robot. It must have `servos`.
void gait_wear_apply(gait_conditions *conditions, const gait_robot *robot);

#endif
