#include "train/loop/lanes.h"

#include "base/memory.h"
#include "train/evaluate/player.h"

#include <stdlib.h>
#include <string.h>

static const uint64_t FIRST_STREAM = (uint64_t)1 << 32; // clear of the learner's own streams

bool gait_lanes_add(gait_lanes *lanes, const gait_setup *setup, gait_error *error)
{
    gait_env *env = gait_setup_training_env(setup, error);
    if (!env)
        return false;
    const uint64_t stream = FIRST_STREAM + (uint64_t)lanes->count;
    gait_lane *lane = GAIT_APPEND(lanes->items, lanes->count);
    lane->env = env;
    lane->rng = gait_rng_seeded((uint64_t)setup->settings.train.seed, stream);
    lane->observation = GAIT_NEW(float, env->spec.observations);
    env->type->reset(env, &lane->rng, lane->observation);
    return true;
}

bool gait_lanes_fill(gait_lanes *lanes, const gait_setup *setup, gait_round round,
                     gait_error *error)
{
    while (lanes->count < round.lanes)
        if (!gait_lanes_add(lanes, setup, error))
            return false;
    const gait_env_spec *spec = &lanes->items[0].env->spec;
    const ptrdiff_t rows = (ptrdiff_t)round.lanes * round.horizon;
    lanes->observations = GAIT_NEW(float, rows * spec->observations);
    lanes->actions = GAIT_NEW(float, rows * spec->actions);
    lanes->next_observations = GAIT_NEW(float, rows * spec->observations);
    lanes->outcomes = GAIT_NEW(gait_outcome, rows);
    lanes->critic_views = GAIT_NEW(float, rows * spec->critic_readings);
    lanes->next_critic_views = GAIT_NEW(float, rows * spec->critic_readings);
    lanes->advice = GAIT_NEW(float, spec->advice_delay > 0 ? rows * spec->actions : 0);
    lanes->batch = (gait_batch){
        round,           lanes->observations, lanes->actions,           lanes->next_observations,
        lanes->outcomes, lanes->critic_views, lanes->next_critic_views, lanes->advice};
    return true;
}

void gait_lanes_free(gait_lanes *lanes)
{
    for (int i = 0; i < lanes->count; i++) {
        lanes->items[i].env->type->destroy(lanes->items[i].env);
        free(lanes->items[i].observation);
    }
    free(lanes->items);
    free(lanes->observations);
    free(lanes->actions);
    free(lanes->next_observations);
    free(lanes->outcomes);
    free(lanes->advice);
    free(lanes->critic_views);
    free(lanes->next_critic_views);
}

typedef struct {
    gait_lanes *lanes;
    const gait_learner_type *type;
    const void *learner;
} round_job;

static void keep_row(const float *values, int count, float *rows, size_t row)
{
    for (int i = 0; values && i < count; i++)
        rows[row * (size_t)count + (size_t)i] = values[i];
}

// Until its last step a lane writes only to its stack and its own rows, so that neighbouring lanes
// do not pass cache lines back and forth.
static void run_lane(void *context, int index)
{
    const round_job *job = context;
    gait_lanes *lanes = job->lanes;
    gait_lane *lane = &lanes->items[index];
    gait_env *env = lane->env;
    gait_rng rng = lane->rng;
    double terms[GAIT_MAX_REWARD_TERMS] = {0};
    const size_t inputs = (size_t)env->spec.observations, outputs = (size_t)env->spec.actions;
    const size_t horizon = (size_t)lanes->batch.round.horizon, first = (size_t)index * horizon;

    memcpy(&lanes->observations[first * inputs], lane->observation, inputs * sizeof(float));
    for (size_t row = first; row < first + horizon; row++) {
        float *observation = &lanes->observations[row * inputs];
        float *action = &lanes->actions[row * outputs];
        float *next = &lanes->next_observations[row * inputs];
        job->type->act(job->learner, observation, GAIT_EXPLORE, &rng, action);
        if (!gait_action_is_sound(action, env->spec.actions)) {
            lane->met_nan = true;
            return;
        }
        keep_row(env->critic_view, env->spec.critic_readings, lanes->critic_views, row);
        lanes->outcomes[row] = env->type->step(env, action, &rng, next);
        keep_row(env->critic_view, env->spec.critic_readings, lanes->next_critic_views, row);
        keep_row(env->advice, env->spec.actions, lanes->advice, row);
        for (int i = 0; i < env->spec.term_count; i++)
            terms[i] += env->terms[i];
        float *following = row + 1 < first + horizon ? observation + inputs : lane->observation;
        if (lanes->outcomes[row].ending == GAIT_RUNNING)
            memcpy(following, next, inputs * sizeof(float));
        else
            env->type->reset(env, &rng, following);
    }
    lane->rng = rng;
    memcpy(lane->terms, terms, sizeof terms);
}

bool gait_lanes_run(gait_lanes *lanes, const gait_learner_type *type, const void *learner,
                    gait_pool *pool)
{
    gait_pool_run(pool, run_lane, &(round_job){lanes, type, learner}, lanes->count);
    for (int i = 0; i < lanes->count; i++)
        if (lanes->items[i].met_nan)
            return false;
    return true;
}

void gait_lanes_reset(gait_lanes *lanes)
{
    for (gait_lane *lane = lanes->items; lane < lanes->items + lanes->count; lane++)
        lane->env->type->reset(lane->env, &lane->rng, lane->observation);
}

void gait_lanes_persist(gait_lanes *lanes, gait_archive *archive)
{
    for (gait_lane *lane = lanes->items; lane < lanes->items + lanes->count; lane++) {
        GAIT_PERSIST(archive, "rng", lane->rng);
        GAIT_PERSIST_ARRAY(archive, "observation", lane->observation, lane->env->spec.observations);
        lane->env->type->persist(lane->env, archive);
    }
}
