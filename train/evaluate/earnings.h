// What a policy earns under a reward that the user wrote, of which speed and gait say nothing.
#ifndef GAIT_TRAIN_EVALUATE_EARNINGS_H
#define GAIT_TRAIN_EVALUATE_EARNINGS_H

#include "train/evaluate/player.h"
#include "train/run/history.h"

// Means over episodes. A zeroed one is empty.
typedef struct {
    double reward;      // per decision, as a gait_episode's
    double idle_reward; // the same from the same starts with every action at 0; NAN if not tried
    int successes, idle_successes;
    double success_seconds; // that a success took
    int term_count;
    char names[GAIT_MAX_REWARD_TERMS][GAIT_TERM_NAME_SIZE];
    double terms[GAIT_MAX_REWARD_TERMS]; // per decision made
} gait_earnings;

// Of the episode that a robot's player has just run.
gait_earnings gait_earnings_of(const gait_player *player, const gait_episode *episode);
// Runs the same episode again with every action at 0.
void gait_earnings_compare(gait_earnings *earnings, const gait_player *player, uint64_t seed,
                           uint64_t episode);
// Adds one of `episodes` episodes to their mean.
void gait_earnings_add(gait_earnings *mean, const gait_earnings *one, int episodes);
bool gait_earnings_beat_idling(const gait_earnings *earnings);

#endif
