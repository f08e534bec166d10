// Writes a policy as plain C for a microcontroller, with an Arduino sketch.
#ifndef GAIT_TRAIN_EXPORT_FIRMWARE_H
#define GAIT_TRAIN_EXPORT_FIRMWARE_H

#include "train/export/sketch.h"

// The player must be a continuous learner's, on a robot. Fills `folder` with policy.h, policy.c,
// the headers that it includes, test/ and the sketch. It replaces only files that it wrote itself,
// and `kept` says whether it left a sketch that the user has edited.
bool gait_firmware_write(gait_player *player, const gait_hardware *hardware, const char *folder,
                         bool *kept, gait_error *error);

#endif
