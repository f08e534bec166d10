#include "learners/plain_policy.h"

bool gait_plain_policy_fits(int inputs, int outputs, gait_error *error)
{
    return (inputs <= GAIT_MAX_WIDTH && outputs <= GAIT_MAX_WIDTH) ||
           gait_reject(error,
                       "a policy with %d inputs and %d outputs is too large; each may be %d at "
                       "most, so use fewer sensors or a shorter history",
                       inputs, outputs, GAIT_MAX_WIDTH);
}

GAIT_VECTORISED static void apply_layers(const gait_layer *layers, int count, const float *input,
                                         float *output)
{
    float scratch[2 * GAIT_MAX_WIDTH];
    network_apply_layers(layers, count, input, output, scratch, GAIT_MAX_WIDTH);
}

void gait_layers_apply(const gait_layer *layers, int count, const float *input, float *output)
{
    apply_layers(layers, count, input, output);
}

float gait_squared_distance(const float *a, const float *b, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

void gait_plain_policy_add_reflex(const gait_plain_policy *policy, const float *observation,
                                  float sign, float *action)
{
    if (!policy->reflex)
        return;
    float added[GAIT_MAX_WIDTH];
    apply_layers(policy->reflex, 1, observation, added);
    for (int a = 0; a < policy->reflex->outputs; a++)
        action[a] += sign * added[a];
}

GAIT_VECTORISED static void act(const gait_plain_policy *policy, const float *observation,
                                float *action)
{
    float scratch[2 * GAIT_MAX_WIDTH];
    network_act(policy, observation, action, scratch, GAIT_MAX_WIDTH);
}

void gait_plain_policy_act(const gait_plain_policy *policy, const float *observation, float *action)
{
    act(policy, observation, action);
}
