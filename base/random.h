// Seeded random numbers. The state is plain data, so saving it resumes the stream exactly.
#ifndef GAIT_BASE_RANDOM_H
#define GAIT_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state[4];
} gait_rng;

// Streams of one seed are independent of each other.
gait_rng gait_rng_seeded(uint64_t seed, uint64_t stream);
uint64_t gait_rng_bits(gait_rng *rng);
double gait_rng_uniform(gait_rng *rng, double low, double high); // low <= x < high
double gait_rng_normal(gait_rng *rng);                           // mean 0, deviation 1
int gait_rng_below(gait_rng *rng, int count);                    // 0 <= i < count
// An index drawn in proportion to its weight, or uniformly when all weights are 0.
int gait_rng_roulette(gait_rng *rng, const double *weights, int count);

#endif
