#include "learners/weights.h"

#include "base/memory.h"
#include "learners/mirror.h"
#include "learners/plain_policy.h"

#include <cblas.h>
#include <stdlib.h>

gait_weights gait_weights_create(int count)
{
    return (gait_weights){.count = count,
                          .values = GAIT_NEW(float, count),
                          .gradient = GAIT_NEW(float, count),
                          .mean = GAIT_NEW(float, count),
                          .square = GAIT_NEW(float, count)};
}

void gait_weights_free(gait_weights *weights)
{
    free(weights->values);
    free(weights->gradient);
    free(weights->mean);
    free(weights->square);
    free(weights->twins);
}

// Evens out twins. Returns the factor that shortens the gradient to `max_norm`, or 0 if the
// gradient is not finite.
static float prepare_gradient(const gait_weights *weights, float max_norm)
{
    if (weights->twins)
        gait_tie((gait_mirror){weights->twins, weights->count}, 0.5F, weights->gradient);
    const float norm =
        sqrtf(cblas_sdot(weights->count, weights->gradient, 1, weights->gradient, 1));
    if (!isfinite(norm))
        return 0;
    return norm > max_norm ? max_norm / norm : 1;
}

GAIT_VECTORISED static void adam_step(gait_weights *weights, float rate, float clip)
{
    const float mean_memory = 0.9F;
    const float square_memory = 0.999F;
    const float epsilon = 1e-6F;
    // Keeps the averages of an idle weight out of the subnormal range, where arithmetic crawls.
    const float trickle = 1e-18F;
    const float steps = (float)++weights->steps;
    const float step = rate / (1 - powf(mean_memory, steps));
    const float unbias = 1 / (1 - powf(square_memory, steps));

    float *restrict values = weights->values;
    float *restrict mean = weights->mean;
    float *restrict square = weights->square;
    const float *restrict gradient = weights->gradient;
    for (int i = 0; i < weights->count; i++) {
        const float slope = clip * gradient[i] + trickle;
        mean[i] += (1 - mean_memory) * (slope - mean[i]);
        square[i] += (1 - square_memory) * (slope * slope + trickle - square[i]);
        values[i] -= step * mean[i] / (sqrtf(square[i] * unbias) + epsilon);
    }
}

void gait_weights_adam(gait_weights *weights, float rate, float max_norm)
{
    const float clip = prepare_gradient(weights, max_norm);
    if (clip > 0)
        adam_step(weights, rate, clip);
}

void gait_weights_sgd(gait_weights *weights, float rate, float max_norm)
{
    const float clip = prepare_gradient(weights, max_norm);
    if (clip > 0)
        cblas_saxpy(weights->count, -rate * clip, weights->gradient, 1, weights->values, 1);
}

void gait_weights_persist_values(gait_weights *weights, gait_archive *archive)
{
    GAIT_PERSIST_ARRAY(archive, "weights", weights->values, weights->count);
}

void gait_weights_persist_adam(gait_weights *weights, gait_archive *archive)
{
    GAIT_PERSIST_ARRAY(archive, "gradient mean", weights->mean, weights->count);
    GAIT_PERSIST_ARRAY(archive, "gradient square", weights->square, weights->count);
    GAIT_PERSIST(archive, "adam steps", weights->steps);
}
