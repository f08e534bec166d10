// Weights, and the optimisers that train them.
#ifndef GAIT_LEARNERS_WEIGHTS_H
#define GAIT_LEARNERS_WEIGHTS_H

#include "base/archive.h"
#include "base/env.h"

// Numbers being learned, with their gradient and Adam's memory of it.
typedef struct {
    int count;
    float *values, *gradient;
    float *mean, *square; // running averages of the gradient
    int64_t steps;
    gait_reflection *twins; // owned; unless NULL, each weight moves together with its twin
} gait_weights;

gait_weights gait_weights_create(int count); // zeroed
void gait_weights_free(gait_weights *weights);
// Each steps against the gradient, first shortened to `max_norm`, which may be INFINITY.
// A gradient that is not finite changes nothing.
void gait_weights_adam(gait_weights *weights, float rate, float max_norm);
void gait_weights_sgd(gait_weights *weights, float rate, float max_norm);
void gait_weights_persist_values(gait_weights *weights, gait_archive *archive);
void gait_weights_persist_adam(gait_weights *weights, gait_archive *archive);

#endif
