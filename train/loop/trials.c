#include "train/loop/trials.h"

#include "train/evaluate/tour.h"
#include "train/evaluate/verdict.h"

static const uint64_t FIRST_EPISODE = (uint64_t)1 << 32; // clear of those that `eval` runs

typedef struct {
    gait_trials *trials;
    int length;
    uint64_t first; // episode
    double misses[GAIT_WIDEST_WAVE];
} wave;

int gait_trial_length(const gait_trials *trials, int64_t wanted)
{
    if (gait_setup_is_steered(trials->setup))
        return trials->episode;
    return (int)gait_clamp((double)wanted, ceil(trials->episode / 6.0), trials->episode);
}

// A task that trains for wear is tried both ways, side by side.
static gait_wear wear_of(const gait_setup *setup, int index)
{
    const gait_wear own = setup->settings.world.wear;
    return own == GAIT_AS_WRITTEN && setup->settings.task.randomise && index % 2 ? GAIT_WORN : own;
}

static void run_trial(void *context, int index)
{
    wave *self = context;
    const gait_setup *setup = self->trials->setup;
    gait_player *player = self->trials->players[index];
    const uint64_t seed = (uint64_t)setup->settings.train.seed,
                   episode = self->first + (uint64_t)index;
    if (gait_setup_is_steered(setup)) {
        const gait_tour tour = gait_drive_tour(player, seed, episode);
        self->trials->results[index] = tour.episode;
        self->trials->results[index].weight = self->length;
        self->misses[index] = gait_tour_miss(&tour, setup->settings.task.wiring.top);
    } else {
        gait_player_reset(player, seed, episode);
        self->trials->results[index] = gait_player_run(player, self->length);
        self->misses[index] = NAN;
    }
}

static bool load_players(gait_trials *trials, const gait_policy *policy, int count,
                         gait_error *error)
{
    for (int i = 0; i < count; i++) {
        if (!trials->players[i]) {
            const gait_setup view = gait_setup_with_wear(trials->setup, wear_of(trials->setup, i));
            trials->players[i] = gait_player_create(&view, policy, error);
        }
        if (!trials->players[i] || !gait_player_load(trials->players[i], policy, error))
            return false;
    }
    return true;
}

static void add_trial(gait_evidence *evidence, const gait_episode *trial, double miss)
{
    evidence->least_reward =
        evidence->trials > 0 ? fmin(evidence->least_reward, trial->reward) : trial->reward;
    evidence->trials++;
    evidence->weight += trial->weight;
    evidence->speed += trial->weight * trial->speed;
    evidence->reward += trial->weight * trial->reward;
    evidence->miss += trial->weight * miss;
    evidence->falls += !gait_has_future(trial->ending) && trial->ending != GAIT_AT_GOAL;
}

bool gait_trials_run(gait_trials *trials, gait_policy *policy, gait_evidence *evidence, int count,
                     int length, gait_error *error)
{
    if (!load_players(trials, policy, count, error))
        return false;
    // Controllers differ by little, so all of them meet the same worn robots in the same order.
    const int64_t first =
        gait_setup_is_steered(trials->setup) ? (int64_t)evidence->trials : trials->count;
    wave job = {.trials = trials, .length = length, .first = FIRST_EPISODE + (uint64_t)first};
    gait_pool_run(trials->pool, run_trial, &job, count);
    trials->count += count;
    for (int i = 0; i < count; i++)
        if (!gait_env_check(trials->players[i]->env, error))
            return false;
    for (int i = 0; i < count; i++) {
        add_trial(evidence, &trials->results[i], job.misses[i]);
        trials->spent += trials->results[i].steps;
    }
    policy->score = (gait_policy_score){.reward = evidence->reward / evidence->weight,
                                        .miss = evidence->miss / evidence->weight,
                                        .fall_rate = evidence->falls / evidence->trials};
    policy->speed = evidence->speed / evidence->weight;
    return true;
}

void gait_trials_dismiss(gait_trials *trials, int kept)
{
    for (int i = kept; i < GAIT_WIDEST_WAVE; i++) {
        gait_player_destroy(trials->players[i]);
        trials->players[i] = NULL;
    }
}
