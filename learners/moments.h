// The running mean and variance of each element of a vector.
#ifndef GAIT_LEARNERS_MOMENTS_H
#define GAIT_LEARNERS_MOMENTS_H

#include "base/archive.h"

typedef struct {
    int size;
    double count; // samples so far, with those that the first guess counts for
    double *mean, *variance;
} gait_moments;

// Starts as if it had seen `count` samples with mean 0 and this deviation.
gait_moments gait_moments_create(int size, double count, double deviation);
void gait_moments_free(gait_moments *moments);
void gait_moments_add(gait_moments *moments, const float *sample);
void gait_moments_persist(gait_moments *moments, gait_archive *archive);

#endif
