// Writes a policy as plain C for a microcontroller.
#ifndef GAIT_TRAIN_EXPORT_FIRMWARE_H
#define GAIT_TRAIN_EXPORT_FIRMWARE_H

#include "train/player.h"

enum {
    GAIT_TEST_VECTORS = 1000
};

// Bytes on a 32-bit processor, without the code.
typedef struct {
    size_t constants;    // in flash
    size_t state, stack; // in RAM
} gait_footprint;

// The player must be a continuous learner's, on a robot. Fills `folder` with policy.h, policy.c,
// policy_numbers.h, test/ and, unless it is there, an Arduino sketch. It replaces only files that
// it wrote itself.
bool gait_firmware_write(gait_player *player, const char *folder, gait_footprint *footprint,
                         gait_error *error);

#endif
