#include "sim/task/timing.h"

#include "base/memory.h"

double gait_time_scale(const gait_robot *robot)
{
    return sqrt(robot->leg_length / GAIT_EARTH_GRAVITY);
}

// Steps that divide the usual periods of 50, 100 and 200 ms.
double gait_default_timestep(const gait_robot *robot)
{
    static const double steps[] = {0.05, 0.025, 0.0125, 0.01, 0.005, 0.0025, 0.002, 0.001};
    // A body that drags itself lives on impacts and sliding, and would learn a long step's errors.
    double longest = (robot->trunk_stands_clear ? 0.12 : 0.05) * gait_time_scale(robot);
    // Speed matters less for a body that learns nothing, and its size says less about its pace.
    if (robot->actuator_count == 0 || !robot->mobile)
        longest = fmin(longest, 0.005);
    bool coupled = false;
    for (int i = 0; i < robot->link_count; i++)
        coupled = coupled || robot->links[i].joint.leader != GAIT_NO_INDEX;
    if (coupled)
        longest /= 3;
    int index = 0;
    while (steps[index] > longest && index + 1 < GAIT_COUNT(steps))
        index++;
    return steps[index];
}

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

void gait_choose_timing(gait_wiring_def *def, const gait_robot *robot)
{
    if (isnan(def->period))
        def->period = isnan(def->usual_period) ? default_period(robot)
                                               : def->usual_period * sqrt(robot->scale);
    if (isnan(def->stride))
        def->stride = fmax(2.5 * gait_time_scale(robot), 3 * swing_time(robot));
}
