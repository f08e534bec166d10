// Left-right symmetry, for learners whose spec has mirrors.
#ifndef GAIT_LEARNERS_MIRROR_H
#define GAIT_LEARNERS_MIRROR_H

#include "base/env.h"

typedef struct {
    const gait_reflection *elements;
    int count;
} gait_mirror;

void gait_reflect(gait_mirror mirror, const float *vector, float *image);

// Makes a layer turn mirrored inputs into mirrored outputs, by giving each weight and its twin
// their sum times `share`. The layer has a row per input and then a row of biases.
void gait_mirror_layer(float *weights, gait_mirror inputs, gait_mirror outputs, float share);

#endif
