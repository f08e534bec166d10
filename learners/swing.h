// What `ac` and `ps` start from, on every robot: joints that swing back and forth.
#ifndef GAIT_LEARNERS_SWING_H
#define GAIT_LEARNERS_SWING_H

#include "base/env.h"

// Sends each joint to the far side of its range. Mirror twins swing only against each other, so
// that left and right take turns. This is linear and favours no direction of travel.
// It gives 0 unless the spec observes its actions.
void gait_swing(const gait_env_spec *spec, const float *observation, float *action);

#endif
