// How fast a robot can be asked to go, and in what stride, from its size and its motors.
#ifndef GAIT_SIM_STEPPING_ENVELOPE_H
#define GAIT_SIM_STEPPING_ENVELOPE_H

#include "sim/stepping/footfall.h"
#include "sim/task/task.h"

// Fills in the top commands that the def leaves open, and with a footfall its stride and period.
void gait_choose_envelope(gait_wiring_def *def, const gait_robot *robot,
                          const gait_footfall *footfall);

#endif
