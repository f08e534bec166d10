// The C that differs from one exported policy to the next. The rest is in assets/export.
#ifndef GAIT_TRAIN_EXPORT_SOURCES_H
#define GAIT_TRAIN_EXPORT_SOURCES_H

#include "assets/export/controller.h"
#include "train/evaluate/player.h"

enum {
    GAIT_TEST_VECTORS = 1000
};

// Bytes on a 32-bit processor, without the code.
typedef struct {
    size_t constants;    // in flash
    size_t state, stack; // in RAM
} gait_footprint;

typedef struct {
    char *numbers, *interface, *vectors; // the text of three headers
} gait_sources;

// Floats of past actions in a policy's state, which C does not allow to be 0.
int gait_past_size(const controller_wiring *control);
gait_footprint gait_footprint_of(const gait_wiring *wiring, const gait_plain_policy *policy);
// The player must be a continuous learner's, on a robot. It is played to make the vectors.
gait_sources gait_sources_of(gait_player *player);
void gait_sources_free(gait_sources *sources);

#endif
