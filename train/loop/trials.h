// Tries policies during training, each time from a fresh start, and keeps count of the cost.
#ifndef GAIT_TRAIN_LOOP_TRIALS_H
#define GAIT_TRAIN_LOOP_TRIALS_H

#include "train/evaluate/player.h"

enum {
    GAIT_WIDEST_WAVE = 8 // trials at once
};

// What a policy's trials add up to. It has no padding, so it is saved whole.
typedef struct {
    double trials, weight;
    double speed, reward, miss; // each summed with the trials' weights
    double least_reward;        // of one trial
    double falls;
} gait_evidence;

// Zero it and set the first four fields to start.
typedef struct {
    const gait_setup *setup;
    gait_pool *pool; // may be NULL
    int episode;     // decisions in a whole trial
    int width;     // trials in the narrowest wave; it depends on the learner, never on the threads
    int64_t spent; // decisions
    int64_t count; // trials so far
    gait_player *players[GAIT_WIDEST_WAVE]; // made when first needed
    gait_episode results[GAIT_WIDEST_WAVE]; // of the last wave
} gait_trials;

// A trial of about `wanted` decisions. A controller's is always a whole tour.
int gait_trial_length(const gait_trials *trials, int64_t wanted);
// Runs `count` trials at once, adds them to the evidence, and updates the policy's figures from it.
bool gait_trials_run(gait_trials *trials, gait_policy *policy, gait_evidence *evidence, int count,
                     int length, gait_error *error);
// Frees the worlds of all but `kept` trials at once.
void gait_trials_dismiss(gait_trials *trials, int kept);

#endif
