// Acts out a policy or a written gait for a display, one snapshot at a time and without end.
#ifndef GAIT_TRAIN_LIVE_REPLAY_H
#define GAIT_TRAIN_LIVE_REPLAY_H

#include "sim/task/walker.h"
#include "train/evaluate/player.h"
#include "train/live/snapshot.h"
#include "train/script/script.h"

typedef struct {
    const gait_setup *setup;
    gait_player *player;       // NULL for a written gait
    const gait_script *script; // NULL for a policy
    gait_world *world;         // NULL for a textbook problem
    gait_reel reel;
    uint64_t episodes;
    bool ended, steered;
} gait_replay;

// Both borrow the setup. The episodes are those of `gaitlab eval`.
gait_replay *gait_replay_policy(const gait_setup *setup, const gait_policy *policy,
                                gait_error *error);
// Borrows the script too. Without rows, the robot holds its standing pose.
gait_replay *gait_replay_script(const gait_setup *setup, const gait_script *script,
                                gait_error *error);
void gait_replay_destroy(gait_replay *replay); // accepts NULL

// Holds a command for a robot's policy. From now on, no episode ends for lack of time.
void gait_replay_steer(gait_replay *replay, gait_twist command);
// Makes the next snapshot the first of a new episode.
void gait_replay_restart(gait_replay *replay);
// As gait_reel_take, but there is always one.
void gait_replay_take(gait_replay *replay, gait_snapshot *snapshot);

#endif
