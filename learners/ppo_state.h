// The inside of ppo, shared by its making and saving (ppo.c) and its learning (ppo_update.c).
#ifndef GAIT_LEARNERS_PPO_STATE_H
#define GAIT_LEARNERS_PPO_STATE_H

#include "learners/learner.h"
#include "learners/moments.h"
#include "learners/network.h"

typedef struct {
    int lanes, horizon, epochs, minibatch, depth, width;
    double rate, critic_rate, discount, trace, clip, sigma, sigma_rate, average, advice;
    bool mirror, springs, standard_values;
} ppo_def;

// One of the two networks. Each has all that its training writes, so the two train at once.
typedef struct {
    gait_network *network;
    gait_rng rng;
    int *order;             // the usable rows, shuffled
    float *inputs, *slopes; // of one minibatch
} trainee;

// (1 - discount) * value, which is a reward's size, is centre + spread * the critic's output.
typedef struct {
    double centre, spread;
} value_scale;

typedef struct {
    ppo_def def;
    gait_plain_policy policy;    // that explores
    gait_plain_policy performer; // the same, or with the mean of its recent weights
    gait_layer mean_layers[GAIT_MAX_DEPTH + 1];
    float *mean_weights; // NULL without averaging
    int64_t rounds;
    trainee actor, critic;
    value_scale scale_of_values;
    gait_weights log_sigmas;

    float *reflex_weights; // or NULL
    gait_layer reflex;

    // The critic reads an observation followed by the environment's view for critics.
    int critic_inputs;
    gait_reflection *critic_mirror; // of all that, or NULL
    gait_moments seen;              // likewise
    float *mean, *scale;

    const gait_batch *batch; // the round being learned, which the rest describe row by row
    int advice_delay;
    const float *emphasis; // the spec's
    int usable;            // rows that did not diverge
    float *actions;        // without the reflex
    float *inputs, *values, *log_likelihoods, *advantages, *targets;
} ppo;

// As gait_learner_type's `value` and `learn`.
double gait_ppo_value(const void *learner, const float *observation);
void gait_ppo_learn(void *learner, const gait_batch *batch, gait_pool *pool);

#endif
