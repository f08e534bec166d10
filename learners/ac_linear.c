// The Gaussian Actor-Critic with an actor trace in its barest form, for one input and one action:
// the mean action is gain * x, and the critic is a row of cells.
#include "learners/learner.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_CELLS = 256
};

typedef struct {
    double discount, trace, actor_rate, critic_rate, critic_span;
    int cells;
    gait_range gain;
} ac_linear_def;

typedef struct {
    double gain;
    double spread; // the deviation of the action is the logistic function of this
} actor;

typedef struct {
    ac_linear_def def;
    actor actor, trace;
    double values[MAX_CELLS];
    gait_explanation why;
} ac_linear_learner;

static const gait_param PARAMS[] = {
    {"discount", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_linear_def, discount), "0.9", 0, 1,
     "worth of a reward one step later", NULL},
    {"trace-decay", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_linear_def, trace), "0.9", 0, 1,
     "share of the actor's trace that lasts a step; 0 is the plain method", NULL},
    {"actor-rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_linear_def, actor_rate), "0.001", 0,
     1, "step size of the actor", NULL},
    {"critic-rate", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_linear_def, critic_rate), "0.2", 0,
     1, "share of the TD error by which a value moves", NULL},
    {"cells", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(ac_linear_def, cells), "10", 0, MAX_CELLS,
     "cells of the critic; 0 is no critic", NULL},
    {"critic-span", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(ac_linear_def, critic_span), "4",
     1e-9, 1e9, "the cells cover inputs up to this far from 0", NULL},
    {"gain", GAIT_PARAM_RANGE, GAIT_UNIT_NONE, offsetof(ac_linear_def, gain), "-0.5..-0.2", -100,
     100, "range from which the first gain is drawn", NULL},
    {0},
};

static const gait_dial DIALS[] = {
    {"actor-rate", 0, 0.01}, {"critic-rate", 0, 1}, {"discount", 0, 1}, {"trace-decay", 0, 1}, {0}};

static void *create(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    if (spec->observations != 1 || spec->actions != 1) {
        gait_error_set(error, GAIT_BAD_INPUT, (gait_place){0},
                       "it takes one input and gives one action");
        return NULL;
    }
    ac_linear_learner *self = GAIT_NEW(ac_linear_learner, 1);
    self->def = *(const ac_linear_def *)def;
    gait_rng rng = gait_rng_seeded(seed, 0);
    self->actor.gain = gait_rng_uniform(&rng, self->def.gain.low, self->def.gain.high);
    return self;
}

static double deviation(const ac_linear_learner *self)
{
    return 1 / (1 + exp(-self->actor.spread));
}

static int cell_of(const ac_linear_learner *self, double x)
{
    const double position = (x / self->def.critic_span + 1) / 2 * self->def.cells;
    return (int)fmax(0, fmin(self->def.cells - 1, position));
}

static double value(const void *learner, const float *observation)
{
    const ac_linear_learner *self = learner;
    return self->values[cell_of(self, *observation)];
}

static void act(const void *learner, const float *observation, gait_manner manner, gait_rng *rng,
                float *action)
{
    const ac_linear_learner *self = learner;
    const double noise = manner == GAIT_EXPLORE ? deviation(self) * gait_rng_normal(rng) : 0;
    *action = (float)(self->actor.gain * *observation + noise);
}

static void update(ac_linear_learner *self, const gait_batch *batch)
{
    const ac_linear_def *def = &self->def;
    const double x = *batch->observations;
    const double future =
        gait_has_future(batch->outcomes->ending) ? value(self, batch->next_observations) : 0;
    const double surprise =
        gait_why_td_error(&self->why, def->discount, future, value(self, batch->observations));
    if (def->cells > 0)
        self->values[cell_of(self, x)] += def->critic_rate * surprise;

    // Each eligibility is the variance times the slope of the action's log probability.
    const double noise = *batch->actions - self->actor.gain * x, sigma = deviation(self);
    self->trace.gain = noise * x + def->trace * self->trace.gain;
    self->trace.spread =
        (noise * noise - sigma * sigma) * (1 - sigma) + def->trace * self->trace.spread;
    const double before = self->actor.gain;
    self->actor.gain += def->actor_rate * surprise * self->trace.gain;
    self->actor.spread += def->actor_rate * surprise * self->trace.spread;
    gait_why_equate(&self->why,
                    (gait_equation){"w ← w + α δ D",
                                    "# + # × # × #",
                                    {before, def->actor_rate, surprise, self->trace.gain},
                                    self->actor.gain});
    self->why.joints[0] = (gait_gaussian){(float)(before * x), (float)sigma, *batch->actions,
                                          (float)(self->actor.gain * x)};
    self->why.joint_count = 1;
}

static void learn(void *learner, const gait_batch *batch, gait_pool *pool)
{
    (void)pool;
    ac_linear_learner *self = learner;
    gait_why_update(&self->why, GAIT_WHY_GAUSSIAN, batch->outcomes);
    if (batch->outcomes->ending != GAIT_DIVERGED)
        update(self, batch);
    if (batch->outcomes->ending != GAIT_RUNNING)
        self->trace = (actor){0};
}

static void explain(const void *learner, gait_explanation *why)
{
    *why = ((const ac_linear_learner *)learner)->why;
}

static void retune(void *learner, const void *def)
{
    ((ac_linear_learner *)learner)->def = *(const ac_linear_def *)def;
}

static void persist_policy(void *learner, gait_archive *archive)
{
    ac_linear_learner *self = learner;
    GAIT_PERSIST(archive, "actor", self->actor);
    GAIT_PERSIST_ARRAY(archive, "values", self->values, self->def.cells);
}

static void persist_training(void *learner, gait_archive *archive)
{
    GAIT_PERSIST(archive, "trace", ((ac_linear_learner *)learner)->trace);
}

const gait_learner_type gait_ac_linear = {
    .name = "ac-linear",
    .summary = "the Gaussian Actor-Critic for one input and one action, as tested on lqr",
    .task = "classic",
    .kind = GAIT_LEARNS_CONTINUOUS,
    .params = PARAMS,
    .def_size = sizeof(ac_linear_def),
    .create = create,
    .destroy = free,
    .round = gait_online_round,
    .act = act,
    .learn = learn,
    .persist_policy = persist_policy,
    .persist_training = persist_training,
    .value = value,
    .explain = explain,
    .dials = DIALS,
    .retune = retune,
};
