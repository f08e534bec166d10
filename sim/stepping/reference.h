// The stepping reference: the targets that would walk at any command, if the plan were the whole
// truth. A policy learns what to add to it.
#ifndef GAIT_SIM_STEPPING_REFERENCE_H
#define GAIT_SIM_STEPPING_REFERENCE_H

#include "assets/export/controller.h"
#include "sim/stepping/footfall.h"

// Returns the wiring's `reference` table, for free(). It takes each action's actuator and range,
// whose centre it moves by as much as the servo would sag under the standing robot.
float *gait_design_reference(const gait_robot *robot, const gait_footfall *footfall,
                             const controller_wiring *wiring, double period, const int *actuators,
                             controller_range *ranges);

#endif
