#include "train/evaluate/earnings.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const double LEAST_GAIN = 0.05; // share of the reward

gait_earnings gait_earnings_of(const gait_player *player, const gait_episode *episode)
{
    const gait_env_spec *spec = &player->env->walker->spec;
    gait_earnings earnings = {.reward = episode->reward,
                              .idle_reward = NAN,
                              .successes = episode->ending == GAIT_AT_GOAL,
                              .success_seconds = episode->steps * spec->period,
                              .term_count = spec->term_count};
    for (int i = 0; i < spec->term_count; i++) {
        gait_text_append(earnings.names[i], GAIT_TERM_NAME_SIZE, spec->term_names[i]);
        earnings.terms[i] = player->terms[i] / episode->steps;
    }
    return earnings;
}

static void idle(const void *spec, const float *observation, gait_manner manner, gait_rng *rng,
                 float *action)
{
    (void)observation, (void)manner, (void)rng;
    memset(action, 0, (size_t)((const gait_env_spec *)spec)->actions * sizeof *action);
}

void gait_earnings_compare(gait_earnings *earnings, const gait_player *player, uint64_t seed,
                           uint64_t episode)
{
    static const gait_learner_type idler = {.act = idle};
    gait_player stand_in = {
        .env = player->env->walker, .type = &idler, .learner = &player->env->walker->spec};
    const gait_env_spec *spec = &stand_in.env->spec;
    stand_in.observation = GAIT_NEW(float, spec->observations);
    stand_in.action = GAIT_NEW(float, spec->actions);
    gait_player_reset(&stand_in, seed, episode);
    const gait_episode idled = gait_player_run(&stand_in, spec->episode_steps);
    earnings->idle_reward = idled.reward;
    earnings->idle_successes = idled.ending == GAIT_AT_GOAL;
    free(stand_in.observation);
    free(stand_in.action);
}

void gait_earnings_add(gait_earnings *mean, const gait_earnings *one, int episodes)
{
    mean->reward += one->reward / episodes;
    mean->idle_reward += one->idle_reward / episodes;
    mean->idle_successes += one->idle_successes;
    if (one->successes)
        mean->success_seconds += (one->success_seconds - mean->success_seconds) / ++mean->successes;
    mean->term_count = one->term_count;
    memcpy(mean->names, one->names, sizeof mean->names);
    for (int i = 0; i < one->term_count; i++)
        mean->terms[i] += one->terms[i] / episodes;
}

bool gait_earnings_beat_idling(const gait_earnings *earnings)
{
    const double size = fmax(fabs(earnings->reward), fabs(earnings->idle_reward));
    return earnings->reward - earnings->idle_reward > LEAST_GAIN * size;
}
