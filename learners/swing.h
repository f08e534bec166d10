// The priors of `ac` and `ps`: joints that swing back and forth, and a body with two like sides.
#ifndef GAIT_LEARNERS_SWING_H
#define GAIT_LEARNERS_SWING_H

#include "base/env.h"

typedef struct {
    bool swing, mirror;
} gait_priors_def;

// For a def with a member `priors`.
// clang-format off
#define GAIT_PRIORS_PARAMS(def)                                                                    \
    {"swing", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(def, priors.swing), "on", 0, 0,          \
     "explore from joints that swing back and forth; --priors off overrides it", NULL},            \
    {"mirror", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(def, priors.mirror), "on", 0, 0,        \
     "learn the left and right of a symmetric robot as one", NULL}
// clang-format on

// The spec without what the learner may not assume: it observes its actions only if joints are to
// swing, and has mirrors only if they are to be used.
gait_env_spec gait_assume(gait_env_spec spec, gait_priors_def priors);

// Sends each joint to the far side of its range. Mirror twins swing only against each other, so
// that left and right take turns. This is linear and favours no direction of travel.
// It gives 0 unless the spec observes its actions.
void gait_swing(const gait_env_spec *spec, const float *observation, float *action);

#endif
