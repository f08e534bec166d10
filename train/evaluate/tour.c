#include "train/evaluate/tour.h"

#include "base/memory.h"
#include "sim/task/walker.h"

static const double SETTLING_SHARE = 0.35; // of a stage; a stop from top speed takes twice that

// Shares of the top commands.
static const gait_stage STAGES[GAIT_MAX_STAGES] = {
    {"forward", .asked = {{1, 0, 0}}},
    {"stop", .asked = {{0, 0, 0}}},
    {"backward", .asked = {{-GAIT_REVERSE_SHARE, 0, 0}}},
    {"turn", .asked = {{0, 1, 0}}},
    {"curve", .asked = {{0.5, -0.75, 0}}},
    {"sideways", .asked = {{0, 0, 1}}},
};

bool gait_setup_is_steered(const gait_setup *setup)
{
    return setup->wiring && setup->wiring->control.commands > 0 &&
           gait_task_goal(&setup->settings.task)->follows;
}

gait_tour gait_plan_tour(gait_twist top)
{
    gait_tour tour = {0};
    for (const gait_stage *stage = STAGES; stage < STAGES + GAIT_COUNT(STAGES); stage++) {
        bool possible = true;
        for (int axis = 0; axis < GAIT_TWIST_AXES; axis++)
            possible = possible && (stage->asked.axes[axis] == 0 || top.axes[axis] > 0);
        if (possible)
            tour.stages[tour.stage_count++] =
                (gait_stage){stage->name, .asked = gait_twist_of_top(stage->asked, top)};
    }
    return tour;
}

// It is measured over whole strides, so that the trunk's sway cancels.
static void drive_stage(gait_player *player, gait_stage *stage, int steps, gait_episode *episode)
{
    const gait_totals *totals = &gait_walker_meter(player->env->walker)->episode.totals;
    const int ticks = gait_walker_wiring(player->env->walker)->control.ticks;
    const double *asked = stage->asked.axes;
    const bool stops = asked[GAIT_SPEED] == 0 && asked[GAIT_TURN] == 0 && asked[GAIT_SIDE] == 0;
    const int settled = (int)ceil((1 - SETTLING_SHARE * (stops ? 2 : 1)) * steps);
    const int measured = settled < ticks ? settled : settled / ticks * ticks;
    gait_walker_steer(player->env->walker, stage->asked);
    gait_twist before = {0};
    for (int left = steps; left > 0 && gait_has_future(episode->ending); left--) {
        if (left == measured)
            before = totals->travel;
        const gait_outcome outcome = gait_player_step(player);
        episode->steps++;
        episode->reward += outcome.reward;
        episode->ending = outcome.ending == GAIT_OUT_OF_TIME ? GAIT_RUNNING : outcome.ending;
    }
    for (int axis = 0; episode->ending == GAIT_RUNNING && axis < GAIT_TWIST_AXES; axis++)
        stage->made.axes[axis] =
            (totals->travel.axes[axis] - before.axes[axis]) / (measured * player->env->spec.period);
}

gait_tour gait_drive_tour(gait_player *player, uint64_t seed, uint64_t episode)
{
    gait_tour tour = gait_plan_tour(gait_walker_top_command(player->env->walker));
    const int steps =
        (int)fmax(floor((double)player->env->spec.episode_steps / tour.stage_count), 1);
    gait_walker_steer(player->env->walker, tour.stages[0].asked);
    gait_player_reset(player, seed, episode);
    for (int i = 0; i < tour.stage_count; i++)
        drive_stage(player, &tour.stages[i], steps, &tour.episode);
    gait_walker_release(player->env->walker);
    tour.episode.speed = tour.stages[0].made.axes[GAIT_SPEED];
    tour.episode.reward = gait_mean_reward(tour.episode.reward, tour.episode.steps,
                                           steps * tour.stage_count, tour.episode.ending);
    return tour;
}

double gait_stage_miss(const gait_stage *stage, gait_twist top)
{
    double worst = 0;
    for (int axis = 0; axis < GAIT_TWIST_AXES; axis++)
        if (top.axes[axis] > 0)
            worst = fmax(worst,
                         fabs(stage->made.axes[axis] - stage->asked.axes[axis]) / top.axes[axis]);
    return worst;
}

double gait_tour_miss(const gait_tour *tour, gait_twist top)
{
    double worst = 0;
    for (int i = 0; i < tour->stage_count; i++)
        worst = fmax(worst, gait_stage_miss(&tour->stages[i], top));
    return worst;
}
