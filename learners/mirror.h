// Left-right symmetry, for learners whose spec has mirrors.
#ifndef GAIT_LEARNERS_MIRROR_H
#define GAIT_LEARNERS_MIRROR_H

#include "base/env.h"

typedef struct {
    const gait_reflection *elements;
    int count;
} gait_mirror;

void gait_reflect(gait_mirror mirror, const float *vector, float *image);

// Finds the twin of each weight in a layer that starts at index `first`, with a row per input and
// then any row of biases. Once they are tied, mirrored inputs give mirrored outputs.
void gait_pair_layer(gait_mirror inputs, gait_mirror outputs, bool biased, int first,
                     gait_reflection *twins);
// Gives each value and its twin their sum times `share`.
void gait_tie(gait_mirror twins, float share, float *values);

#endif
