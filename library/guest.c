#include "library/guest.h"

#include "base/memory.h"

#include <stdlib.h>

struct gaitlab_random {
    gait_rng *rng;
};

typedef struct {
    gaitlab_learner learner; // with a state of its own
    gait_rng rng;
} guest;

double gaitlab_normal(gaitlab_random *random)
{
    return gait_rng_normal(random->rng);
}

gaitlab_outcome gait_public_outcome(gait_outcome outcome)
{
    static const gaitlab_ending endings[] = {
        [GAIT_RUNNING] = GAITLAB_RUNNING,   [GAIT_FALLEN] = GAITLAB_FALLEN,
        [GAIT_AT_GOAL] = GAITLAB_AT_GOAL,   [GAIT_OUT_OF_TIME] = GAITLAB_OUT_OF_TIME,
        [GAIT_DIVERGED] = GAITLAB_DIVERGED,
    };
    return (gaitlab_outcome){outcome.reward, endings[outcome.ending], outcome.progress};
}

static void *create(const void *def, const gait_env_spec *spec, uint64_t seed, gait_error *error)
{
    (void)spec, (void)error;
    guest *self = GAIT_NEW(guest, 1);
    self->learner = *(const gaitlab_learner *)def;
    self->learner.state = gait_copy(self->learner.state, self->learner.state_size, 1);
    self->rng = gait_rng_seeded(seed, UINT64_MAX); // apart from the lanes' streams
    return self;
}

static void destroy(void *self)
{
    free(((guest *)self)->learner.state);
    free(self);
}

static void act(const void *self, const float *observation, gait_manner manner, gait_rng *rng,
                float *action)
{
    const gaitlab_learner *learner = &((const guest *)self)->learner;
    learner->act(learner->state, observation,
                 manner == GAIT_EXPLORE ? &(gaitlab_random){rng} : NULL, action);
}

static void learn(void *context, const gait_batch *batch, gait_pool *pool)
{
    (void)pool;
    guest *self = context;
    const gaitlab_transition transition = {batch->observations, batch->actions,
                                           batch->next_observations,
                                           gait_public_outcome(batch->outcomes[0])};
    self->learner.learn(self->learner.state, &transition, &(gaitlab_random){&self->rng});
}

static void persist_state(const gaitlab_learner *learner, gait_archive *archive)
{
    gait_archive_bytes(archive, "state", learner->state, learner->state_size);
}

static void persist_policy(void *self, gait_archive *archive)
{
    persist_state(&((guest *)self)->learner, archive);
}

static void persist_training(void *self, gait_archive *archive)
{
    GAIT_PERSIST(archive, "rng", ((guest *)self)->rng);
}

void gait_guest_restore(const gaitlab_learner *learner, const gait_archive *policy)
{
    gait_archive reader = gait_archive_reader(policy);
    persist_state(learner, &reader);
}

const gait_learner_type gait_guest_learner = {
    .name = "your learner",
    .kind = GAIT_LEARNS_CONTINUOUS,
    .params = (const gait_param[]){{0}},
    .def_size = sizeof(gaitlab_learner),
    .create = create,
    .destroy = destroy,
    .round = gait_online_round,
    .act = act,
    .learn = learn,
    .persist_policy = persist_policy,
    .persist_training = persist_training,
};
