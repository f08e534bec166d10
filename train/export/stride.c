#include "train/export/stride.h"

#include "base/memory.h"
#include "sim/task/walker.h"
#include "sim/wiring/binding.h"

#include <stdlib.h>
#include <string.h>

enum {
    ATTEMPTS = 5,  // episodes in which the policy may show that it can stay up
    CANDIDATES = 6 // lengths of cycle that are played
};

// The commands of an episode after its first quarter, when the gait has settled.
typedef struct {
    float *commands;
    int steps, actions;
} recording;

static bool record(gait_player *player, recording *take, gait_error *error)
{
    const int episode = player->env->spec.episode_steps;
    const int settling = episode / 4;
    take->steps = episode - settling;
    gait_env *walker = player->env->walker;
    take->actions = gait_walker_wiring(walker)->control.outputs;
    take->commands = GAIT_NEW(float, take->steps * take->actions);
    gait_walker_steer(walker,
                      gait_twist_of_top((gait_twist){{1}}, gait_walker_top_command(walker)));
    for (uint64_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        gait_player_reset(player, 1, attempt);
        gait_ending ending = GAIT_RUNNING;
        for (int step = 0; step < episode && gait_has_future(ending); step++) {
            const int row = step > settling ? step - settling : 0;
            ending = gait_player_step(player).ending;
            memcpy(take->commands + row * take->actions, gait_walker_outputs(walker),
                   (size_t)take->actions * sizeof *take->commands);
        }
        if (gait_has_future(ending))
            return true;
    }
    return gait_reject(error,
                       "the policy fell in each of %d episodes, so it has no cycle; train "
                       "it for longer",
                       ATTEMPTS);
}

// How far the commands at a step are from those `length` steps later.
static double mismatch(const recording *take, int step, int length)
{
    const float *commands = take->commands + step * take->actions;
    return gait_squared_distance(commands, commands + length * take->actions, take->actions);
}

static int best_seam(const recording *take, int length)
{
    int best = 0;
    for (int step = 1; step + length < take->steps; step++)
        if (mismatch(take, step, length) <= mismatch(take, best, length))
            best = step;
    return best;
}

// Fills in the first lengths at which the mean mismatch dips below half of its mean so far, and
// returns how many. Motion that never repeats so well gets its nearest miss.
static int find_lengths(const recording *take, int lengths[CANDIDATES])
{
    const int longest = take->steps / 3;
    double *misfits = GAIT_NEW(double, longest + 2);
    double sum = 0;
    for (int length = 1; length <= longest + 1; length++) {
        for (int step = 0; step + length < take->steps; step++)
            misfits[length] += mismatch(take, step, length) / (take->steps - length);
        sum += misfits[length];
        misfits[length] = sum > 0 ? misfits[length] * length / sum : 1;
    }
    int count = 0;
    int nearest = 1;
    for (int length = 2; length <= longest && count < CANDIDATES; length++) {
        if (misfits[length] < fmin(0.5, fmin(misfits[length - 1], misfits[length + 1])))
            lengths[count++] = length;
        if (misfits[length] < misfits[nearest])
            nearest = length;
    }
    if (count == 0)
        lengths[count++] = nearest;
    free(misfits);
    return count;
}

static gait_script cut(const gait_player *player, const gait_robot *robot, const recording *take,
                       int length)
{
    const gait_wiring *wiring = gait_walker_wiring(player->env->walker);
    const float *commands = take->commands + best_seam(take, length) * take->actions;
    gait_script script = {0};
    for (int row = 0; row < length; row++) {
        double *controls = gait_script_add_row(&script, robot, player->env->spec.period);
        for (int o = 0; o < take->actions; o++) {
            const int actuator = gait_find_actuator(robot, wiring->outputs[o].name);
            controls[actuator] =
                *commands++ *
                (wiring->gives_angles ? gait_control_per_aim(&robot->actuators[actuator]) : 1);
        }
    }
    return script;
}

static bool can_be_written(const gait_player *player, const gait_robot *robot, gait_error *error)
{
    for (int o = 0; o < robot->actuator_count; o++)
        if (gait_walker_wiring(player->env->walker)->gives_angles &&
            robot->actuators[o].type == GAIT_ACTUATOR_MOTOR)
            return gait_reject(error,
                               "the policy gives angles, but a gait file would give torques to the "
                               "motor '%s'; train with --servo, or export with --c",
                               robot->actuators[o].name);
    return true;
}

static double reach(const gait_setup *setup, const gait_travel *travel)
{
    const bool turns = gait_task_goal(&setup->settings.task)->way.axes[GAIT_TURN] != 0;
    return turns ? fabs(travel->turn) : travel->displacement;
}

bool gait_stride_extract(gait_player *player, const gait_setup *setup, gait_script *script,
                         gait_travel *travel, gait_error *error)
{
    const double worth_more_rows = 1.1;
    recording take = {0};
    int lengths[CANDIDATES];
    bool going = can_be_written(player, setup->robot, error) && record(player, &take, error);
    const int count = going ? find_lengths(&take, lengths) : 0;
    *script = (gait_script){0};
    for (int i = 0; going && i < count; i++) {
        gait_script candidate = cut(player, setup->robot, &take, lengths[i]);
        gait_travel tried;
        going = gait_script_try(&candidate, setup->robot, &setup->settings.world,
                                GAIT_EPISODE_SECONDS, &tried, error);
        if (going && (i == 0 || reach(setup, &tried) > worth_more_rows * reach(setup, travel))) {
            gait_script_free(script);
            *script = candidate;
            *travel = tried;
        } else {
            gait_script_free(&candidate);
        }
    }
    free(take.commands);
    if (!going)
        gait_script_free(script);
    return going;
}
