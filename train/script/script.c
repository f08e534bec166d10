#include "train/script/script.h"

#include "base/memory.h"
#include "sim/task/trunk.h"

#include <stdlib.h>

static const double TICK = 1e-9;        // s to which the lengths of rows are compared
static const double FINEST_BEAT = 1e-3; // s; rows with less in common switch at the nearest step
static const double ROUND_BEAT = 0.02;  // s; puts a trace's rows on round times
static const double MARK_SECONDS = 2;   // longer than a stride, so that swaying is not travel

double *gait_script_add_row(gait_script *script, const gait_robot *robot, double seconds)
{
    const size_t row = (size_t)script->rows++, width = (size_t)robot->actuator_count;
    script->seconds = gait_grow(script->seconds, row, sizeof(double));
    script->ends = gait_grow(script->ends, row, sizeof(double));
    script->controls = gait_grow(script->controls, row, (width ? width : 1) * sizeof(double));
    script->seconds[row] = seconds;
    script->ends[row] = seconds + (row > 0 ? script->ends[row - 1] : 0);
    return &script->controls[row * width];
}

void gait_script_free(gait_script *script)
{
    free(script->seconds);
    free(script->controls);
    free(script->ends);
    *script = (gait_script){0};
}

// The longest time that divides every row, by Euclid's algorithm.
static double common_beat(const gait_script *script)
{
    int64_t beat = 0;
    for (int row = 0; row < script->rows; row++) {
        for (int64_t ticks = llround(script->seconds[row] / TICK); ticks > 0;) {
            const int64_t remainder = beat % ticks;
            beat = ticks;
            ticks = remainder;
        }
    }
    return (double)beat * TICK;
}

gait_world *gait_script_world(const gait_script *script, const gait_robot *robot,
                              const gait_world_def *def, gait_error *error)
{
    double beat = isnan(def->timestep) ? ROUND_BEAT : 0;
    if (script->period > 0)
        beat = script->period;
    else if (script->rows > 1)
        beat = common_beat(script) >= FINEST_BEAT ? common_beat(script) : 0;
    return gait_world_create(robot, def, beat, error);
}

static int row_at(const gait_script *script, double time)
{
    if (script->period > 0)
        time = floor(time / script->period) * script->period + TICK;
    time = fmod(time, script->ends[script->rows - 1]);
    int low = 0, high = script->rows - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (time < script->ends[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool gait_script_step(const gait_script *script, gait_world *world)
{
    if (script->rows == 0)
        return gait_world_step(world);
    // A step belongs to the row in force at its middle.
    const double time = gait_world_now(world)->time, half = gait_world_timestep(world) / 2;
    const int row = row_at(script, time + half), count = gait_world_robot(world)->actuator_count;
    if (time < half || row != row_at(script, time - half))
        for (int i = 0; i < count; i++)
            gait_world_control(world, i, script->controls[row * count + i]);
    return gait_world_step(world);
}

static gait_vec3 level_move(const gait_trunk *from, const gait_trunk *to)
{
    return gait_across(gait_sub(to->position, from->position), GAIT_Z_AXIS);
}

bool gait_script_play(const gait_script *script, gait_world *world, double seconds,
                      gait_travel *travel, gait_error *error)
{
    const double timestep = gait_world_timestep(world);
    const int64_t steps = (int64_t)ceil(seconds / timestep - 1e-6);
    const int64_t steps_per_mark = (int64_t)ceil(MARK_SECONDS / timestep - 1e-6);
    const gait_trunk start = gait_trunk_now(world);
    gait_trunk mark = start, trunk = start;
    gait_vec3 facing = {0}; // summed since the mark
    *travel = (gait_travel){.seconds = (double)steps * timestep};
    for (int64_t step = 1; step <= steps; step++) {
        if (!gait_script_step(script, world))
            return gait_fail(error,
                             "the simulation diverged at %.3f s; try a shorter --timestep, and see "
                             "what `gaitlab check` says about the robot",
                             gait_world_now(world)->time);
        const double heading = trunk.heading;
        trunk = gait_trunk_now(world);
        travel->turn += remainder(trunk.heading - heading, 2 * GAIT_PI);
        facing = gait_add(facing, (gait_vec3){cos(trunk.heading), sin(trunk.heading), 0});
        if (step % steps_per_mark != 0 && step != steps)
            continue;
        const gait_vec3 move = level_move(&mark, &trunk);
        travel->speed += gait_dot(move, gait_normalize(facing)) / travel->seconds;
        travel->ground_speed += gait_length(move) / travel->seconds;
        mark = trunk;
        facing = (gait_vec3){0};
    }
    travel->displacement = gait_length(level_move(&start, &trunk));
    return true;
}

bool gait_script_try(const gait_script *script, const gait_robot *robot, const gait_world_def *def,
                     double seconds, gait_travel *travel, gait_error *error)
{
    gait_world *world = gait_script_world(script, robot, def, error);
    const bool played = world && gait_script_play(script, world, seconds, travel, error);
    gait_world_destroy(world);
    return played;
}
