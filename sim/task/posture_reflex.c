#include "sim/task/posture_reflex.h"

#include "base/memory.h"
#include "robots/mass.h"
#include "sim/task/timing.h"

// With much less, the gaits that are learned hop and skid, and work nowhere else.
static const double DAMPING_RATIO = 0.7;

// The actuator whose joint a reading is the angle or rate of, or GAIT_NO_INDEX.
static int actuator_read(const gait_robot *robot, gait_reading reading)
{
    if (reading.quantity == GAIT_READ_SERVO_ANGLE || reading.quantity == GAIT_READ_SERVO_RATE)
        return reading.index;
    if (reading.quantity == GAIT_READ_JOINT_ANGLE || reading.quantity == GAIT_READ_JOINT_RATE)
        return gait_link_actuator(robot, reading.index);
    return GAIT_NO_INDEX;
}

float *gait_design_springs(const gait_inputs *inputs, const gait_input_plan *plan)
{
    const gait_robot *robot = plan->robot;
    const double pace = fmin(2.5 / gait_time_scale(robot), 0.5 / plan->task->period); // rad/s
    float *springs = NULL;
    for (int i = 0; i < inputs->count; i++) {
        const gait_quantity read = inputs->readings[i].quantity;
        const int index = actuator_read(robot, inputs->readings[i]);
        if (index == GAIT_NO_INDEX || plan->outputs[index].is_angle ||
            robot->actuators[index].type != GAIT_ACTUATOR_MOTOR)
            continue;
        const gait_actuator *motor = &robot->actuators[index];
        const double gain = read == GAIT_READ_SERVO_ANGLE || read == GAIT_READ_JOINT_ANGLE
                                ? pace * pace
                                : 2 * DAMPING_RATIO * pace;
        const double torque =
            gain * gait_joint_inertia(robot, plan->standing, motor->link) / inputs->items[i].scale;
        springs = springs ? springs : GAIT_NEW(float, inputs->count * robot->actuator_count);
        springs[i * robot->actuator_count + index] =
            (float)(-torque / (motor->gear * plan->outputs[index].span));
    }
    return springs;
}
