// A test drive: one episode through the extremes of a controller's commands, and a stop.
#ifndef GAIT_TRAIN_EVALUATE_TOUR_H
#define GAIT_TRAIN_EVALUATE_TOUR_H

#include "train/evaluate/player.h"

enum {
    GAIT_MAX_STAGES = 6
};

typedef struct {
    const char *name;
    gait_twist asked, made; // made once it has settled; 0 after a fall
} gait_stage;

typedef struct {
    gait_episode episode; // its speed is that made at the top forward command
    gait_stage stages[GAIT_MAX_STAGES];
    int stage_count;
} gait_tour;

// Whether a robot's task is to follow commands.
bool gait_setup_is_steered(const gait_setup *setup);
// The stages that a controller has commands for, with nothing made yet.
gait_tour gait_plan_tour(gait_twist top);
// Starts from a reset, as gait_player_reset does.
gait_tour gait_drive_tour(gait_player *player, uint64_t seed, uint64_t episode);

// The largest gap between asked and made on any axis with a command, as a share of its top.
double gait_stage_miss(const gait_stage *stage, gait_twist top);
double gait_tour_miss(const gait_tour *tour, gait_twist top); // of its worst stage

#endif
