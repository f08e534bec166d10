// Actuators that amount to a motor or a position servo, on a joint or through a fixed tendon.
#include "base/memory.h"
#include "robots/mjcf/reader.h"

#include <stdlib.h>

#define LONGEST_DELAY 2 // s

// What an actuator pulls on. Its length is `weight` times the actuator's angle.
typedef struct {
    const gait_mjcf_item *item;
    double weight, low, high;
} transmission;

static const char *find_unmodelled(const gait_mjcf_actuator *values)
{
    const double *gain = values->gain, *bias = values->bias;
    if (values->dynamics_type >= GAIT_MJCF_INTEGRATOR)
        return "dyntype";
    if (values->gain_type > GAIT_MJCF_AFFINE ||
        (values->gain_type == GAIT_MJCF_AFFINE && (gain[1] != 0 || gain[2] != 0)))
        return "gaintype";
    if (values->bias_type > GAIT_MJCF_AFFINE)
        return "biastype";
    const bool passive = bias[0] == 0 && (bias[1] < 0 || (bias[1] == 0 && bias[2] <= 0));
    return values->bias_type == GAIT_MJCF_AFFINE && !passive ? "biasprm" : NULL;
}

// As MuJoCo reckons it for a damping ratio: each joint's own, as felt at the actuator.
static double driven_inertia(const gait_robot *robot, const gait_actuator *actuator)
{
    gait_joint_position *rest = gait_rest_positions(robot);
    gait_pose *poses = gait_poses_at(robot, rest);
    const gait_joint_sum *others = &actuator->others;
    double inertia = gait_joint_inertia(robot, poses, actuator->link);
    for (int i = 0; i < others->count; i++)
        inertia += gait_joint_inertia(robot, poses, others->links[i]) / pow(others->weights[i], 2);
    free(poses);
    free(rest);
    return inertia;
}

static void set_gains(const gait_robot *robot, const gait_mjcf_actuator *values, double gear,
                      gait_actuator *actuator)
{
    const double gain = values->gain[0], *bias = values->bias;
    const gait_joint *joint = &robot->links[actuator->link].joint;
    actuator->gear = gear * gain;
    actuator->lag = values->dynamics_type == GAIT_MJCF_PLAIN ? 0 : fmax(values->dynamics[0], 0);
    if (values->bias_type == GAIT_MJCF_PLAIN)
        return;
    if (bias[1] == 0) {
        actuator->drag = -bias[2] * gear * gear;
        if (gain == -bias[2] && joint->type == GAIT_JOINT_HINGE && isinf(joint->high) &&
            actuator->others.count == 0)
            actuator->type = GAIT_ACTUATOR_WHEEL;
        return;
    }
    actuator->type = GAIT_ACTUATOR_SERVO;
    actuator->gear = gear * (-bias[1] / gain);
    actuator->kp = -bias[1] * gear * gear;
    actuator->kv = bias[2] > 0 ? 2 * bias[2] * sqrt(actuator->kp * driven_inertia(robot, actuator))
                               : -bias[2] * gear * gear;
}

static void narrow_torque(gait_actuator *actuator, double low, double high, double factor)
{
    actuator->torque_low = fmax(actuator->torque_low, factor * (factor > 0 ? low : high));
    actuator->torque_high = fmin(actuator->torque_high, factor * (factor > 0 ? high : low));
}

static void set_torque_limits(gait_robot *robot, const gait_mjcf_actuator *values,
                              const transmission *driven, gait_actuator *actuator)
{
    double low = 0, high = 0;
    actuator->torque_low = -INFINITY;
    actuator->torque_high = INFINITY;
    gait_mjcf_range_ends(&driven->item->torque, 1, &low, &high);
    narrow_torque(actuator, low, high, driven->weight);
    gait_mjcf_range_ends(&values->force, 1, &low, &high);
    narrow_torque(actuator, low, high, values->gear[0] * driven->weight);
    if (actuator->type != GAIT_ACTUATOR_MOTOR)
        return;
    // Back-EMF that no limit caps is the joint's damping, as it is for any other motor.
    if (isinf(actuator->torque_low) && isinf(actuator->torque_high) &&
        actuator->others.count == 0) {
        robot->links[actuator->link].joint.damping += actuator->drag;
        actuator->drag = 0;
    }
    if (actuator->drag == 0)
        narrow_torque(actuator, actuator->control_low, actuator->control_high, actuator->gear);
}

static bool set_limits(gait_mjcf *reader, const xmlNode *node, const gait_mjcf_actuator *values,
                       const transmission *driven, gait_actuator *actuator)
{
    gait_mjcf_range control = values->control;
    if (values->inherit_range > 0 && actuator->type == GAIT_ACTUATOR_SERVO) {
        const double middle = (driven->low + driven->high) / 2;
        const double half = (driven->high - driven->low) / 2 * values->inherit_range;
        if (!isfinite(half) || half <= 0)
            return gait_xml_reject(reader->error, node,
                                   "inheritrange needs a range on %s '%s'; add one",
                                   driven->item->kind, driven->item->name);
        control.ends[0] = middle - half;
        control.ends[1] = middle + half;
    }
    gait_mjcf_range_ends(&control, 1, &actuator->control_low, &actuator->control_high);
    if (values->dynamics_type != GAIT_MJCF_PLAIN) {
        double low = 0, high = 0;
        gait_mjcf_range_ends(&values->activation, 1, &low, &high);
        actuator->control_low = fmax(actuator->control_low, low);
        actuator->control_high = fmin(actuator->control_high, high);
    }
    set_torque_limits(reader->draft->robot, values, driven, actuator);
    if (actuator->control_low < actuator->control_high &&
        actuator->torque_low < actuator->torque_high)
        return true;
    return gait_xml_reject(reader->error, node,
                           "the ctrlrange or forcerange of actuator '%s' is empty; write the lower "
                           "end and then the upper",
                           actuator->name);
}

static bool drive_joint(gait_mjcf *reader, const xmlNode *node, const char *name,
                        transmission *driven, gait_actuator *actuator)
{
    const gait_mjcf_item *item = gait_mjcf_lookup(reader, "joint", name, node);
    if (!item)
        return false;
    const gait_robot *robot = reader->draft->robot;
    const gait_joint *joint = &robot->links[item->link].joint;
    *driven =
        (transmission){item, 1, joint->low - joint->play_middle, joint->high - joint->play_middle};
    actuator->link = item->link;
    return gait_joint_has_value(joint) ||
           gait_xml_reject(
               reader->error, node,
               "joint '%s' is not a hinge or a slide, and driving it is not modelled; use hinges",
               name);
}

static bool drive_tendon(gait_mjcf *reader, const xmlNode *node, const char *name,
                         transmission *driven, gait_actuator *actuator)
{
    const gait_mjcf_item *item = gait_mjcf_lookup_tendon(reader, name, node);
    if (!item)
        return false;
    const gait_tendon *tendon = &reader->tendons[item->index];
    const gait_joint_sum *length = &tendon->length;
    if (length->count == 0)
        return gait_xml_reject(reader->error, node,
                               "tendon '%s' moves no joint; give it one with a coef", name);
    // The actuator counts as that of the joint that it pulls hardest, among those that have none.
    int chief = 0;
    double best = 0;
    for (int i = 0; i < length->count; i++) {
        const bool taken =
            gait_link_actuator(reader->draft->robot, length->links[i]) != GAIT_NO_INDEX;
        const double claim = fabs(length->weights[i]) * (taken ? 1e-9 : 1);
        chief = claim > best ? i : chief;
        best = fmax(best, claim);
    }
    *driven = (transmission){item, length->weights[chief], tendon->low, tendon->high};
    actuator->link = length->links[chief];
    for (int i = 0; i < length->count; i++)
        if (i != chief)
            gait_mjcf_add_term(reader, node, &actuator->others, length->links[i],
                               length->weights[i] / driven->weight);
    return true;
}

static bool attach(gait_mjcf *reader, const xmlNode *node, transmission *driven,
                   gait_actuator *actuator)
{
    const char *joint = gait_xml_text(node, "joint"), *tendon = gait_xml_text(node, "tendon");
    joint = joint ? joint : gait_xml_text(node, "jointinparent");
    if (!joint == !tendon)
        return gait_xml_reject(reader->error, node,
                               "an actuator needs joint=\"NAME\" or else tendon=\"NAME\"");
    if (!(joint ? drive_joint(reader, node, joint, driven, actuator)
                : drive_tendon(reader, node, tendon, driven, actuator)))
        return false;
    const gait_robot *robot = reader->draft->robot;
    for (int i = 0; i < robot->actuator_count; i++)
        if (robot->actuators[i].link == actuator->link &&
            robot->actuators[i].others.count + actuator->others.count == 0)
            return gait_xml_reject(
                reader->error, node,
                "joint '%s' has an actuator already, and a second is not modelled; keep one",
                robot->links[actuator->link].joint.name);
    return robot->actuator_count < GAIT_MAX_LINKS ||
           gait_xml_reject(reader->error, node, "a robot is limited to %d actuators; remove some",
                           GAIT_MAX_LINKS);
}

static bool read_actuator(gait_mjcf *reader, xmlNode *node)
{
    gait_mjcf_class class;
    if (!gait_mjcf_resolve(reader, node, 0, &class))
        return false;
    const gait_mjcf_actuator *values = &class.actuator;
    const char *unmodelled = find_unmodelled(values), *name = gait_xml_text(node, "name");
    if (unmodelled)
        return gait_xml_reject(reader->error, node,
                               "this actuator's %s is not modelled; write a <motor>, a <position> "
                               "or a <velocity>, in a class that sets no other",
                               unmodelled);
    if (values->gear[0] * values->gain[0] == 0)
        return gait_xml_reject(reader->error, node,
                               "this actuator has no strength; give it a gear and a gain above 0");
    if (values->delay > LONGEST_DELAY)
        return gait_xml_reject(reader->error, node,
                               "a delay is limited to %d s; write it in seconds", LONGEST_DELAY);
    gait_robot *robot = reader->draft->robot;
    gait_actuator actuator = {.delay = values->delay, .reports_position = true};
    transmission driven = {0};
    if (!attach(reader, node, &driven, &actuator))
        return false;
    gait_name_set(actuator.name, name && name[0] ? name : driven.item->name);
    set_gains(robot, values, values->gear[0] * driven.weight, &actuator);
    if (!set_limits(reader, node, values, &driven, &actuator))
        return false;
    robot->links[actuator.link].wheel = actuator.type == GAIT_ACTUATOR_WHEEL;
    *GAIT_APPEND(robot->actuators, robot->actuator_count) = actuator;
    return gait_mjcf_declare(reader, "actuator", actuator.name, node);
}

bool gait_mjcf_read_actuators(gait_mjcf *reader)
{
    return gait_mjcf_check_section(reader, "actuator", GAIT_MJCF_ACTUATORS) &&
           gait_mjcf_visit(reader, "actuator", NULL, read_actuator);
}
