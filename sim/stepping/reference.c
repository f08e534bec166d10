#include "sim/stepping/reference.h"

#include "base/memory.h"
#include "sim/stepping/least_squares.h"
#include "sim/stepping/stride.h"
#include "sim/task/timing.h"

#include <stdlib.h>

_Static_assert((int)CONTROLLER_FEATURES <= (int)GAIT_MAX_UNKNOWNS, "a row is fitted whole");

// Shares of the way from 0 to each end of a command's range.
static const double SAMPLED[] = {0, 0.5, -0.5, 1, -1};
static const double LARGEST_BLEND = 1.15; // of those shares, as a vector
static const double USUAL_DELAY = 0.05;   // in the robot's own time, besides the servos' own

// A servo's torque comes from its error, so its target must lie beyond where it is to be.
static double target_for(const gait_actuator *servo, gait_joint_plan plan)
{
    const double torque = gait_clamp(plan.torque, servo->torque_low, servo->torque_high);
    return plan.angle + (torque + servo->kv * plan.rate) / servo->kp;
}

// False for a blend of commands that training never asks for.
static bool sample_command(const controller_wiring *wiring, int sample, controller_state *state)
{
    double size = 0;
    for (int axis = 0; axis < wiring->commands; axis++, sample /= GAIT_COUNT(SAMPLED)) {
        const double share = SAMPLED[sample % GAIT_COUNT(SAMPLED)];
        state->command[axis] =
            (float)(share * (share < 0 ? -wiring->lowest[axis] : wiring->highest[axis]));
        size = hypot(size, share);
    }
    return size <= LARGEST_BLEND;
}

static double mean_delay(const gait_robot *robot)
{
    double sum = 0;
    for (int a = 0; a < robot->actuator_count; a++)
        sum += robot->actuators[a].delay;
    return sum / robot->actuator_count + USUAL_DELAY * gait_time_scale(robot);
}

float *gait_design_reference(const gait_robot *robot, const gait_footfall *footfall,
                             const controller_wiring *wiring, double period, const int *actuators,
                             controller_range *ranges)
{
    const int rows = wiring->ticks * wiring->actions;
    gait_stride stride = gait_stride_make(robot, footfall, wiring->ticks);
    for (int o = 0; o < wiring->actions; o++)
        ranges[o].centre =
            (float)target_for(&robot->actuators[actuators[o]], stride.still[actuators[o]]);

    gait_least_squares *fits = GAIT_NEW(gait_least_squares, rows);
    const int samples = (int)lround(pow(GAIT_COUNT(SAMPLED), wiring->commands));
    for (int sample = 0; sample < samples; sample++) {
        controller_state state = {.effort = 1};
        if (!sample_command(wiring, sample, &state))
            continue;
        const gait_twist command = {{state.command[0], state.command[1], state.command[2]}};
        gait_stride_plan(&stride, period * wiring->ticks, command, mean_delay(robot));
        float given[CONTROLLER_FEATURES];
        double features[CONTROLLER_FEATURES];
        controller_features(wiring, &state, given);
        for (int f = 0; f < CONTROLLER_FEATURES; f++)
            features[f] = given[f];
        for (int row = 0; row < rows; row++) {
            const int tick = row / wiring->actions, o = row % wiring->actions;
            const gait_joint_plan plan = stride.joints[tick * robot->actuator_count + actuators[o]];
            fits[row].unknowns = CONTROLLER_FEATURES;
            gait_least_squares_add(&fits[row], features,
                                   target_for(&robot->actuators[actuators[o]], plan) -
                                       ranges[o].centre);
        }
    }

    float *table = GAIT_NEW(float, rows *CONTROLLER_FEATURES);
    for (int row = 0; row < rows; row++) {
        double weights[CONTROLLER_FEATURES];
        gait_least_squares_solve(&fits[row], 1e-3, weights);
        for (int f = 0; f < CONTROLLER_FEATURES; f++)
            table[row * CONTROLLER_FEATURES + f] = (float)weights[f];
    }
    free(fits);
    gait_stride_free(&stride);
    return table;
}
