// Teaches a network of one narrow layer to act as a policy does.
#ifndef GAIT_TRAIN_EXPORT_DISTIL_H
#define GAIT_TRAIN_EXPORT_DISTIL_H

#include "learners/network.h"
#include "train/setup/setup.h"

// The teacher drives in the training world, and then the pupil does while the teacher says what it
// would have done. The network reads raw observations. The same teacher always gives the same one.
gait_network *gait_distil(const gait_setup *setup, const gait_plain_policy *teacher, int width,
                          gait_error *error);

#endif
