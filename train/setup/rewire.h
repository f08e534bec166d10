// What becomes of a policy's wiring when its setup is varied.
#ifndef GAIT_TRAIN_SETUP_REWIRE_H
#define GAIT_TRAIN_SETUP_REWIRE_H

#include "train/setup/setup.h"

// Gives `setup`, which has its settings and robot, the wiring of `base`. A flag that would change
// that is refused, unless the policy is to train on and has the same inputs and outputs afterwards.
bool gait_inherit_wiring(gait_setup *setup, const gait_setup *base, bool trains, gait_error *error);

#endif
