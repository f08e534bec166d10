// Writes a policy as plain C for a microcontroller.
#ifndef GAIT_TRAIN_EXPORT_FIRMWARE_H
#define GAIT_TRAIN_EXPORT_FIRMWARE_H

#include "train/export/sources.h"

// The player must be a continuous learner's, on a robot. Fills `folder` with policy.h, policy.c,
// the headers that it includes, test/ and, unless it is there, an Arduino sketch. It replaces only
// files that it wrote itself.
bool gait_firmware_write(gait_player *player, const char *folder, gait_footprint *footprint,
                         gait_error *error);

#endif
