#include "sim/actions.h"

#include "base/memory.h"

#include <stdlib.h>

// The mean time that a motor needs to move its joint by half a radian, or half a leg length.
static double swing_time(const gait_robot *robot)
{
    double sum = 0;
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_actuator *actuator = &robot->actuators[i];
        const gait_joint *joint = &robot->links[actuator->link].joint;
        const double way = joint->type == GAIT_JOINT_SLIDE ? robot->leg_length / 2 : 0.5;
        const double torque = fmin(actuator->torque_high, actuator->kp * way);
        if (torque > 0)
            sum += fmax(2 * sqrt(way * joint->armature / torque), way * joint->damping / torque);
    }
    return sum / robot->actuator_count;
}

// A few decisions to a leg's swing, whether gravity or its motors set the pace. Each of these
// periods divides an evaluation episode.
static double default_period(const gait_robot *robot)
{
    static const double periods[] = {0.005, 0.01, 0.0125, 0.02, 0.025, 0.04, 0.05, 0.1, 0.2};
    const double wanted = fmax(0.35 * gait_time_scale(robot), 0.3 * swing_time(robot));
    int index = 0;
    while (index + 1 < GAIT_COUNT(periods) && periods[index] * periods[index + 1] < wanted * wanted)
        index++;
    return periods[index];
}

void gait_pace_task(gait_task_def *task, const gait_robot *robot)
{
    if (isnan(task->period))
        task->period = isnan(task->usual_period) ? default_period(robot)
                                                 : task->usual_period * sqrt(robot->scale);
    if (isnan(task->stride))
        task->stride = fmax(2.5 * gait_time_scale(robot), 3 * swing_time(robot));
}

gait_output gait_output_for(const gait_robot *robot, const gait_task_def *task, int index)
{
    const gait_actuator *actuator = &robot->actuators[index];
    const bool slide = robot->links[actuator->link].joint.type == GAIT_JOINT_SLIDE;
    const double standing = robot->standing[actuator->link].value;
    const double reach = task->reach * (slide ? robot->leg_length : 1);
    gait_output output = {.name = actuator->name,
                          .unit = slide ? "m" : "rad",
                          .is_angle = task->action != GAIT_ACTION_CONTROL,
                          .low = fmax(actuator->action_low, standing - reach),
                          .high = fmin(actuator->action_high, standing + reach)};
    if (output.low >= output.high) {
        output.low = actuator->action_low;
        output.high = actuator->action_high;
    }
    if (!output.is_angle) {
        const bool limited = isfinite(actuator->control_high - actuator->control_low);
        output.unit = "control";
        output.low = limited ? actuator->control_low : -1;
        output.high = limited ? actuator->control_high : 1;
    }
    output.centre = task->action == GAIT_ACTION_STANDING
                        ? gait_clamp(standing, output.low, output.high)
                        : (output.low + output.high) / 2;
    output.span = task->gain * fmax(output.high - output.centre, output.centre - output.low);
    return output;
}

static bool same_range(gait_range a, gait_range b)
{
    return a.low == b.low && a.high == b.high;
}

gait_reflection *gait_mirror_actions(const gait_world *world, gait_goal goal,
                                     const gait_reflection *twins)
{
    const gait_robot *robot = gait_world_robot(world);
    if (!twins || (goal > GAIT_GOAL_BACKWARD && goal != GAIT_GOAL_FOLLOW))
        return NULL;
    const gait_servo_conditions *servos = gait_world_conditions(world)->servos;
    gait_reflection *mirror = GAIT_NEW(gait_reflection, robot->actuator_count);
    bool even = true;
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_reflection twin = twins[robot->actuators[i].link];
        const int other = gait_link_actuator(robot, twin.source);
        mirror[i] = (gait_reflection){other, twin.sign};
        even = even && same_range(servos[i].backlash, servos[other].backlash) &&
               same_range(servos[i].delay, servos[other].delay);
    }
    if (even)
        return mirror;
    free(mirror);
    return NULL;
}
