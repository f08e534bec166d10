#include "train/evaluate/assess.h"

#include "base/memory.h"
#include "sim/task/timing.h"
#include "sim/task/walker.h"
#include "train/evaluate/player.h"

#include <stdlib.h>

// Speeds are measured in sqrt(g leg) and times in sqrt(leg / g), so that these suit every size.
static const double FALLING_SHARE = 0.25; // of the episodes
static const double STILL_SPEED = 0.015;
static const double LEAST_STRAIGHTNESS = 0.7; // an arc of 160 degrees
static const double SHAKING_REVERSALS = 3.5;
static const double SKATING_SLIP = 0.8;
static const double STEP_TOLERANCE = 0.2; // share of the speed

typedef struct {
    gait_episode episode;
    gait_walker_totals totals;
    double timestep;
    gait_error error;
} episode_result;

typedef struct {
    const gait_setup *setup;
    const gait_policy *policy;
    const gait_assess_def *def;
    episode_result *results;
} episode_job;

static void run_episode(void *context, int index)
{
    const episode_job *job = context;
    episode_result *result = &job->results[index];
    gait_player *player = gait_player_create(job->setup, job->policy, &result->error);
    if (!player)
        return;
    gait_player_reset(player, job->def->seed, (uint64_t)index);
    gait_world *world = player->walker ? gait_walker_world(player->walker) : NULL;
    if (world && index == 0 && job->def->observer) {
        job->def->observer(job->def->context, world);
        gait_world_observe(world, job->def->observer, job->def->context);
    }
    result->episode = gait_player_run(player, player->env->spec.episode_steps);
    if (world) {
        result->totals = gait_walker_totals_now(player->walker);
        result->timestep = gait_world_timestep(world);
    }
    gait_player_destroy(player);
}

static double ratio(double amount, double divisor)
{
    return divisor > 0 ? amount / divisor : NAN;
}

static void add_totals(gait_walker_totals *sum, const gait_walker_totals *totals)
{
    sum->seconds += totals->seconds;
    sum->path += totals->path;
    sum->displacement += totals->displacement;
    sum->turn += fabs(totals->turn);
    sum->energy += totals->energy;
    sum->slip += totals->slip;
    sum->reversals += totals->reversals;
    sum->speed_error += totals->speed_error;
    sum->turn_error += totals->turn_error;
}

gait_verdict gait_judge(const gait_assessment *seen, const gait_robot *robot, gait_goal goal)
{
    const double unit_time = gait_time_scale(robot);
    const double unit_speed = robot->leg_length / unit_time;
    const bool goes_straight = goal < GAIT_GOAL_TURN_LEFT;
    if (seen->falls + seen->divergences > FALLING_SHARE * seen->episodes)
        return GAIT_VERDICT_FALLS;
    const bool moves = fmax(seen->speed, seen->ground_speed) >= STILL_SPEED * unit_speed;
    if (moves && goes_straight && seen->straightness < LEAST_STRAIGHTNESS)
        return GAIT_VERDICT_CIRCLES;
    if (seen->reversals * unit_time > SHAKING_REVERSALS)
        return GAIT_VERDICT_SHAKES;
    if (!moves)
        return GAIT_VERDICT_STANDS_STILL;
    if (goes_straight && seen->speed < seen->ground_speed / 2)
        return GAIT_VERDICT_STRAYS;
    // A robot that lies on its trunk has to drag it.
    if (goes_straight && robot->trunk_stands_clear && seen->slip > SKATING_SLIP)
        return GAIT_VERDICT_SKATES;
    return GAIT_VERDICT_WALKS;
}

static gait_assessment summarise(const gait_setup *setup, const episode_result *results, int count)
{
    gait_assessment seen = {.episodes = count, .slowest = INFINITY, .fastest = -INFINITY};
    gait_walker_totals sum = {0};
    double weighted = 0, weights = 0;
    for (const episode_result *result = results; result < results + count; result++) {
        const gait_episode *episode = &result->episode;
        const int weight = setup->problem ? episode->steps : 1;
        weighted += weight * episode->speed;
        weights += weight;
        seen.falls += episode->ending == GAIT_FALLEN;
        seen.divergences += episode->ending == GAIT_DIVERGED;
        seen.slowest = fmin(seen.slowest, episode->speed);
        seen.fastest = fmax(seen.fastest, episode->speed);
        add_totals(&sum, &result->totals);
    }
    seen.speed = ratio(weighted, weights);
    if (!setup->robot)
        return seen;
    const double weight = setup->robot->mass * gait_length(setup->robot->gravity);
    seen.ground_speed = ratio(sum.path, sum.seconds);
    seen.straightness = ratio(sum.displacement, sum.path);
    seen.turn_rate = ratio(sum.turn, sum.seconds);
    seen.cost_of_transport = ratio(sum.energy, weight * sum.path);
    seen.slip = ratio(sum.slip, sum.path);
    seen.reversals = ratio(sum.reversals, sum.seconds);
    seen.speed_error = ratio(sum.speed_error, sum.seconds);
    seen.turn_error = ratio(sum.turn_error, sum.seconds);
    seen.timestep = results[0].timestep;
    seen.verdict = gait_judge(&seen, setup->robot, setup->settings.task.goal);
    return seen;
}

bool gait_assess(const gait_setup *setup, const gait_policy *policy, const gait_assess_def *def,
                 gait_assessment *assessment, gait_error *error)
{
    episode_result *results = GAIT_NEW(episode_result, def->episodes);
    gait_pool_run(def->pool, run_episode, &(episode_job){setup, policy, def, results},
                  def->episodes);
    // Every episode has the same setup, so all of them fail or none.
    const bool ran = results[0].error.status == GAIT_OK;
    if (ran)
        *assessment = summarise(setup, results, def->episodes);
    else
        *error = results[0].error;
    free(results);
    return ran;
}

static const struct {
    const char *name, *advice;
} verdicts[] = {
    [GAIT_VERDICT_WALKS] = {"walks", ""},
    [GAIT_VERDICT_STANDS_STILL] = {"stands still",
                                   "Train longer or with another --seed, and see in `gaitlab "
                                   "check` whether its motors can carry it."},
    [GAIT_VERDICT_CIRCLES] = {"circles", "Train longer or with another --seed, or with --learner "
                                         "ppo, which senses its own turning."},
    [GAIT_VERDICT_FALLS] = {"falls", "Train longer, with --learner ppo if it has to balance, and "
                                     "see in `gaitlab check` whether it stands."},
    [GAIT_VERDICT_SHAKES] = {"shakes", "Train with a longer --period, or with a real --servo or "
                                       "--delay, so that buzzing does not pay."},
    [GAIT_VERDICT_SKATES] = {"skates", "Train with more --friction, or a range such as --friction "
                                       "0.6..1.2, so that sliding does not pay."},
    [GAIT_VERDICT_STRAYS] = {"goes the wrong way", "Train longer, or on this body and goal with "
                                                   "`gaitlab train --from`."},
};

const char *gait_verdict_name(gait_verdict verdict)
{
    return verdicts[verdict].name;
}

const char *gait_verdict_advice(gait_verdict verdict)
{
    return verdicts[verdict].advice;
}

bool gait_depends_on_step(const gait_assessment *seen, const gait_assessment *fine)
{
    if (seen->verdict == GAIT_VERDICT_STANDS_STILL && fine->verdict == GAIT_VERDICT_STANDS_STILL)
        return false;
    return fabs(fine->speed - seen->speed) > STEP_TOLERANCE * fabs(seen->speed);
}
