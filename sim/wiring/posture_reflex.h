// Reflexes that hold a posture, for a learner to build on.
#ifndef GAIT_SIM_WIRING_POSTURE_REFLEX_H
#define GAIT_SIM_WIRING_POSTURE_REFLEX_H

#include "sim/wiring/wiring.h"

// Each torque motor gets a damped spring toward the standing pose, about as fast as a stride, or
// slower if decisions are too far apart for that. Noise then swings a leg, where it would otherwise
// drift to a stop and stay. Returns a weight per observation and action, for free(), or NULL if
// there is no such motor. With a stepping reference it is instead the reflex that rights the trunk.
float *gait_design_posture_reflex(const gait_wiring *wiring, const gait_robot *robot);

#endif
