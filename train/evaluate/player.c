#include "train/evaluate/player.h"

#include "base/memory.h"
#include "sim/task/walker.h"

#include <stdlib.h>
#include <string.h>

static const uint64_t FIRST_STREAM = (uint64_t)2 << 32; // clear of the learner's and the lanes'

bool gait_action_is_sound(const float *action, int count)
{
    for (int i = 0; i < count; i++)
        if (!isfinite(action[i]))
            return false;
    return true;
}

bool gait_policy_load(const gait_policy *policy, const gait_learner_type *type, void *learner,
                      const gait_env_spec *spec, gait_error *error)
{
    if (policy->observations != spec->observations || policy->actions != spec->actions)
        return gait_reject(error,
                           "the policy turns %d inputs into %d outputs, but here there are %d and "
                           "%d; use a robot with as many actuators, and the same sensors",
                           policy->observations, policy->actions, spec->observations,
                           spec->actions);
    gait_archive reader = gait_archive_reader(&policy->archive);
    type->persist_policy(learner, &reader);
    if (reader.broken || reader.cursor != reader.size)
        return gait_reject(error,
                           "the policy does not fit %s as it is set up here; keep its sizes "
                           "and the other flags that shape what it saves (see the run's run.json)",
                           type->name);
    return true;
}

static bool apply_changes(const gait_player *player, const gait_changes *changes, gait_error *error)
{
    for (int i = 0; player->env->walker && i < changes->count; i++) {
        gait_world *world = gait_walker_world(player->env->walker);
        if (!gait_change_fits(&changes->items[i], gait_world_robot(world)))
            return gait_reject(error, "the policy records a change that this robot cannot have");
        gait_world_change(world, &changes->items[i]);
    }
    return true;
}

gait_player *gait_player_create(const gait_setup *setup, const gait_policy *policy,
                                gait_error *error)
{
    gait_env *env = gait_setup_env(setup, error);
    if (!env)
        return NULL;
    const gait_settings *settings = &setup->settings;
    gait_player *player = GAIT_NEW(gait_player, 1);
    *player = (gait_player){
        .env = env,
        .type = settings->learner,
        .learner = settings->learner->create(settings->learner_def, &env->spec, 0, error),
        .observation = GAIT_NEW(float, env->spec.observations),
        .action = GAIT_NEW(float, env->spec.actions),
    };
    if (player->learner && gait_player_load(player, policy, error) &&
        apply_changes(player, &policy->changes, error))
        return player;
    gait_player_destroy(player);
    return NULL;
}

void gait_player_destroy(gait_player *player)
{
    if (!player)
        return;
    if (player->learner)
        player->type->destroy(player->learner);
    player->env->type->destroy(player->env);
    free(player->observation);
    free(player->action);
    free(player);
}

bool gait_player_load(gait_player *player, const gait_policy *policy, gait_error *error)
{
    return gait_policy_load(policy, player->type, player->learner, &player->env->spec, error);
}

void gait_player_reset(gait_player *player, uint64_t seed, uint64_t episode)
{
    player->rng = gait_rng_seeded(seed, FIRST_STREAM + episode);
    memset(player->terms, 0, sizeof player->terms);
    player->env->type->reset(player->env, &player->rng, player->observation);
}

gait_outcome gait_player_step(gait_player *player)
{
    gait_env *env = player->env;
    player->type->act(player->learner, player->observation, GAIT_PERFORM, &player->rng,
                      player->action);
    if (!gait_action_is_sound(player->action, env->spec.actions))
        return (gait_outcome){.ending = GAIT_DIVERGED};
    gait_outcome outcome = env->type->step(env, player->action, &player->rng, player->observation);
    for (int i = 0; env->walker && i < env->walker->spec.term_count; i++)
        player->terms[i] += env->walker->terms[i];
    if (env->walker && env->walker != env) { // a table is taught by events, but judged by the task
        outcome.reward = 0;
        for (int i = 0; i < env->walker->spec.term_count; i++)
            outcome.reward += env->walker->terms[i];
    }
    return outcome;
}

// A running total, and its least-squares slope. That is a mean of the gains with parabolic weights,
// which the phase of the stride at either end hardly moves.
typedef struct {
    double total, weighted, weights;
} trend;

static void add_gain(trend *line, double gain, double weight)
{
    line->total += gain;
    line->weighted += weight * gain;
    line->weights += weight;
}

static double forecast(const trend *line, int further_steps)
{
    return line->total + (further_steps > 0 ? line->weighted / line->weights * further_steps : 0);
}

double gait_mean_reward(double total, int steps, int length, gait_ending ending)
{
    return (total < 0) != (ending == GAIT_AT_GOAL) ? total / steps : total / length;
}

gait_episode gait_player_run(gait_player *player, int steps)
{
    const int warm_up = steps / 4; // while it gets under way
    trend progress = {0}, reward = {0};
    gait_episode episode = {0};
    while (episode.steps < steps && episode.ending == GAIT_RUNNING) {
        const gait_outcome outcome = gait_player_step(player);
        episode.steps++;
        // An evaluation has its own length, whatever the task's episodes have.
        episode.ending = outcome.ending == GAIT_OUT_OF_TIME ? GAIT_RUNNING : outcome.ending;
        const double weight = fmax(episode.steps - warm_up, 0) * (steps + 1 - episode.steps);
        add_gain(&progress, outcome.progress, weight);
        add_gain(&reward, outcome.reward, weight);
    }
    const gait_env_spec *spec = &player->env->spec;
    const bool timed = spec->period > 0; // a problem's episodes end when they will
    const int remaining = timed && episode.ending == GAIT_RUNNING ? spec->episode_steps - steps : 0;
    const int length = timed ? spec->episode_steps : episode.steps;
    episode.weight = timed ? steps : episode.steps;
    episode.reward = gait_mean_reward(forecast(&reward, remaining), episode.steps + remaining,
                                      length, episode.ending);
    episode.speed = forecast(&progress, remaining) / length * gait_decisions_per_unit_time(spec);
    return episode;
}
