// xoshiro256++ (Blackman and Vigna), with normals by the ziggurat method (Marsaglia and Tsang).
#include "base/random.h"

#include <math.h>

enum {
    LAYERS = 256
};

// Right edges of equal-area layers under exp(-x^2 / 2), widest first. Layer 0 holds the tail.
static double layer_edge[LAYERS + 1];

static double bell(double x)
{
    return exp(-0.5 * x * x);
}

__attribute__((constructor)) static void stack_layers(void)
{
    const double tail_start = 3.6541528853610088, area = 0.00492867323399;
    layer_edge[0] = area / bell(tail_start);
    layer_edge[1] = tail_start;
    for (int i = 1; i < LAYERS - 1; i++)
        layer_edge[i + 1] = sqrt(-2 * log(area / layer_edge[i] + bell(layer_edge[i])));
}

static uint64_t split_mix(uint64_t *counter)
{
    uint64_t z = *counter += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

gait_rng gait_rng_seeded(uint64_t seed, uint64_t stream)
{
    uint64_t counter = split_mix(&seed) + stream;
    counter = split_mix(&counter);
    gait_rng rng;
    for (int i = 0; i < 4; i++)
        rng.state[i] = split_mix(&counter);
    return rng;
}

static uint64_t rotate_left(uint64_t bits, int by)
{
    return (bits << by) | (bits >> (64 - by));
}

uint64_t gait_rng_bits(gait_rng *rng)
{
    uint64_t *s = rng->state;
    const uint64_t result = rotate_left(s[0] + s[3], 23) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate_left(s[3], 45);
    return result;
}

// 0 <= x < 1, from the top 53 bits.
static double fraction(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

double gait_rng_uniform(gait_rng *rng, double low, double high)
{
    const double value = low + (high - low) * fraction(gait_rng_bits(rng));
    return value < high ? value : low; // rounding can reach `high`
}

static double normal_tail(gait_rng *rng)
{
    for (;;) {
        const double x = -log(1 - gait_rng_uniform(rng, 0, 1)) / layer_edge[1];
        if (-2 * log(1 - gait_rng_uniform(rng, 0, 1)) > x * x)
            return layer_edge[1] + x;
    }
}

double gait_rng_normal(gait_rng *rng)
{
    for (;;) {
        const uint64_t bits = gait_rng_bits(rng), layer = bits % LAYERS;
        const double x = (2 * fraction(bits) - 1) * layer_edge[layer];
        if (fabs(x) < layer_edge[layer + 1])
            return x;
        if (layer == 0)
            return copysign(normal_tail(rng), x);
        if (gait_rng_uniform(rng, bell(layer_edge[layer]), bell(layer_edge[layer + 1])) < bell(x))
            return x;
    }
}

int gait_rng_below(gait_rng *rng, int count)
{
    return (int)gait_rng_uniform(rng, 0, count);
}

int gait_rng_roulette(gait_rng *rng, const double *weights, int count)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i];
    if (!(total > 0))
        return gait_rng_below(rng, count);
    const double mark = gait_rng_uniform(rng, 0, total);
    double passed = 0;
    for (int i = 0; i < count - 1; i++) {
        passed += weights[i];
        if (mark < passed)
            return i;
    }
    return count - 1;
}
