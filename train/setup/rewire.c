#include "train/setup/rewire.h"

#include "base/memory.h"
#include "sim/wiring/binding.h"

#include <string.h>

static bool binds(const gait_wiring *wiring, const gait_robot *robot)
{
    gait_binding binding = {0};
    gait_error reason;
    const bool bound = gait_bind(&binding, wiring, robot, &reason);
    gait_binding_free(&binding);
    return bound;
}

// A new wiring takes the actuators in order, which is right only if no name says otherwise.
static bool keeps_order(const gait_wiring *old, const gait_wiring *fresh, gait_error *error)
{
    for (int o = 0; o < old->control.outputs; o++) {
        const int place = gait_find_output(fresh, old->outputs[o].name);
        if (place != GAIT_NO_INDEX && place != o)
            return gait_reject(
                error,
                "the policy cannot be rewired while its actuator '%s' is in another "
                "place; keep the actuators' order, or all their names and the wiring",
                old->outputs[o].name);
    }
    return true;
}

static void note_lost_sensors(gait_setup *setup, const gait_setup *base)
{
    for (int i = 0; i < setup->wiring->control.readings; i++) {
        const gait_quantity *quantity = setup->wiring->readings[i].quantity;
        if (gait_can_measure(base->robot, quantity) && !gait_can_measure(setup->robot, quantity)) {
            gait_setup_note(setup,
                            "the policy still reads the sensor '%s', which this robot could not "
                            "give it; train it anew to do without",
                            quantity->sensor);
            return;
        }
    }
}

bool gait_inherit_wiring(gait_setup *setup, const gait_setup *base, bool trains, gait_error *error)
{
    const gait_task_def *task = &setup->settings.task, *before = &base->settings.task;
    const gait_param *flag = gait_task_rewires(task, before);
    if (flag && !trains)
        return gait_reject(error,
                           "--%s is part of the policy's wiring, which it learned with; leave it "
                           "out, or rewire it with `gaitlab train --from`",
                           flag->name);
    if (!isnan(task->wiring.period) && task->wiring.period != before->wiring.period)
        setup->settings.task.wiring.servo_period = false;
    const bool same_names = binds(base->wiring, setup->robot);
    if (!flag && same_names && !(trains && task->goal_index != before->goal_index)) {
        setup->wiring = gait_wiring_copy(base->wiring);
    } else if (!gait_setup_wire(setup, error) ||
               !gait_wiring_is_alike(base->wiring, setup->wiring, error) ||
               !keeps_order(base->wiring, setup->wiring, error)) {
        return false;
    }
    if (!same_names)
        gait_setup_note(setup, "this robot's joints have other names, so the policy takes them in "
                               "order, each over its own range");
    if ((flag = gait_task_rewires(task, before)))
        gait_setup_note(setup, "the policy is rewired, since it learned with another --%s",
                        flag->name);
    note_lost_sensors(setup, base);
    return true;
}
