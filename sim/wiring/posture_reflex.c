#include "sim/wiring/posture_reflex.h"

#include "base/memory.h"
#include "robots/mass.h"
#include "sim/task/timing.h"
#include "sim/wiring/binding.h"

#include <string.h>

// With much less, the gaits that are learned hop and skid, and work nowhere else.
static const double DAMPING_RATIO = 0.7;

float *gait_design_posture_reflex(const gait_wiring *wiring, const gait_robot *robot,
                                  const gait_pose *standing)
{
    const double frequency = fmin(2.5 / gait_time_scale(robot), 0.5 / wiring->period); // rad/s
    const int actions = wiring->control.actions;
    float *weights = NULL;
    for (int i = 0; !wiring->gives_angles && i < wiring->control.readings; i++) {
        const int link = gait_link_read(robot, &wiring->readings[i]);
        const int actuator = gait_link_actuator(robot, link);
        if (actuator == GAIT_NO_INDEX || robot->actuators[actuator].type != GAIT_ACTUATOR_MOTOR)
            continue;
        const gait_actuator *motor = &robot->actuators[actuator];
        const int action = gait_find_output(wiring, motor->name);
        const bool is_rate = strchr(wiring->readings[i].quantity->unit, '/');
        const double gain = is_rate ? 2 * DAMPING_RATIO * frequency : frequency * frequency;
        const double torque =
            gain * gait_joint_inertia(robot, standing, link) / wiring->scales[i].scale;
        weights = weights ? weights : GAIT_NEW(float, gait_wiring_observations(wiring) * actions);
        weights[i * actions + action] =
            (float)(-torque / (motor->gear * wiring->ranges[action].span));
    }
    return weights;
}
