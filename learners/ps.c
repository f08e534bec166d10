// Basis-function Profit Sharing: reward is shared back over the rules of a good episode.
#include "base/memory.h"
#include "learners/learner.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int rules, episode;
    double width, noise, share, fade;
} ps_def;

static const gait_param ps_params[] = {
    {"rules", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ps_def, rules), "512", 1, GAIT_MAX_WIDTH,
     "most rules kept", NULL},
    {"episode", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ps_def, episode), "4", 1, 1000,
     "decisions that share one reward", NULL},
    {"width", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, width), "0.177", 0.001, 10,
     "of a basis function, per observation", NULL},
    {"noise", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, noise), "0.35", 0.001, 10,
     "deviation of the exploring noise", NULL},
    {"share", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, share), "0.9", 0.001, 1,
     "share of credit passed to the previous decision", NULL},
    {"fade", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ps_def, fade), "0.01", 0, 0.5,
     "share of every weight lost in an episode", NULL},
    {0},
};

typedef struct {
    ps_def def;
    int observations, actions;
    double spread; // twice a basis function's variance
    int count;
    float *centres, *rule_actions, *priorities; // priority = spread * log(weight)
    int logged, episodes;
    float *log_observations, *log_actions;
    double earned, aspiration, variance;
} ps;

static void ps_destroy(void *learner)
{
    ps *self = learner;
    free(self->centres);
    free(self->rule_actions);
    free(self->priorities);
    free(self->log_observations);
    free(self->log_actions);
    free(self);
}

static void *ps_create(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    (void)seed;
    (void)error;
    ps *self = GAIT_NEW(ps, 1);
    self->def = *(const ps_def *)def;
    self->observations = spec->observations;
    self->actions = spec->actions;
    self->spread = 2 * self->def.width * self->def.width * spec->observations;
    self->centres = GAIT_NEW(float, self->def.rules * spec->observations);
    self->rule_actions = GAIT_NEW(float, self->def.rules * spec->actions);
    self->priorities = GAIT_NEW(float, self->def.rules);
    self->log_observations = GAIT_NEW(float, self->def.episode * spec->observations);
    self->log_actions = GAIT_NEW(float, self->def.episode * spec->actions);
    return self;
}

static gait_round ps_round(const void *learner)
{
    (void)learner;
    return (gait_round){1, 1};
}

static gait_plain_policy ps_plain_policy(const void *learner)
{
    const ps *self = learner;
    return (gait_plain_policy){
        .observations = self->observations,
        .actions = self->actions,
        .rules = {self->count, self->centres, self->rule_actions, self->priorities}};
}

static void ps_act(const void *learner, const float *observation, gait_manner manner, gait_rng *rng,
                   float *action)
{
    const ps *self = learner;
    if (manner == GAIT_PERFORM) {
        const gait_plain_policy policy = ps_plain_policy(self);
        gait_plain_policy_act(&policy, observation, action);
        return;
    }
    if (self->episodes < 50 || self->count == 0) {
        for (int a = 0; a < self->actions; a++)
            action[a] = (float)gait_rng_uniform(rng, -1, 1);
        return;
    }
    double odds[GAIT_MAX_WIDTH];
    for (ptrdiff_t r = 0; r < self->count; r++) {
        const float distance = gait_squared_distance(
            observation, self->centres + r * self->observations, self->observations);
        odds[r] = exp((self->priorities[r] - distance) / self->spread);
    }
    const ptrdiff_t rule = gait_rng_roulette(rng, odds, self->count);
    for (int a = 0; a < self->actions; a++)
        action[a] = self->rule_actions[rule * self->actions + a] +
                    (float)(self->def.noise * gait_rng_normal(rng));
}

static ptrdiff_t make_room(ps *self)
{
    if (self->count < self->def.rules)
        return self->count++;
    int lightest = 0;
    for (int r = 1; r < self->count; r++)
        if (self->priorities[r] < self->priorities[lightest])
            lightest = r;
    return lightest;
}

static void share_profit(ps *self)
{
    const double surplus = self->earned / self->logged - self->aspiration;
    const double rate = fmax(0.02, 1.0 / ++self->episodes);
    self->aspiration += rate * surplus;
    self->variance += rate * (surplus * surplus - self->variance);
    for (int r = 0; r < self->count; r++)
        self->priorities[r] += (float)(self->spread * log(1 - self->def.fade));
    for (ptrdiff_t t = 0; surplus > 0 && t < self->logged; t++) {
        const ptrdiff_t rule = make_room(self);
        const double weight = pow(surplus / sqrt(self->variance), 3) *
                              pow(self->def.share, (double)(self->logged - 1 - t));
        self->priorities[rule] = (float)(self->spread * log(weight));
        memcpy(self->centres + rule * self->observations,
               self->log_observations + t * self->observations,
               (size_t)self->observations * sizeof(float));
        for (int a = 0; a < self->actions; a++)
            self->rule_actions[rule * self->actions + a] =
                fmaxf(-1, fminf(1, self->log_actions[t * self->actions + a]));
    }
}

static void ps_learn(void *learner, const gait_batch *batch, gait_pool *pool)
{
    (void)pool;
    ps *self = learner;
    const ptrdiff_t t = self->logged++;
    memcpy(self->log_observations + t * self->observations, batch->observations,
           (size_t)self->observations * sizeof(float));
    memcpy(self->log_actions + t * self->actions, batch->actions,
           (size_t)self->actions * sizeof(float));
    self->earned += batch->outcomes->reward;
    const gait_ending ending = batch->outcomes->ending;
    if (ending == GAIT_RUNNING && self->logged < self->def.episode)
        return;
    if (ending != GAIT_FALLEN && ending != GAIT_DIVERGED)
        share_profit(self);
    self->logged = 0;
    self->earned = 0;
}

static bool ps_basis(const void *learner, int index, gait_basis *basis)
{
    const ps *self = learner;
    if (index >= self->count)
        return false;
    *basis = (gait_basis){self->centres + (ptrdiff_t)index * self->observations,
                          self->rule_actions + (ptrdiff_t)index * self->actions,
                          exp(self->priorities[index] / self->spread), sqrt(self->spread / 2)};
    return true;
}

static void ps_persist_policy(void *learner, gait_archive *archive)
{
    ps *self = learner;
    gait_archive_int(archive, "rules", &self->count, 0, self->def.rules);
    GAIT_PERSIST_ARRAY(archive, "centres", self->centres, self->count * self->observations);
    GAIT_PERSIST_ARRAY(archive, "actions", self->rule_actions, self->count * self->actions);
    GAIT_PERSIST_ARRAY(archive, "priorities", self->priorities, self->count);
}

static void ps_persist_training(void *learner, gait_archive *archive)
{
    ps *self = learner;
    gait_archive_int(archive, "logged", &self->logged, 0, self->def.episode - 1);
    GAIT_PERSIST_ARRAY(archive, "seen", self->log_observations, self->logged * self->observations);
    GAIT_PERSIST_ARRAY(archive, "done", self->log_actions, self->logged * self->actions);
    GAIT_PERSIST(archive, "episodes", self->episodes);
    GAIT_PERSIST(archive, "earned", self->earned);
    GAIT_PERSIST(archive, "aspiration", self->aspiration);
    GAIT_PERSIST(archive, "variance", self->variance);
}

const gait_learner_type gait_ps = {
    .name = "ps",
    .summary = "basis-function Profit Sharing with penalty avoidance",
    .task = "classic",
    .kind = GAIT_LEARNS_CONTINUOUS,
    .params = ps_params,
    .def_size = sizeof(ps_def),
    .create = ps_create,
    .destroy = ps_destroy,
    .round = ps_round,
    .act = ps_act,
    .learn = ps_learn,
    .persist_policy = ps_persist_policy,
    .persist_training = ps_persist_training,
    .basis = ps_basis,
    .plain_policy = ps_plain_policy,
};
