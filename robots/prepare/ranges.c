#include "robots/prepare/ranges.h"

void gait_narrow_to_controls(const gait_actuator *actuator, double *low, double *high)
{
    const double a = actuator->control_low / actuator->gear,
                 b = actuator->control_high / actuator->gear;
    if (actuator->type == GAIT_ACTUATOR_SERVO && fmin(a, b) < *high && fmax(a, b) > *low) {
        *low = fmax(*low, fmin(a, b));
        *high = fmin(*high, fmax(a, b));
    }
}

void gait_legal_range(const gait_robot *robot, int link, double *low, double *high)
{
    *low = robot->links[link].joint.low;
    *high = robot->links[link].joint.high;
    const int index = gait_link_actuator(robot, link);
    if (index != GAIT_NO_INDEX && robot->actuators[index].others.count == 0)
        gait_narrow_to_controls(&robot->actuators[index], low, high);
}

void gait_roomy_range(const gait_robot *robot, int link, double *low, double *high)
{
    gait_legal_range(robot, link, low, high);
    const double margin = 0.05 * fmin(*high - *low, GAIT_PI);
    *low += margin;
    *high -= margin;
}

bool gait_make_legal(const gait_robot *robot, gait_joint_position *positions)
{
    for (int i = 0; i < robot->link_count; i++) {
        double low = 0, high = 0;
        gait_legal_range(robot, i, &low, &high);
        if (gait_joint_has_value(&robot->links[i].joint))
            positions[i].value = gait_clamp(positions[i].value, low, high);
    }
    return gait_robot_follow(robot, positions);
}
