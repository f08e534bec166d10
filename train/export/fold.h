// Folds a policy that reads no sensor into its stepping reference.
#ifndef GAIT_TRAIN_EXPORT_FOLD_H
#define GAIT_TRAIN_EXPORT_FOLD_H

#include "learners/plain_policy.h"
#include "sim/wiring/wiring.h"

bool gait_can_fold(const gait_wiring *wiring);
// A reference that, with all actions at 0, comes nearest to the policy's targets under steady
// commands. The caller frees it.
float *gait_fold(const gait_wiring *wiring, const gait_plain_policy *policy);

#endif
