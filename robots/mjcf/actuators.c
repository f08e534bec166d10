// Actuators. MJCF's kinds are all shorthand for <general>; those that amount to a torque motor or
// a position servo are read.
#include "base/memory.h"
#include "robots/mjcf/reader.h"

#include <stdlib.h>

bool gait_mjcf_overlay_actuator(gait_mjcf *reader, const xmlNode *node,
                                gait_mjcf_actuator *actuator)
{
    double kv = NAN, damping_ratio = NAN;
    int fixed_gain = 0;
    const gait_xml_field fields[] = {
        {.names = "gear", .numbers = actuator->gear, .least = 1, .most = 6},
        GAIT_MJCF_FLAG("ctrllimited", &actuator->control.enforced),
        {.names = "ctrlrange", .numbers = actuator->control.ends, .most = 2, .unbounded = true},
        GAIT_MJCF_FLAG("forcelimited", &actuator->force.enforced),
        {.names = "forcerange", .numbers = actuator->force.ends, .most = 2, .unbounded = true},
        {.names = "inheritrange", .numbers = &actuator->inherit_range, .unsigned_only = true},
        {.names = "kp", .numbers = actuator->gain, .unsigned_only = true},
        {.names = "kv", .numbers = &kv, .unsigned_only = true},
        {.names = "dampratio", .numbers = &damping_ratio, .unsigned_only = true},
        {.names = "gainprm", .numbers = actuator->gain, .least = 1, .most = 10},
        {.names = "biasprm", .numbers = actuator->bias, .least = 1, .most = 10},
        {.names = "gaintype", .choice = &fixed_gain, .choices = "fixed"},
        {.names = "biastype", .choice = &actuator->biased, .choices = "none affine"},
        {.names = "dyntype timeconst delay armature damping tendon site refsite body cranksite "
                  "slidersite",
         .unmodelled = true},
        {.names = "name class joint jointinparent group user lengthrange dynprm actlimited "
                  "actrange actearly actdim cranklength nsample interp"},
        {0}};
    if (!gait_xml_read(node, fields, reader->error))
        return false;
    if (gait_xml_is(node, "motor")) {
        if (gait_xml_text(node, "kp") || !isnan(kv))
            return gait_xml_reject(
                reader->error, node,
                "a <motor> gives torque and has no kp or kv; write <position> for a servo");
        actuator->gain[0] = 1;
        actuator->biased = false;
    } else if (gait_xml_is(node, "position")) {
        actuator->bias[1] = -actuator->gain[0];
        actuator->biased = true;
    }
    // MuJoCo keeps a damping ratio in the same slot, as a positive number.
    if (!isnan(kv) || !isnan(damping_ratio))
        actuator->bias[2] = isnan(kv) ? damping_ratio : -kv;
    return true;
}

static bool set_gains(gait_mjcf *reader, const xmlNode *node, const gait_mjcf_actuator *values,
                      gait_actuator *actuator)
{
    const double gear = values->gear[0], gain = values->gain[0], *bias = values->bias;
    if (gear * gain == 0)
        return gait_xml_reject(reader->error, node,
                               "this actuator has no strength; give it a gear and a gain above 0");
    actuator->gear = gear * gain;
    if (!values->biased || (bias[0] == 0 && bias[1] == 0 && bias[2] == 0))
        return true;
    if (bias[0] != 0 || bias[1] >= 0)
        return gait_xml_reject(reader->error, node,
                               "only actuators that amount to a <motor> or a <position> are "
                               "modelled; write one of those");
    actuator->type = GAIT_ACTUATOR_SERVO;
    actuator->gear = gear * (-bias[1] / gain);
    actuator->kp = -bias[1] * gear * gear;
    actuator->kv = fabs(bias[2]) * gear * gear;
    if (bias[2] > 0) {
        const gait_robot *robot = reader->draft->robot;
        gait_joint_position *rest = gait_rest_positions(robot);
        gait_pose *poses = gait_poses_at(robot, rest);
        const double inertia = gait_joint_inertia(robot, poses, actuator->link);
        actuator->kv = 2 * bias[2] * sqrt(actuator->kp * inertia);
        free(poses);
        free(rest);
    }
    return true;
}

static void narrow_torque(gait_actuator *actuator, double low, double high, double factor)
{
    actuator->torque_low = fmax(actuator->torque_low, factor * (factor > 0 ? low : high));
    actuator->torque_high = fmin(actuator->torque_high, factor * (factor > 0 ? high : low));
}

static bool set_limits(gait_mjcf *reader, const xmlNode *node, const gait_mjcf_actuator *values,
                       const gait_mjcf_item *driven, gait_actuator *actuator)
{
    gait_mjcf_range control = values->control;
    if (values->inherit_range > 0 && actuator->type == GAIT_ACTUATOR_SERVO) {
        const gait_joint *joint = &reader->draft->robot->links[actuator->link].joint;
        const double middle = (joint->low + joint->high) / 2;
        const double half = (joint->high - joint->low) / 2 * values->inherit_range;
        if (!isfinite(half) || half <= 0)
            return gait_xml_reject(reader->error, node,
                                   "inheritrange needs a range on joint '%s'; add one",
                                   joint->name);
        control.ends[0] = middle - half;
        control.ends[1] = middle + half;
    }
    double low = 0, high = 0;
    gait_mjcf_range_ends(&control, 1, &actuator->control_low, &actuator->control_high);
    gait_mjcf_range_ends(&driven->torque, 1, &actuator->torque_low, &actuator->torque_high);
    gait_mjcf_range_ends(&values->force, 1, &low, &high);
    narrow_torque(actuator, low, high, values->gear[0]);
    if (actuator->type == GAIT_ACTUATOR_MOTOR)
        narrow_torque(actuator, actuator->control_low, actuator->control_high, actuator->gear);
    if (actuator->control_low < actuator->control_high &&
        actuator->torque_low < actuator->torque_high)
        return true;
    return gait_xml_reject(reader->error, node,
                           "the ctrlrange or forcerange of actuator '%s' is empty; write the lower "
                           "end and then the upper",
                           actuator->name);
}

static const gait_mjcf_item *find_driven(gait_mjcf *reader, const xmlNode *node)
{
    const char *name = gait_xml_text(node, "joint"), *fault = NULL;
    name = name ? name : gait_xml_text(node, "jointinparent");
    if (!name) {
        (void)gait_xml_reject(reader->error, node, "an actuator needs joint=\"NAME\"");
        return NULL;
    }
    const gait_robot *robot = reader->draft->robot;
    const gait_mjcf_item *driven = gait_mjcf_lookup(reader, "joint", name, node);
    if (driven && !gait_joint_has_value(&robot->links[driven->link].joint))
        fault = "is not a hinge or a slide, and driving it is not modelled; use hinges";
    else if (driven && gait_link_actuator(robot, driven->link) != GAIT_NO_INDEX)
        fault = "has an actuator already, and a second is not modelled; keep one";
    if (fault)
        (void)gait_xml_reject(reader->error, node, "joint '%s' %s", name, fault);
    return fault ? NULL : driven;
}

static bool read_actuator(gait_mjcf *reader, xmlNode *node)
{
    gait_mjcf_class values;
    if (!gait_mjcf_resolve(reader, node, 0, &values))
        return false;
    const gait_mjcf_item *driven = find_driven(reader, node);
    if (!driven)
        return false;
    gait_robot *robot = reader->draft->robot;
    gait_actuator *actuator = GAIT_APPEND(robot->actuators, robot->actuator_count);
    const char *name = gait_xml_text(node, "name");
    gait_name_set(actuator->name, name && name[0] ? name : driven->name);
    actuator->link = driven->link;
    actuator->reports_position = true;
    return set_gains(reader, node, &values.actuator, actuator) &&
           set_limits(reader, node, &values.actuator, driven, actuator) &&
           gait_mjcf_declare(reader, "actuator", actuator->name, node);
}

bool gait_mjcf_read_actuators(gait_mjcf *reader)
{
    return gait_mjcf_check_section(reader, "actuator", GAIT_MJCF_ACTUATORS,
                                   "velocity intvelocity damper cylinder muscle adhesion plugin") &&
           gait_mjcf_visit(reader, "actuator", NULL, read_actuator);
}
