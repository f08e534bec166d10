#include "learners/plain_policy.h"

#include <stddef.h>
#include <string.h>

bool gait_plain_policy_fits(int inputs, int outputs, gait_error *error)
{
    return (inputs <= GAIT_MAX_WIDTH && outputs <= GAIT_MAX_WIDTH) ||
           gait_reject(error,
                       "a policy with %d inputs and %d outputs is too large; each may be %d at "
                       "most, so use fewer sensors or a shorter history",
                       inputs, outputs, GAIT_MAX_WIDTH);
}

// Adds one input at a time to every output. That order vectorises without changing any sum.
GAIT_VECTORISED static void apply_layer(const gait_layer *layer, const float *restrict input,
                                        float *restrict output)
{
    const int outputs = layer->outputs;
    for (int o = 0; o < outputs; o++)
        output[o] = layer->biases ? layer->biases[o] : 0;
    const float *row = layer->weights;
    // The analyser cannot tell that each layer reads as many values as the last one wrote.
    for (int i = 0; i < layer->inputs; i++, row += outputs)
        for (int o = 0; o < outputs; o++)
            output[o] += input[i] * row[o]; // NOLINT(clang-analyzer-core.Undefined*)
    if (layer->squashed)
        for (int o = 0; o < outputs; o++)
            output[o] = gait_squash(output[o]);
}

void gait_layers_apply(const gait_layer *layers, int count, const float *input, float *output)
{
    float hidden[2][GAIT_MAX_WIDTH];
    for (int l = 0; l < count; l++) {
        float *result = l == count - 1 ? output : hidden[l % 2];
        apply_layer(&layers[l], input, result);
        input = result;
    }
}

float gait_squared_distance(const float *a, const float *b, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static void apply_rules(const gait_plain_policy *policy, const float *observation, float *action)
{
    const gait_rules *rules = &policy->rules;
    const size_t size = (size_t)policy->actions * sizeof *action;
    memset(action, 0, size);
    float best = -INFINITY;
    for (ptrdiff_t r = 0; r < rules->count; r++) {
        const float *centre = rules->centres + r * policy->observations;
        const float score =
            rules->priorities[r] - gait_squared_distance(observation, centre, policy->observations);
        if (score > best) {
            best = score;
            memcpy(action, rules->actions + r * policy->actions, size);
        }
    }
}

void gait_plain_policy_normalise(const gait_plain_policy *policy, const float *observation,
                                 float *normalised)
{
    const float limit = policy->limit;
    for (int i = 0; i < policy->observations; i++) {
        const float value = (observation[i] - policy->mean[i]) * policy->scale[i];
        const float raised = value > -limit ? value : -limit;
        normalised[i] = raised < limit ? raised : limit;
    }
}

void gait_plain_policy_add_reflex(const gait_plain_policy *policy, const float *observation,
                                  float sign, float *action)
{
    if (!policy->reflex)
        return;
    float added[GAIT_MAX_WIDTH];
    apply_layer(policy->reflex, observation, added);
    for (int a = 0; a < policy->reflex->outputs; a++)
        action[a] += sign * added[a];
}

void gait_plain_policy_act(const gait_plain_policy *policy, const float *observation, float *action)
{
    float normalised[GAIT_MAX_WIDTH];
    if (policy->mean)
        gait_plain_policy_normalise(policy, observation, normalised);
    const float *inputs = policy->mean ? normalised : observation;
    if (policy->layer_count > 0)
        gait_layers_apply(policy->layers, policy->layer_count, inputs, action);
    else
        apply_rules(policy, inputs, action);
    gait_plain_policy_add_reflex(policy, observation, 1, action);
}
