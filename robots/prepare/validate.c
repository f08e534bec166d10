#include "base/file.h"
#include "robots/prepare/stages.h"

#include <stdio.h>
#include <string.h>

#define LONGEST 1e5   // m
#define HEAVIEST 1e12 // kg

static bool is_near(gait_vec3 point)
{
    return gait_length(point) <= LONGEST; // false for NaN
}

static void name_link(gait_link *link, int index)
{
    if (!link->name[0] && link->joint.name[0])
        gait_name_set(link->name, link->joint.name);
    if (!link->name[0])
        snprintf(link->name, sizeof link->name, "link%d", index);
    if (!link->joint.name[0] && index == 0)
        gait_name_set(link->joint.name, "root");
    if (!link->joint.name[0])
        snprintf(link->joint.name, sizeof link->joint.name, "joint%d", index);
}

static bool check_joint(gait_draft *draft, int link)
{
    const gait_joint *joint = &draft->robot->links[link].joint;
    const gait_place place = draft->links[link].joint_place;
    if (gait_joint_has_value(joint) && fabs(gait_length(joint->axis) - 1) > 1e-6)
        return gait_reject_at(draft->error, place,
                              "joint '%s' has a zero axis; give it a direction such as \"0 1 0\"",
                              joint->name);
    if (!(joint->low <= joint->high) ||
        (joint->type == GAIT_JOINT_BALL && joint->high <= joint->low))
        return gait_reject_at(draft->error, place,
                              "joint '%s' has an empty range; write the lower end and then the "
                              "upper, or limited=\"false\"",
                              joint->name);
    if (!is_near(joint->anchor) || fabs(joint->reference) > LONGEST || joint->low > LONGEST ||
        joint->high < -LONGEST)
        return gait_reject_at(draft->error, place,
                              "joint '%s' is impossibly far away; check its numbers", joint->name);
    return true;
}

// Leaves every follower with a leader that follows nothing.
static bool check_mimic(gait_draft *draft, int link)
{
    gait_link *links = draft->robot->links;
    gait_joint *joint = &links[link].joint;
    for (int step = 0; joint->leader != GAIT_NO_INDEX; step++) {
        const gait_joint *leader = &links[joint->leader].joint;
        if (joint->leader == link || step == GAIT_MAX_LINKS || !gait_joint_has_value(joint) ||
            !gait_joint_has_value(leader) || fabs(joint->ratio) + fabs(joint->offset) > LONGEST)
            return gait_reject_at(draft->error, draft->links[link].joint_place,
                                  "joint '%s' cannot follow '%s'; tie a hinge or slide to another "
                                  "that moves on its own",
                                  joint->name, leader->name);
        if (leader->leader == GAIT_NO_INDEX)
            break;
        joint->offset += joint->ratio * leader->offset;
        joint->ratio *= leader->ratio;
        joint->leader = leader->leader;
    }
    return true;
}

static bool check_shape(gait_draft *draft, int index)
{
    const gait_shape *shape = &draft->robot->shapes[index];
    const gait_place place = draft->contact_rules[index].place;
    const bool plane = shape->type == GAIT_SHAPE_PLANE;
    if (gait_shape_is_ground(shape) && shape->link != GAIT_WORLD)
        return gait_reject_at(draft->error, place,
                              "a %s cannot move; put it directly in <worldbody>",
                              plane ? "plane" : "height field");
    if (!gait_shape_has_volume(shape))
        return gait_reject_at(draft->error, place,
                              "this shape has no volume; give it every size, each above 0");
    const bool bounded = plane || (gait_shape_radius(draft->robot, shape) <= LONGEST &&
                                   is_near(gait_shape_support(draft->robot, shape, GAIT_X_AXIS)));
    if (!bounded || !is_near(shape->pose.position))
        return gait_reject_at(draft->error, place,
                              "this shape is impossibly large or far away; write sizes in metres");
    return true;
}

static bool check_link(gait_draft *draft, int index)
{
    const gait_link *link = &draft->robot->links[index];
    const double trace = link->inertia[0][0] + link->inertia[1][1] + link->inertia[2][2];
    if (!is_near(link->rest.position) || !is_near(link->centre) || !(link->mass <= HEAVIEST) ||
        !isfinite(trace))
        return gait_reject_at(draft->error, draft->links[index].place,
                              "link '%s' is impossibly heavy or far away; write it in kilograms "
                              "and metres",
                              link->name);
    return check_joint(draft, index) && check_mimic(draft, index);
}

static bool has_sane_weights(const gait_joint_sum *sum)
{
    for (int i = 0; i < sum->count; i++)
        if (!(fabs(sum->weights[i]) <= LONGEST))
            return false;
    return true;
}

static bool check_ties(gait_draft *draft)
{
    const gait_robot *robot = draft->robot;
    bool sane = true;
    for (int i = 0; i < robot->tendon_count; i++) {
        const gait_tendon *tendon = &robot->tendons[i];
        sane &=
            has_sane_weights(&tendon->length) && tendon->low <= LONGEST && tendon->high >= -LONGEST;
    }
    for (int i = 0; i < robot->actuator_count; i++)
        sane &= has_sane_weights(&robot->actuators[i].others);
    for (int i = 0; i < robot->loop_count; i++)
        sane &= is_near(robot->loops[i].anchors[0]) && is_near(robot->loops[i].anchors[1]);
    return sane ||
           gait_reject_at(draft->error, draft->place,
                          "a tendon or a loop is impossibly long; write it in metres and radians");
}

bool gait_validate(gait_draft *draft)
{
    gait_robot *robot = draft->robot;
    if (robot->link_count == 0)
        return gait_reject_at(draft->error, draft->place,
                              "nothing in this file can move; give it a body with a joint");
    if (!robot->name[0])
        gait_name_set(robot->name, gait_file_name(draft->place.file));
    gait_draft_note_names(
        draft, &draft->doubtful_angles,
        "angles are read as written, but look like degrees for radians or the reverse");
    for (int i = 0; i < robot->link_count; i++)
        name_link(&robot->links[i], i);
    for (int i = 0; i < robot->shape_count; i++)
        if (!check_shape(draft, i))
            return false;
    for (int i = 0; i < robot->link_count; i++)
        if (!check_link(draft, i))
            return false;
    return check_ties(draft);
}
