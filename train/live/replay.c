#include "train/live/replay.h"

#include "base/memory.h"
#include "train/evaluate/standing.h"

#include <stdlib.h>

enum {
    SEED = 1
};

static const double MOVE_SECONDS = 0.15; // for which each move in a textbook problem is shown

static void keep_step(void *reel, const gait_world *world)
{
    gait_reel_add_world(reel, world, false);
}

static gait_replay *create(gait_replay parts)
{
    gait_replay *replay = gait_copy(&parts, 1, sizeof parts);
    replay->ended = true;
    if (replay->world) {
        replay->reel.link_count = replay->setup->robot->link_count;
        replay->reel.walker = replay->player ? replay->player->env->walker : NULL;
        gait_world_observe(replay->world, keep_step, &replay->reel);
    }
    return replay;
}

gait_replay *gait_replay_policy(const gait_setup *setup, const gait_policy *policy,
                                gait_error *error)
{
    gait_player *player = gait_player_create(setup, policy, error);
    if (!player)
        return NULL;
    gait_world *world = player->env->walker ? gait_walker_world(player->env->walker) : NULL;
    return create((gait_replay){.setup = setup, .player = player, .world = world});
}

gait_replay *gait_replay_script(const gait_setup *setup, const gait_script *script,
                                gait_error *error)
{
    gait_world *world = gait_script_world(script, setup->robot, &setup->settings.world, error);
    return world ? create((gait_replay){.setup = setup, .script = script, .world = world}) : NULL;
}

void gait_replay_destroy(gait_replay *replay)
{
    if (!replay)
        return;
    if (!replay->player)
        gait_world_destroy(replay->world);
    gait_player_destroy(replay->player);
    gait_reel_free(&replay->reel);
    free(replay);
}

void gait_replay_steer(gait_replay *replay, gait_twist command)
{
    gait_walker_steer(replay->player->env->walker, command);
    replay->steered = true;
}

void gait_replay_restart(gait_replay *replay)
{
    gait_reel_clear(&replay->reel);
    replay->ended = true;
}

static void open_episode(gait_replay *replay)
{
    if (replay->player)
        gait_player_reset(replay->player, SEED, replay->episodes++);
    else if (replay->script->rows)
        gait_world_reset(replay->world, replay->setup->robot->written, NULL);
    else
        gait_stand_up(replay->world);
    if (replay->world)
        gait_reel_add_world(&replay->reel, replay->world, true);
}

// False once the episode is over.
static bool go_on(gait_replay *replay)
{
    if (!replay->player)
        return replay->script->rows ? gait_script_step(replay->script, replay->world)
                                    : gait_world_step(replay->world);
    const gait_ending ending = gait_player_step(replay->player).ending;
    return ending == GAIT_RUNNING || (ending == GAIT_OUT_OF_TIME && replay->steered);
}

void gait_replay_take(gait_replay *replay, gait_snapshot *snapshot)
{
    while (!gait_reel_take(&replay->reel, snapshot)) {
        if (replay->ended)
            open_episode(replay);
        replay->ended = !replay->ended && !go_on(replay);
        if (!replay->world)
            gait_reel_add_state(&replay->reel, gait_problem_env_state(replay->player->env),
                                MOVE_SECONDS);
    }
}
