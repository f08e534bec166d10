// Which learner can work in which environment.
#ifndef GAIT_TRAIN_SETUP_PAIRING_H
#define GAIT_TRAIN_SETUP_PAIRING_H

#include "learners/learner.h"
#include "sim/task/adapter.h"

// Takes over `env` and returns what the learner should act in: `env` itself, or an adapter around
// it. For an impossible pair it destroys `env`, says why and names the learners that fit.
// `subject` is the robot or problem as the user named it.
gait_env *gait_pair_learner(const gait_learner_type *learner, gait_env *env, const char *subject,
                            const gait_adapter_def *adapter, gait_error *error);

#endif
