#include "sim/adapter.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_JOINTS = 6,
    MAX_POSES = 100,
    REWARD = 100,
    // Going out and back the same way gains nothing for long, whatever one such loop may show.
    SHORTEST_STRIDE = 3,
    // Steps per rule before the first reward. Some learners never unlearn a rewarded rule, so the
    // record must mean something by then.
    WARM_UP = 20,
};

static const double FADING = 0.9995; // of the record per step, so that a fluke or damage wears off

typedef struct {
    double steps, progress;
} odometer;

typedef struct {
    gait_env env;
    gait_env *walker;
    gait_adapter_def def;
    float *sensed; // the walker's own observation, which goes unread
    odometer now;
    odometer visits[MAX_POSES]; // the last at each pose
    double opened;              // step of the last reward or reset; earlier visits do not count
    double record;              // progress per step over a stride
} adapter;

const gait_param gait_adapter_params[] = {
    {"levels", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(gait_adapter_def, levels), "2", 2,
     MAX_POSES, "target angles per joint, spread over its range", NULL},
    {"aspiration", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(gait_adapter_def, aspiration), "0.7",
     0, 1, "share of the record speed at which a stride is rewarded", NULL},
    {0},
};

bool gait_adapter_accepts(const gait_env_spec *walker, const gait_adapter_def *def,
                          gait_error *error)
{
    const double poses = pow(def->levels, walker->actions);
    return poses <= MAX_POSES ||
           gait_reject(error,
                       "%d joints at %d levels make %.0f poses, and a table can learn at most %d%s",
                       walker->actions, def->levels, poses, MAX_POSES,
                       walker->actions <= MAX_JOINTS ? " (try a lower --levels)" : "");
}

static void reset(gait_env *env, gait_rng *rng, float *observation)
{
    adapter *self = (adapter *)env;
    self->walker->type->reset(self->walker, rng, self->sensed);
    self->opened = self->now.steps + 1;
    *observation = 0;
}

static bool ends_good_stride(adapter *self, int pose)
{
    const odometer last = self->visits[pose];
    self->visits[pose] = self->now;
    self->record *= FADING;
    if (last.steps < self->opened)
        return false;
    const double speed =
        (self->now.progress - last.progress) / fmax(self->now.steps - last.steps, SHORTEST_STRIDE);
    self->record = fmax(self->record, speed);
    const int rules = self->env.spec.states * self->env.spec.choices;
    return self->now.steps > WARM_UP * rules && speed > 0 &&
           speed >= self->def.aspiration * self->record;
}

static gait_outcome step(gait_env *env, const float *action, gait_rng *rng, float *observation)
{
    adapter *self = (adapter *)env;
    const int pose = (int)*action, levels = self->def.levels;
    float targets[MAX_JOINTS];
    for (int joint = 0, rest = pose; joint < self->walker->spec.actions; joint++, rest /= levels)
        targets[joint] = 2 * (float)(rest % levels) / (float)(levels - 1) - 1;
    gait_outcome outcome = self->walker->type->step(self->walker, targets, rng, self->sensed);
    *observation = (float)pose;
    outcome.reward = outcome.ending == GAIT_FALLEN ? -REWARD : 0;
    if (outcome.ending == GAIT_FALLEN || outcome.ending == GAIT_DIVERGED)
        return outcome;
    self->now.steps++;
    self->now.progress += outcome.progress;
    if (ends_good_stride(self, pose)) {
        outcome.reward = REWARD;
        self->opened = self->now.steps;
    }
    return outcome;
}

static void persist(gait_env *env, gait_archive *archive)
{
    adapter *self = (adapter *)env;
    self->walker->type->persist(self->walker, archive);
    GAIT_PERSIST(archive, "odometer", self->now);
    GAIT_PERSIST_ARRAY(archive, "visits", self->visits, env->spec.states);
    GAIT_PERSIST(archive, "opened", self->opened);
    GAIT_PERSIST(archive, "record", self->record);
}

static void destroy(gait_env *env)
{
    adapter *self = (adapter *)env;
    self->walker->type->destroy(self->walker);
    free(self->sensed);
    free(self);
}

static const gait_env_type ADAPTER = {reset, step, persist, destroy};

gait_env *gait_adapter_create(gait_env *walker, const gait_adapter_def *def)
{
    const int poses = (int)lround(pow(def->levels, walker->spec.actions));
    adapter *self = GAIT_NEW(adapter, 1);
    self->env.type = &ADAPTER;
    self->env.spec = (gait_env_spec){.observations = 1,
                                     .actions = 1,
                                     .states = poses,
                                     .choices = poses,
                                     .episode_steps = walker->spec.episode_steps,
                                     .period = walker->spec.period};
    self->walker = walker;
    self->def = *def;
    self->sensed = GAIT_NEW(float, walker->spec.observations);
    return &self->env;
}

gait_env *gait_adapter_unwrap(gait_env *env)
{
    return env->type == &ADAPTER ? ((adapter *)env)->walker : env;
}
