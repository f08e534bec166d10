// A finished policy as plain numbers. Learners perform through it and `export` writes it out,
// so the two cannot drift apart.
#ifndef GAIT_LEARNERS_PLAIN_POLICY_H
#define GAIT_LEARNERS_PLAIN_POLICY_H

#include "base/error.h"

#include <math.h>

enum {
    GAIT_MAX_WIDTH = 1024 // values in an observation, an action or a layer
};

// Compiles a function's loops for wider vectors too, and picks at start-up. The results are equal.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) &&                  \
    !defined(__clang__)
#define GAIT_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define GAIT_VECTORISED
#endif

// Shaped like tanh, but it vectorises, and every IEEE 754 machine rounds it alike.
static inline float gait_squash(float x)
{
    return x / sqrtf(1 + x * x);
}

// The derivative of gait_squash where it gave y.
static inline float gait_squash_slope(float y)
{
    const float room = 1 - y * y;
    return room * sqrtf(room);
}

// output[o] = biases[o] + the sum over i of input[i] * weights[i * outputs + o]
typedef struct {
    int inputs, outputs;
    const float *weights;
    const float *biases; // NULL for none
    bool squashed;       // gait_squash follows
} gait_layer;

// The policy takes the action of the rule with the highest priority - |observation - centre|^2,
// and the first of equals.
typedef struct {
    int count;
    const float *centres, *actions; // a row per rule
    const float *priorities;
} gait_rules;

// Layers, or rules where there is no layer. The arrays are the learner's.
typedef struct {
    int observations, actions;
    // Unless NULL, an observation first becomes clamp((it - mean) * scale, -limit, limit).
    const float *mean, *scale;
    float limit;
    const gait_layer *layers;
    int layer_count;
    const gait_layer
        *reflex; // unless NULL, adds its outputs for the raw observation to the layers'
    gait_rules rules;
} gait_plain_policy;

// Refuses a policy that would read or give more than GAIT_MAX_WIDTH values.
bool gait_plain_policy_fits(int inputs, int outputs, gait_error *error);

void gait_layers_apply(const gait_layer *layers, int count, const float *input, float *output);
float gait_squared_distance(const float *a, const float *b, int count);

void gait_plain_policy_normalise(const gait_plain_policy *policy, const float *observation,
                                 float *normalised);
// Adds `sign` times the reflex, if there is one, to an action.
void gait_plain_policy_add_reflex(const gait_plain_policy *policy, const float *observation,
                                  float sign, float *action);
// With neither a layer nor a rule, the action is 0.
void gait_plain_policy_act(const gait_plain_policy *policy, const float *observation,
                           float *action);

#endif
