// The reflex by which a biped stays up under a stepping reference.
#ifndef GAIT_SIM_WIRING_STEP_REFLEX_H
#define GAIT_SIM_WIRING_STEP_REFLEX_H

#include "sim/wiring/wiring.h"

// Adds its tables to a wiring that has the rest, if the robot must balance on two legs and reads
// its trunk's attitude and spin. Joints that it does not read are taken to be as planned.
void gait_design_step_reflex(gait_wiring *wiring, const gait_robot *robot);

#endif
