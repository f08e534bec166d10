#include "sim/wiring/step_reflex.h"

#include "base/memory.h"
#include "sim/stepping/catching.h"
#include "sim/stepping/stride.h"
#include "sim/wiring/binding.h"

#include <stdlib.h>

static void weigh(gait_wiring *wiring, int pair, int reading, gait_vec3 weights)
{
    if (reading == GAIT_NO_INDEX)
        return;
    wiring->gauges[pair * wiring->control.readings + reading] = (float)weights.x;
    wiring->gauges[(pair + 1) * wiring->control.readings + reading] = (float)weights.y;
}

static void weigh_feet(gait_wiring *wiring, int angle, int rate, gait_feet_slopes slopes)
{
    for (int leg = 0; leg < 2; leg++) {
        weigh(wiring, CONTROLLER_PLACE + 2 * leg, angle, slopes.places[leg]);
        weigh(wiring, CONTROLLER_VELOCITY + 2 * leg, rate, slopes.velocities[leg]);
    }
}

static void design_gauges(gait_wiring *wiring, const gait_catching *catching)
{
    // A lean about the forward axis tips the sky to the left, and one about the left axis tips it
    // back.
    static const char *const parts[] = {"forward", "left"};
    for (int i = 0; i < GAIT_COUNT(parts); i++) {
        const gait_vec3 axis = gait_axis_direction(2 * i), lean = gait_cross(axis, GAIT_Z_AXIS);
        const int sky = gait_find_reading(wiring, "attitude", parts[i]);
        const int spin = gait_find_reading(wiring, "spin", parts[i]);
        weigh(wiring, CONTROLLER_LEAN, sky, lean);
        weigh(wiring, CONTROLLER_SPIN, spin, axis);
        weigh_feet(wiring, sky, GAIT_NO_INDEX, gait_slopes_of_turn(catching, lean));
        weigh_feet(wiring, GAIT_NO_INDEX, spin, gait_slopes_of_turn(catching, axis));
    }
    const gait_robot *robot = catching->standing.robot;
    for (int o = 0; o < wiring->control.actions; o++) {
        const char *name = wiring->outputs[o].name;
        weigh_feet(
            wiring, gait_find_reading(wiring, "angles", name),
            gait_find_reading(wiring, "rates", name),
            gait_slopes_of_joint(catching, robot->actuators[gait_find_actuator(robot, name)].link));
    }
}

// Fills in what each gauge would show as each tick begins, if all went to plan.
static void gauge_plan(const gait_wiring *wiring, gait_stride *stride, gait_twist command,
                       double *shown)
{
    const gait_robot *robot = stride->kinematics.robot;
    const controller_wiring *control = &wiring->control;
    gait_stride_plan(stride, wiring->period * control->ticks, command, -wiring->period / 2);
    for (int a = 0; a < robot->actuator_count; a++) {
        const int angle = gait_find_reading(wiring, "angles", robot->actuators[a].name);
        const int rate = gait_find_reading(wiring, "rates", robot->actuators[a].name);
        for (int row = 0; row < control->ticks * CONTROLLER_GAUGES; row++) {
            const float *weights = wiring->gauges + row % CONTROLLER_GAUGES * control->readings;
            const gait_joint_plan plan =
                stride->joints[row / CONTROLLER_GAUGES * robot->actuator_count + a];
            shown[row] += (angle == GAIT_NO_INDEX ? 0 : weights[angle] * plan.angle) +
                          (rate == GAIT_NO_INDEX ? 0 : weights[rate] * plan.rate);
        }
    }
}

static void design_expectations(gait_wiring *wiring, gait_stride *stride,
                                const gait_catching *catching)
{
    const controller_wiring *control = &wiring->control;
    const int rows = control->ticks * CONTROLLER_GAUGES;
    // At no command, and then at half the highest of each, forward and in reverse.
    double *shown = GAIT_NEW(double, (1 + 2 * CONTROLLER_AXES) * rows);
    gauge_plan(wiring, stride, (gait_twist){0}, shown);
    for (int i = 0; i < 2 * control->commands; i++) {
        gait_twist command = {0};
        command.axes[i / 2] = (i % 2 ? -0.5 : 0.5) * control->highest[i / 2];
        gauge_plan(wiring, stride, command, shown + (1 + i) * rows);
    }
    for (int row = 0; row < rows; row++) {
        const int tick = row / CONTROLLER_GAUGES, gauge = row % CONTROLLER_GAUGES;
        float slopes[CONTROLLER_AXES];
        for (int axis = 0; axis < CONTROLLER_AXES; axis++)
            slopes[axis] =
                (float)(shown[(1 + 2 * axis) * rows + row] - shown[(2 + 2 * axis) * rows + row]);
        const double trust = gauge < CONTROLLER_VELOCITY
                                 ? 1
                                 : gait_catching_trust(catching, (gauge - CONTROLLER_VELOCITY) / 2,
                                                       (double)tick / control->ticks);
        wiring->expectations[row] = (controller_expectation){(float)trust, (float)shown[row],
                                                             slopes[0], slopes[1], slopes[2]};
    }
    free(shown);
}

static void design_responses(gait_wiring *wiring, const gait_catching *catching, int leg)
{
    const controller_wiring *control = &wiring->control;
    const gait_robot *robot = catching->standing.robot;
    for (int row = 0; row < control->ticks * CONTROLLER_ERRORS; row++) {
        const int tick = row / CONTROLLER_ERRORS, error = row % CONTROLLER_ERRORS;
        double moves[GAIT_MAX_LEG_JOINTS];
        gait_catching_respond(catching, leg, (tick + 0.5) / control->ticks, error, moves);
        for (int j = 0; j < robot->legs[leg].actuator_count; j++) {
            const int o =
                gait_find_output(wiring, robot->actuators[robot->legs[leg].actuators[j]].name);
            wiring->responses[(tick * control->actions + o) * CONTROLLER_ERRORS + error] =
                (float)moves[j];
        }
    }
}

void gait_design_step_reflex(gait_wiring *wiring, const gait_robot *robot)
{
    if (wiring->footfall.leg_count != 2 || !gait_must_balance(robot) ||
        gait_find_reading(wiring, "attitude", "left") == GAIT_NO_INDEX ||
        gait_find_reading(wiring, "spin", "left") == GAIT_NO_INDEX)
        return;
    gait_wiring_add_step_reflex(wiring);
    gait_catching catching = gait_catching_make(robot, &wiring->footfall);
    gait_stride stride = gait_stride_make(robot, &wiring->footfall, wiring->control.ticks);
    design_gauges(wiring, &catching);
    design_expectations(wiring, &stride, &catching);
    for (int leg = 0; leg < 2; leg++)
        design_responses(wiring, &catching, leg);
    gait_stride_free(&stride);
    gait_catching_free(&catching);
}
