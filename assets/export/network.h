/* How an observation becomes an action: by layers of a network, or by the nearest rule. The
 * learners perform through this very file. It is C99 and needs math.h, and no heap. */
#ifndef NETWORK_H
#define NETWORK_H

#include "controller.h"

#include <math.h>

/* output[o] = biases[o] + the sum over i of input[i] * weights[i * outputs + o] */
typedef struct {
    int inputs, outputs;
    const float *weights;
    const float *biases; /* or null */
    int squashed;        /* network_squash follows */
} network_layer;

/* The policy takes the action of the rule with the highest priority - |observation - centre|^2,
 * and the first of equals. */
typedef struct {
    int count;
    const float *centres, *actions; /* a row per rule */
    const float *priorities;
} network_rules;

/* Layers, or rules where there is no layer. With neither, the action is 0. */
typedef struct {
    int observations, actions;
    /* Unless null, an observation first becomes clamp((it - mean) * scale, -limit, limit). */
    const float *mean, *scale;
    float limit;
    const network_layer *layers;
    int layer_count;
    const network_layer *reflex; /* unless null, adds its outputs for the raw observation */
    network_rules rules;
} network_policy;

/* Shaped like tanh, but it vectorises, and every IEEE 754 machine rounds it alike. */
static inline float network_squash(float x)
{
    return x / sqrtf(1 + x * x);
}

/* Adds one input at a time to every output. That order vectorises without changing any sum. */
static inline void network_apply_layer(const network_layer *layer, const float *restrict input,
                                       float *restrict output)
{
    const int outputs = layer->outputs;
    const float *row = layer->weights;
    for (int o = 0; o < outputs; o++)
        output[o] = layer->biases ? CONTROLLER_READ(layer->biases[o]) : 0;
    /* The analyser cannot tell that each layer reads as many values as the last one wrote. */
    for (int i = 0; i < layer->inputs; i++, row += outputs)
        for (int o = 0; o < outputs; o++)
            output[o] += input[i] * CONTROLLER_READ(row[o]); /* NOLINT(clang-analyzer-core.*) */
    for (int o = 0; layer->squashed && o < outputs; o++)
        output[o] = network_squash(output[o]);
}

/* `scratch` has room for two layers of `widest` values. The input may be its second half. */
static inline void network_apply_layers(const network_layer *layers, int count, const float *input,
                                        float *output, float *scratch, int widest)
{
    for (int l = 0; l < count; l++) {
        float *result = l == count - 1 ? output : scratch + l % 2 * widest;
        network_apply_layer(&layers[l], input, result);
        input = result;
    }
}

static inline void network_apply_rules(const network_policy *policy, const float *observation,
                                       float *action)
{
    const network_rules *rules = &policy->rules;
    const float *centre = rules->centres;
    float best = -INFINITY;
    int chosen = -1;
    for (int r = 0; r < rules->count; r++, centre += policy->observations) {
        float distance = 0;
        for (int i = 0; i < policy->observations; i++) {
            const float gap = observation[i] - CONTROLLER_READ(centre[i]);
            distance += gap * gap;
        }
        if (CONTROLLER_READ(rules->priorities[r]) - distance > best) {
            best = CONTROLLER_READ(rules->priorities[r]) - distance;
            chosen = r;
        }
    }
    for (int a = 0; a < policy->actions; a++)
        action[a] = chosen < 0 ? 0 : CONTROLLER_READ(rules->actions[chosen * policy->actions + a]);
}

static inline void network_normalise(const network_policy *policy, const float *observation,
                                     float *normalised)
{
    const float limit = policy->limit;
    for (int i = 0; i < policy->observations; i++)
        normalised[i] = controller_clamp((observation[i] - CONTROLLER_READ(policy->mean[i])) *
                                             CONTROLLER_READ(policy->scale[i]),
                                         -limit, limit);
}

/* `scratch` has room for twice `widest`, which no layer, observation or action exceeds. */
static inline void network_act(const network_policy *policy, const float *observation,
                               float *action, float *scratch, int widest)
{
    const float *input = policy->mean ? scratch + widest : observation;
    if (policy->mean)
        network_normalise(policy, observation, scratch + widest);
    if (policy->layer_count > 0)
        network_apply_layers(policy->layers, policy->layer_count, input, action, scratch, widest);
    else
        network_apply_rules(policy, input, action);
    if (!policy->reflex)
        return;
    network_apply_layer(policy->reflex, observation, scratch);
    for (int a = 0; a < policy->reflex->outputs; a++)
        action[a] += scratch[a];
}

#endif
