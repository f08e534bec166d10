// Proximal Policy Optimisation: a batched actor-critic on two small networks.
#include "learners/ppo_state.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const gait_param ppo_params[] = {
    {"lanes", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, lanes), "16", 1, 256,
     "robots that gather experience side by side", NULL},
    {"horizon", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, horizon), "64", 1, 2048,
     "decisions in each lane between updates", NULL},
    {"epochs", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, epochs), "10", 1, 100,
     "passes over each round's experience", NULL},
    {"minibatch", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, minibatch), "256", 1, 16384,
     "decisions in one gradient step", NULL},
    {"depth", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, depth), "2", 0, GAIT_MAX_DEPTH,
     "hidden layers in each network", NULL},
    {"width", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ppo_def, width), "64", 1, GAIT_MAX_WIDTH,
     "units in each hidden layer", NULL},
    {"rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, rate), "0.001", 0, 1,
     "the actor's step size", NULL},
    {"critic-rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, critic_rate), "0.004", 0, 1,
     "the critic's step size", NULL},
    {"discount", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, discount), "0.96", 0, 0.9999,
     "worth of a reward that comes one decision later", NULL},
    {"trace-decay", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, trace), "0.75", 0, 1,
     "share of later TD errors in an advantage (GAE's lambda)", NULL},
    {"clip", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, clip), "0.4", 0.001, 10,
     "change in an action's likelihood beyond which a round stops pushing", NULL},
    {"sigma", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, sigma), "0.2", 0.001, 10,
     "deviation of the exploring noise at the start", NULL},
    {"sigma-rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, sigma_rate), "0.002", 0, 1,
     "step size of the noise's logarithm", NULL},
    {"average", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, average), "0", 0, 1,
     "share of the training so far over which the actor that performs is averaged, to steady it",
     NULL},
    {"standard-values", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(ppo_def, standard_values),
     "off", 0, 0,
     "fit the critic to values less their mean and over their spread, for a reward that varies "
     "little",
     NULL},
    {"advice", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ppo_def, advice), "0.5", 0, 1000,
     "weight of the prior that a missed command is mended by trimming the stepping reference that "
     "way",
     NULL},
    {"mirror", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(ppo_def, mirror), "on", 0, 0,
     "learn the left and right of a symmetric robot as one", NULL},
    {"springs", GAIT_PARAM_SWITCH, GAIT_UNIT_NONE, offsetof(ppo_def, springs), "on", 0, 0,
     "learn on top of reflexes: springs toward the standing pose where actions are torques, and "
     "one that rights a soft robot's trunk under a stepping reference",
     NULL},
    {0},
};

static const float input_limit = 5; // deviations from the mean

static bool create_trainee(trainee *self, const ppo *owner, gait_network_def shape, gait_rng rng,
                           gait_error *error)
{
    const ppo_def *def = &owner->def;
    shape.depth = def->depth;
    shape.width = def->width;
    shape.biased = true;
    shape.batch = def->minibatch;
    self->rng = rng;
    self->order = GAIT_NEW(int, def->lanes * def->horizon);
    self->inputs = GAIT_NEW(float, (shape.batch * shape.inputs));
    self->slopes = GAIT_NEW(float, (shape.batch * shape.outputs));
    self->network = gait_network_create(&shape, &self->rng, error);
    return self->network != NULL;
}

static void free_trainee(trainee *self)
{
    gait_network_destroy(self->network);
    free(self->order);
    free(self->inputs);
    free(self->slopes);
}

static void ppo_destroy(void *learner)
{
    ppo *self = learner;
    free_trainee(&self->actor);
    free_trainee(&self->critic);
    gait_weights_free(&self->log_sigmas);
    gait_moments_free(&self->seen);
    void *arrays[] = {self->reflex_weights,  self->actions,     self->mean,
                      self->scale,           self->inputs,      self->values,
                      self->log_likelihoods, self->advantages,  self->targets,
                      self->critic_mirror,   self->mean_weights};
    for (int i = 0; i < GAIT_COUNT(arrays); i++)
        free(arrays[i]);
    free(self);
}

static gait_reflection *join_mirrors(const gait_env_spec *spec)
{
    gait_reflection *joined = GAIT_NEW(gait_reflection, spec->observations + spec->critic_readings);
    memcpy(joined, spec->observation_mirror, (size_t)spec->observations * sizeof *joined);
    for (int i = 0; i < spec->critic_readings; i++)
        joined[spec->observations + i] = (gait_reflection){
            spec->observations + spec->critic_mirror[i].source, spec->critic_mirror[i].sign};
    return joined;
}

static void make_performer(ppo *self)
{
    const gait_network *actor = self->actor.network;
    self->performer = self->policy;
    if (self->def.average == 0)
        return;
    self->mean_weights =
        gait_copy(actor->weights.values, (size_t)actor->weights.count, sizeof(float));
    for (int l = 0; l < actor->layer_count; l++) {
        gait_layer *layer = &self->mean_layers[l];
        *layer = actor->layers[l];
        layer->weights = self->mean_weights + (layer->weights - actor->weights.values);
        layer->biases = self->mean_weights + (layer->biases - actor->weights.values);
    }
    self->performer.layers = self->mean_layers;
}

static void *ppo_create(const void *def, const gait_env_spec *spec, uint64_t seed,
                        gait_error *error)
{
    ppo *self = GAIT_NEW(ppo, 1);
    self->def = *(const ppo_def *)def;
    self->policy =
        (gait_plain_policy){.observations = spec->observations, .actions = spec->actions};
    self->scale_of_values.spread = 1;
    self->emphasis = spec->emphasis;
    self->advice_delay = spec->advice_delay;
    self->critic_inputs = spec->observations + spec->critic_readings;
    self->critic_mirror = self->def.mirror && spec->observation_mirror ? join_mirrors(spec) : NULL;
    const gait_network_def actor = {.inputs = spec->observations,
                                    .outputs = spec->actions,
                                    .output_gain = 0.01F,
                                    .input_mirror = self->critic_mirror,
                                    .output_mirror = spec->action_mirror};
    const gait_network_def critic = {.inputs = self->critic_inputs,
                                     .outputs = 1,
                                     .output_gain = 0.1F,
                                     .input_mirror = self->critic_mirror};
    if (!create_trainee(&self->actor, self, actor, gait_rng_seeded(seed, 0), error) ||
        !create_trainee(&self->critic, self, critic, gait_rng_seeded(seed, 1), error)) {
        ppo_destroy(self);
        return NULL;
    }
    self->log_sigmas = gait_weights_create(spec->actions);
    for (int a = 0; a < spec->actions; a++)
        self->log_sigmas.values[a] = (float)log(self->def.sigma);
    if (self->critic_mirror) {
        self->log_sigmas.twins = GAIT_NEW(gait_reflection, spec->actions);
        for (int a = 0; a < spec->actions; a++)
            self->log_sigmas.twins[a] = (gait_reflection){spec->action_mirror[a].source, 1};
    }

    self->seen = gait_moments_create(self->critic_inputs, 1, 1);
    self->policy.mean = self->mean = GAIT_NEW(float, self->critic_inputs);
    self->policy.scale = self->scale = GAIT_NEW(float, self->critic_inputs);
    for (int i = 0; i < self->critic_inputs; i++)
        self->scale[i] = 1;
    self->policy.limit = input_limit;
    if (self->def.springs && spec->posture_reflex) {
        self->reflex_weights = gait_copy(
            spec->posture_reflex, (size_t)(spec->observations * spec->actions), sizeof(float));
        self->reflex =
            (gait_layer){spec->observations, spec->actions, self->reflex_weights, NULL, false};
        self->policy.reflex = &self->reflex;
    }
    self->policy.layers = self->actor.network->layers;
    self->policy.layer_count = self->actor.network->layer_count;
    make_performer(self);

    const int rows = self->def.lanes * self->def.horizon;
    self->inputs = GAIT_NEW(float, rows * self->critic_inputs);
    self->actions = GAIT_NEW(float, rows * spec->actions);
    self->values = GAIT_NEW(float, rows);
    self->log_likelihoods = GAIT_NEW(float, rows);
    self->advantages = GAIT_NEW(float, rows);
    self->targets = GAIT_NEW(float, rows);
    return self;
}

static gait_round ppo_round(const void *learner)
{
    const ppo *self = learner;
    return (gait_round){self->def.lanes, self->def.horizon};
}

static void ppo_act(const void *learner, const float *observation, gait_manner manner,
                    gait_rng *rng, float *action)
{
    const ppo *self = learner;
    gait_plain_policy_act(manner == GAIT_EXPLORE ? &self->policy : &self->performer, observation,
                          action);
    for (int a = 0; manner == GAIT_EXPLORE && a < self->policy.actions; a++)
        action[a] += expf(self->log_sigmas.values[a]) * (float)gait_rng_normal(rng);
}

static void ppo_persist_policy(void *learner, gait_archive *archive)
{
    ppo *self = learner;
    const int width = self->policy.observations;
    gait_weights_persist_values(&self->actor.network->weights, archive);
    gait_weights_persist_values(&self->critic.network->weights, archive);
    gait_weights_persist_values(&self->log_sigmas, archive);
    gait_moments_persist(&self->seen, archive);
    if (self->def.standard_values)
        GAIT_PERSIST(archive, "value scale", self->scale_of_values);
    if (self->mean_weights)
        GAIT_PERSIST_ARRAY(archive, "mean weights", self->mean_weights,
                           self->actor.network->weights.count);
    if (self->reflex_weights)
        GAIT_PERSIST_ARRAY(archive, "springs", self->reflex_weights, width * self->policy.actions);
    GAIT_PERSIST_ARRAY(archive, "mean", self->mean, self->critic_inputs);
    GAIT_PERSIST_ARRAY(archive, "scale", self->scale, self->critic_inputs);
}

static void ppo_persist_training(void *learner, gait_archive *archive)
{
    ppo *self = learner;
    gait_weights_persist_adam(&self->actor.network->weights, archive);
    gait_weights_persist_adam(&self->critic.network->weights, archive);
    gait_weights_persist_adam(&self->log_sigmas, archive);
    if (!gait_archive_is_format_1(archive))
        GAIT_PERSIST(archive, "rounds", self->rounds);
    GAIT_PERSIST(archive, "actor rng", self->actor.rng);
    GAIT_PERSIST(archive, "critic rng", self->critic.rng);
}

static gait_plain_policy ppo_plain_policy(const void *learner)
{
    return ((const ppo *)learner)->performer;
}

const gait_learner_type gait_ppo = {
    .name = "ppo",
    .summary = "batched actor-critic on a small network; copes with any robot",
    .task = "walk",
    .kind = GAIT_LEARNS_CONTINUOUS,
    .params = ppo_params,
    .def_size = sizeof(ppo_def),
    .create = ppo_create,
    .destroy = ppo_destroy,
    .round = ppo_round,
    .act = ppo_act,
    .learn = gait_ppo_learn,
    .persist_policy = ppo_persist_policy,
    .persist_training = ppo_persist_training,
    .value = gait_ppo_value,
    .plain_policy = ppo_plain_policy,
};
