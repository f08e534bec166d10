// A reflex for torque motors that a learner may build on.
#ifndef GAIT_SIM_TASK_POSTURE_REFLEX_H
#define GAIT_SIM_TASK_POSTURE_REFLEX_H

#include "sim/task/inputs.h"

// Each torque motor gets a damped spring toward the standing pose at the pace of a stride, or
// slower if decisions are too far apart for that. Noise then swings a leg, where it would otherwise
// drift to a stop and stay. Returns a weight per input and action, for free(), or NULL if there is
// no such motor.
float *gait_design_springs(const gait_inputs *inputs, const gait_input_plan *plan);

#endif
