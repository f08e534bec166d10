// Runs a policy without exploration or learning, in an environment of its own.
#ifndef GAIT_TRAIN_EVALUATE_PLAYER_H
#define GAIT_TRAIN_EVALUATE_PLAYER_H

#include "train/run/policy.h"
#include "train/setup/setup.h"

// Whether a learner's action holds only finite numbers.
bool gait_action_is_sound(const float *action, int count);
// Loads a policy into a learner that was made for `spec`, or says why it does not fit.
bool gait_policy_load(const gait_policy *policy, const gait_learner_type *type, void *learner,
                      const gait_env_spec *spec, gait_error *error);

// Serves one thread at a time. To see every physics step, observe the walker's world.
typedef struct {
    gait_env *env;
    const gait_learner_type *type;
    void *learner;
    gait_rng rng;
    float *observation;                  // what the next step will act on
    float *action;                       // of the last step
    double terms[GAIT_MAX_REWARD_TERMS]; // of a robot's reward, summed since the reset
} gait_player;

// Borrows the setup's robot and wiring, and applies the policy's changes to the world. Refuses a
// policy that does not fit the setup's sensors and actuators. Reset it before the first step.
gait_player *gait_player_create(const gait_setup *setup, const gait_policy *policy,
                                gait_error *error);
void gait_player_destroy(gait_player *player); // accepts NULL
// Swaps in another policy, even in mid-stride. The world is left alone.
bool gait_player_load(gait_player *player, const gait_policy *policy, gait_error *error);

// Starts episode number `episode` of a seed, as `gaitlab eval --seed` does.
void gait_player_reset(gait_player *player, uint64_t seed, uint64_t episode);
// One decision; reset after any ending. An action that is not a number ends as GAIT_DIVERGED.
gait_outcome gait_player_step(gait_player *player);

typedef struct {
    int steps;
    gait_ending ending; // GAIT_RUNNING if it lasted
    double speed;       // as a gait_policy's; after part of an episode, a forecast for the whole
    double reward;      // per decision of a whole episode, likewise
    int weight;         // in a mean over episodes: a fall does not make a robot's count for less
} gait_episode;

// Reward per decision of an episode of `length`, which ended after `steps`. The rest earns nothing,
// or goes on losing, so that a fall never scores better than carrying on. After a success it goes
// on gaining, or loses nothing.
double gait_mean_reward(double total, int steps, int length, gait_ending ending);

// Goes on from a reset for at most `steps` decisions: env->spec.episode_steps for a whole episode.
gait_episode gait_player_run(gait_player *player, int steps);

#endif
