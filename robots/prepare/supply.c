// Which joints are driven, where the file has no actuators.
#include "base/memory.h"
#include "robots/prepare/stages.h"

void gait_supply_actuators(gait_draft *draft)
{
    gait_robot *robot = draft->robot;
    draft->servos_supplied = true;
    for (int i = robot->root + robot->mobile; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        if (link->prop || !gait_joint_has_value(&link->joint) ||
            link->joint.leader != GAIT_NO_INDEX)
            continue;
        gait_actuator *servo = GAIT_APPEND(robot->actuators, robot->actuator_count);
        *servo = (gait_actuator){.type = GAIT_ACTUATOR_SERVO,
                                 .link = i,
                                 .gear = 1,
                                 .control_low = link->joint.low,
                                 .control_high = link->joint.high,
                                 .reports_position = true};
        gait_name_set(servo->name, link->joint.name);
    }
}
