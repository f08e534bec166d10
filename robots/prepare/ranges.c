#include "robots/prepare/ranges.h"

void gait_legal_range(const gait_robot *robot, int link, double *low, double *high)
{
    *low = robot->links[link].joint.low;
    *high = robot->links[link].joint.high;
    const int index = gait_link_actuator(robot, link);
    if (index == GAIT_NO_INDEX || robot->actuators[index].type != GAIT_ACTUATOR_SERVO)
        return;
    const gait_actuator *servo = &robot->actuators[index];
    const double a = servo->control_low / servo->gear, b = servo->control_high / servo->gear;
    if (fmin(a, b) < *high && fmax(a, b) > *low) {
        *low = fmax(*low, fmin(a, b));
        *high = fmin(*high, fmax(a, b));
    }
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
