#include "sim/task/actions.h"

#include "base/memory.h"

#include <stdlib.h>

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
