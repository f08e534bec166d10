#include "train/cycle.h"

#include "base/memory.h"
#include "sim/trunk.h"

#include <stdlib.h>

static const double TICK = 1e-9;        // s to which the lengths of rows are compared
static const double FINEST_BEAT = 1e-3; // s; rows with less in common switch at the nearest step
static const double ROUND_BEAT = 0.02;  // s; puts a trace's rows on round times
static const double MARK_SECONDS = 2;   // longer than a stride, so that swaying is not travel

double *gait_cycle_add_row(gait_cycle *cycle, const gait_robot *robot, double seconds)
{
    const size_t row = (size_t)cycle->rows++, width = (size_t)robot->actuator_count;
    cycle->seconds = gait_grow(cycle->seconds, row, sizeof(double));
    cycle->ends = gait_grow(cycle->ends, row, sizeof(double));
    cycle->controls = gait_grow(cycle->controls, row, (width ? width : 1) * sizeof(double));
    cycle->seconds[row] = seconds;
    cycle->ends[row] = seconds + (row > 0 ? cycle->ends[row - 1] : 0);
    return &cycle->controls[row * width];
}

void gait_cycle_free(gait_cycle *cycle)
{
    free(cycle->seconds);
    free(cycle->controls);
    free(cycle->ends);
    *cycle = (gait_cycle){0};
}

// The longest time that divides every row, by Euclid's algorithm.
static double common_beat(const gait_cycle *cycle)
{
    int64_t beat = 0;
    for (int row = 0; row < cycle->rows; row++) {
        for (int64_t ticks = llround(cycle->seconds[row] / TICK); ticks > 0;) {
            const int64_t remainder = beat % ticks;
            beat = ticks;
            ticks = remainder;
        }
    }
    return (double)beat * TICK;
}

gait_world *gait_cycle_world(const gait_cycle *cycle, const gait_robot *robot,
                             const gait_world_def *def, gait_error *error)
{
    double beat = isnan(def->timestep) ? ROUND_BEAT : 0;
    if (cycle->period > 0)
        beat = cycle->period;
    else if (cycle->rows > 1)
        beat = common_beat(cycle) >= FINEST_BEAT ? common_beat(cycle) : 0;
    return gait_world_create(robot, def, beat, error);
}

static int row_at(const gait_cycle *cycle, double time)
{
    if (cycle->period > 0)
        time = floor(time / cycle->period) * cycle->period + TICK;
    time = fmod(time, cycle->ends[cycle->rows - 1]);
    int low = 0, high = cycle->rows - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (time < cycle->ends[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool gait_cycle_step(const gait_cycle *cycle, gait_world *world)
{
    if (cycle->rows == 0)
        return gait_world_step(world);
    // A step belongs to the row in force at its middle.
    const double time = gait_world_now(world)->time, half = gait_world_timestep(world) / 2;
    const int row = row_at(cycle, time + half), count = gait_world_robot(world)->actuator_count;
    if (time < half || row != row_at(cycle, time - half))
        for (int i = 0; i < count; i++)
            gait_world_control(world, i, cycle->controls[row * count + i]);
    return gait_world_step(world);
}

static gait_vec3 level_move(const gait_trunk *from, const gait_trunk *to)
{
    return gait_across(gait_sub(to->position, from->position), GAIT_Z_AXIS);
}

bool gait_cycle_play(const gait_cycle *cycle, gait_world *world, double seconds,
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
        if (!gait_cycle_step(cycle, world))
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

bool gait_cycle_try(const gait_cycle *cycle, const gait_robot *robot, const gait_world_def *def,
                    double seconds, gait_travel *travel, gait_error *error)
{
    gait_world *world = gait_cycle_world(cycle, robot, def, error);
    const bool played = world && gait_cycle_play(cycle, world, seconds, travel, error);
    gait_world_destroy(world);
    return played;
}
