// A reflex that rights a leaning trunk, for a policy to build on.
#ifndef GAIT_SIM_STEPPING_BALANCE_H
#define GAIT_SIM_STEPPING_BALANCE_H

#include "robots/robot.h"

// How far each actuator's target moves for a radian of lean, and for a rad/s of it, about one of
// the standing robot's level axes: 0 is forward and 1 left. False if it needs no such reflex.
bool gait_design_balance(const gait_robot *robot, int axis, double *per_lean, double *per_spin);

#endif
