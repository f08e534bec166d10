// Cuts one cycle out of a policy's motion, to be played without sensors.
#ifndef GAIT_TRAIN_EXPORT_STRIDE_H
#define GAIT_TRAIN_EXPORT_STRIDE_H

#include "train/evaluate/player.h"
#include "train/script/script.h"

// The player must be a continuous learner's, on the setup's robot. Of the few stretches that repeat
// best, this takes the one that goes furthest when played blind; `travel` is how it went.
bool gait_stride_extract(gait_player *player, const gait_setup *setup, gait_script *script,
                         gait_travel *travel, gait_error *error);

#endif
