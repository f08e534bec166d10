// The online Gaussian Actor-Critic: a linear actor with eligibility traces and a TD critic.
#include "base/memory.h"
#include "learners/learner.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    double rate, critic_rate, discount, trace, noise;
} ac_def;

static const gait_param ac_params[] = {
    {"rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_def, rate), "0.1", 0, 10,
     "the actor's step size", NULL},
    {"critic-rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_def, critic_rate), "0.2", 0, 1,
     "the critic's step size", NULL},
    {"discount", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_def, discount), "0.8", 0, 0.9999,
     "worth of a reward that comes one decision later", NULL},
    {"trace", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_def, trace), "0.5", 0, 1,
     "share of the actor's eligibility that lasts to the next decision", NULL},
    {"noise", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_def, noise), "0.5", 0.001, 10,
     "deviation of the exploring noise", NULL},
    {0},
};

typedef struct {
    ac_def def;
    gait_layer layer;
    int actor_size, critic_size;
    float *actor, *traces; // a row per observation, then the biases
    float *critic, *features;
    double error_square;
} ac;

static void ac_destroy(void *learner)
{
    ac *self = learner;
    free(self->actor);
    free(self->traces);
    free(self->critic);
    free(self->features);
    free(self);
}

static void *ac_create(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    (void)seed;
    (void)error;
    ac *self = GAIT_NEW(ac, 1);
    self->def = *(const ac_def *)def;
    self->actor_size = (spec->observations + 1) * spec->actions;
    self->critic_size = (spec->observations + 1) * (spec->observations + 2) / 2;
    self->actor = GAIT_NEW(float, self->actor_size);
    self->traces = GAIT_NEW(float, self->actor_size);
    self->critic = GAIT_NEW(float, self->critic_size);
    self->features = GAIT_NEW(float, self->critic_size);
    self->layer = (gait_layer){spec->observations, spec->actions, self->actor,
                               self->actor + self->actor_size - spec->actions, true};
    for (int a = 0; spec->observes_actions && a < spec->actions; a++)
        self->actor[a * spec->actions + a] = -1;
    self->error_square = 1;
    return self;
}

static gait_round ac_round(const void *learner)
{
    (void)learner;
    return (gait_round){1, 1};
}

static gait_plain_policy ac_plain_policy(const void *learner)
{
    const ac *self = learner;
    return (gait_plain_policy){.observations = self->layer.inputs,
                               .actions = self->layer.outputs,
                               .layers = &self->layer,
                               .layer_count = 1};
}

static void ac_act(const void *learner, const float *observation, gait_manner manner, gait_rng *rng,
                   float *action)
{
    const ac *self = learner;
    gait_layers_apply(&self->layer, 1, observation, action);
    for (int a = 0; manner == GAIT_EXPLORE && a < self->layer.outputs; a++)
        action[a] += (float)(self->def.noise * gait_rng_normal(rng));
}

static float input(const ac *self, const float *observation, int index)
{
    return index < self->layer.inputs ? observation[index] : 1;
}

static double ac_value(const void *learner, const float *observation)
{
    const ac *self = learner;
    const float *weight = self->critic;
    double value = 0;
    for (int i = 0; i <= self->layer.inputs; i++)
        for (int j = 0; j <= i; j++)
            value += *weight++ * input(self, observation, i) * input(self, observation, j);
    return value;
}

static void train_critic(ac *self, const float *observation, double error)
{
    float *feature = self->features;
    double norm = 0;
    for (int i = 0; i <= self->layer.inputs; i++)
        for (int j = 0; j <= i; j++, feature++) {
            *feature = input(self, observation, i) * input(self, observation, j);
            norm += *feature * *feature;
        }
    for (int i = 0; i < self->critic_size; i++)
        self->critic[i] += (float)(self->def.critic_rate * error / norm) * self->features[i];
}

static void train_actor(ac *self, const float *observation, const float *action, double error)
{
    float mean[GAIT_MAX_WIDTH];
    gait_layers_apply(&self->layer, 1, observation, mean);
    self->error_square += 0.01 * (error * error - self->error_square);
    const double step =
        self->def.rate * error / sqrt(self->error_square + 1e-12) / sqrt(self->layer.inputs);
    for (int i = 0, w = 0; i <= self->layer.inputs; i++)
        for (int a = 0; a < self->layer.outputs; a++, w++) {
            self->traces[w] =
                (float)self->def.trace * self->traces[w] +
                (action[a] - mean[a]) * gait_squash_slope(mean[a]) * input(self, observation, i);
            self->actor[w] += (float)step * self->traces[w];
        }
}

static void ac_learn(void *learner, const gait_batch *batch, gait_pool *pool)
{
    (void)pool;
    ac *self = learner;
    const gait_ending ending = batch->outcomes->ending;
    const bool continues = ending == GAIT_RUNNING || ending == GAIT_OUT_OF_TIME;
    const double future = continues ? ac_value(self, batch->next_observations) : 0;
    const double error =
        batch->outcomes->reward + self->def.discount * future - ac_value(self, batch->observations);
    if (ending != GAIT_DIVERGED && isfinite(error)) {
        train_critic(self, batch->observations, error);
        train_actor(self, batch->observations, batch->actions, error);
    }
    if (ending != GAIT_RUNNING)
        memset(self->traces, 0, (size_t)self->actor_size * sizeof *self->traces);
}

static void ac_persist_policy(void *learner, gait_archive *archive)
{
    ac *self = learner;
    GAIT_PERSIST_ARRAY(archive, "actor", self->actor, self->actor_size);
    GAIT_PERSIST_ARRAY(archive, "critic", self->critic, self->critic_size);
}

static void ac_persist_training(void *learner, gait_archive *archive)
{
    ac *self = learner;
    GAIT_PERSIST_ARRAY(archive, "traces", self->traces, self->actor_size);
    GAIT_PERSIST(archive, "error square", self->error_square);
}

const gait_learner_type gait_ac = {
    .name = "ac",
    .summary = "online Gaussian Actor-Critic with a TD critic and eligibility traces",
    .task = "classic",
    .kind = GAIT_LEARNS_CONTINUOUS,
    .params = ac_params,
    .def_size = sizeof(ac_def),
    .create = ac_create,
    .destroy = ac_destroy,
    .round = ac_round,
    .act = ac_act,
    .learn = ac_learn,
    .persist_policy = ac_persist_policy,
    .persist_training = ac_persist_training,
    .value = ac_value,
    .plain_policy = ac_plain_policy,
};
