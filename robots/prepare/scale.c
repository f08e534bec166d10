// Dynamic (Froude) similarity. With lengths times s, and the same density and gravity, masses and
// forces go as s^3 and times as the root of s.
#include "base/memory.h"
#include "robots/mass.h"
#include "robots/prepare/stages.h"

// The factors for a joint's value and for the torque or force in it.
typedef struct {
    double value, effort;
} joint_factors;

static joint_factors factors_of(const gait_joint *joint, double s)
{
    return joint->type == GAIT_JOINT_SLIDE ? (joint_factors){s, pow(s, 3)}
                                           : (joint_factors){1, pow(s, 4)};
}

static void scale_joint(const gait_robot *robot, gait_joint *joint, double s)
{
    const joint_factors by = factors_of(joint, s);
    joint->anchor = gait_scale(joint->anchor, s);
    joint->reference *= by.value;
    joint->low *= by.value;
    joint->high *= by.value;
    joint->spring_rest *= by.value;
    joint->offset *= by.value;
    joint->friction *= by.effort;
    joint->stiffness *= by.effort / by.value;
    joint->damping *= by.effort / by.value * sqrt(s);
    joint->armature *= by.effort / by.value * s;
    if (joint->leader != GAIT_NO_INDEX)
        joint->ratio *= by.value / factors_of(&robot->links[joint->leader].joint, s).value;
}

static void scale_link(gait_robot *robot, int index, double s)
{
    gait_link *link = &robot->links[index];
    gait_mass mass = gait_link_mass(link);
    gait_mass_scale(&mass, pow(s, 5));
    mass.mass = link->mass * pow(s, 3);
    mass.centre = gait_scale(mass.centre, s);
    gait_link_set_mass(link, &mass);
    link->rest.position = gait_scale(link->rest.position, s);
    scale_joint(robot, &link->joint, s);
    gait_joint_position *positions[] = {&robot->written[index], &robot->standing[index]};
    for (int i = 0; i < GAIT_COUNT(positions); i++) {
        positions[i]->value *= factors_of(&link->joint, s).value;
        positions[i]->pose.position = gait_scale(positions[i]->pose.position, s);
    }
}

static void scale_sum(const gait_robot *robot, gait_joint_sum *sum, double factor, double s)
{
    for (int i = 0; i < sum->count; i++)
        sum->weights[i] *= factor / factors_of(&robot->links[sum->links[i]].joint, s).value;
}

// Its length is kept, so its force grows as a torque does.
static void scale_tendon(const gait_robot *robot, gait_tendon *tendon, double s)
{
    scale_sum(robot, &tendon->length, 1, s);
    tendon->friction *= pow(s, 4);
    tendon->stiffness *= pow(s, 4);
    tendon->damping *= pow(s, 4.5);
}

// Controls keep their meaning, so that a written gait still applies.
static void scale_actuator(const gait_robot *robot, gait_actuator *actuator, double s)
{
    const joint_factors by = factors_of(&robot->links[actuator->link].joint, s);
    actuator->gear *= actuator->type == GAIT_ACTUATOR_SERVO ? 1 / by.value : by.effort;
    scale_sum(robot, &actuator->others, by.value, s);
    actuator->drag *= by.effort / by.value * sqrt(s);
    actuator->lag *= sqrt(s);
    actuator->torque_low *= by.effort;
    actuator->torque_high *= by.effort;
    actuator->kp *= by.effort / by.value;
    actuator->kv *= by.effort / by.value * sqrt(s);
    const double aim = actuator->type == GAIT_ACTUATOR_WHEEL ? 1 / sqrt(s) : by.value;
    actuator->action_low *= aim;
    actuator->action_high *= aim;
}

static void scale_points(gait_vec3 *points, int count, double s)
{
    for (int i = 0; i < count; i++)
        points[i] = gait_scale(points[i], s);
}

void gait_resize_robot(gait_draft *draft, double scale)
{
    if (scale == 1)
        return;
    gait_robot *robot = draft->robot;
    for (int i = 0; i < robot->link_count; i++)
        scale_link(robot, i, scale);
    for (int i = 0; i < robot->actuator_count; i++)
        scale_actuator(robot, &robot->actuators[i], scale);
    for (int i = 0; i < robot->tendon_count; i++)
        scale_tendon(robot, &robot->tendons[i], scale);
    for (int i = 0; i < robot->shape_count; i++) {
        scale_points(&robot->shapes[i].pose.position, 1, scale);
        scale_points(&robot->shapes[i].size, 1, scale);
    }
    for (int i = 0; i < robot->mesh_count; i++)
        scale_points(robot->meshes[i].vertices, robot->meshes[i].vertex_count, scale);
    for (int i = 0; i < robot->loop_count; i++)
        scale_points(robot->loops[i].anchors, 2, scale);
    for (int i = 0; i < robot->leg_count; i++) {
        scale_points(&robot->legs[i].sole, 1, scale);
        robot->legs[i].length *= scale;
    }
    robot->mass *= pow(scale, 3);
    robot->leg_length *= scale;
    robot->scale = scale;
    gait_draft_note(draft, "at scale %g, masses are times %.3g, torques %.3g and times %.3g", scale,
                    pow(scale, 3), pow(scale, 4), sqrt(scale));
}
