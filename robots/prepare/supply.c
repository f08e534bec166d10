// Which joints are driven, where the file has no actuators.
#include "base/memory.h"
#include "robots/prepare/stages.h"

#include <stdlib.h>

enum {
    RIM_DIRECTIONS = 14
};

#define ENDLESS (8 * GAIT_PI) // a wider range stands for none
#define ROUND 0.9             // a wheel's least radius over its greatest
// Transmissions or efforts tell which joints are driven if at least this share has one. Fewer are
// an accessory's, or the start of a job that was not finished.
#define TELLING_SHARE 0.25

static bool can_be_driven(const gait_robot *robot, int index)
{
    const gait_link *link = &robot->links[index];
    return index >= robot->root + robot->mobile && !link->prop &&
           gait_joint_has_value(&link->joint) && link->joint.leader == GAIT_NO_INDEX &&
           link->joint.low < link->joint.high;
}

static double radius_towards(const gait_robot *robot, int link, gait_vec3 direction)
{
    double radius[2] = {0, 0}; // of what is only drawn, and of what collides
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link != link)
            continue;
        const gait_vec3 rim = gait_shape_reach(robot, shape, GAIT_ORIGIN, direction);
        radius[shape->solid] =
            fmax(radius[shape->solid],
                 gait_dot(direction, gait_sub(rim, robot->links[link].joint.anchor)));
    }
    return radius[1] > 0 ? radius[1] : radius[0];
}

// A last link that turns without end, and is round about its axis.
static bool is_wheel(const gait_robot *robot, int link)
{
    const gait_joint *joint = &robot->links[link].joint;
    if (joint->type != GAIT_JOINT_HINGE || joint->high - joint->low < ENDLESS)
        return false;
    for (int i = link + 1; i < robot->link_count; i++)
        if (robot->links[i].parent == link)
            return false;
    double least = INFINITY, most = 0;
    for (int i = 0; i < RIM_DIRECTIONS; i++) {
        const gait_quat turn = gait_quat_about(joint->axis, 2 * GAIT_PI * i / RIM_DIRECTIONS);
        const double radius =
            radius_towards(robot, link, gait_rotate(turn, gait_perpendicular(joint->axis)));
        least = fmin(least, radius);
        most = fmax(most, radius);
    }
    return least > ROUND * most;
}

// Leaves `driven` only for the joints that the file gives a motor, if it tells.
static void heed_ratings(gait_draft *draft, bool *driven, const bool *wheels)
{
    const gait_robot *robot = draft->robot;
    int joints = 0, transmitted = 0, rated = 0;
    for (int i = 0; i < robot->link_count; i++) {
        const bool counts = driven[i] && !wheels[i];
        joints += counts;
        transmitted += counts && draft->links[i].transmitted;
        rated += counts && draft->links[i].effort > 0;
    }
    const bool by_transmission = transmitted > 0 && transmitted >= TELLING_SHARE * joints;
    const bool by_effort = rated >= TELLING_SHARE * joints;
    gait_name_list passive = {0}, rolling = {0};
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link_draft *link = &draft->links[i];
        if (!driven[i] || link->transmitted)
            continue;
        driven[i] = !by_transmission && (link->effort > 0 || !(by_effort || wheels[i]));
        if (!driven[i])
            gait_name_list_add(wheels[i] ? &rolling : &passive, robot->links[i].joint.name);
    }
    gait_draft_note_names(draft, &passive,
                          by_transmission
                              ? "joints with no <transmission> are passive, since others have one"
                              : "joints with no effort are passive, since others have one");
    gait_draft_note_names(draft, &rolling, "wheels with no motor roll freely");
}

// More motors than a linkage has freedoms would fight. Those nearest its base are kept.
static void free_loop(gait_draft *draft, const gait_loop *loop, const gait_pose *poses,
                      bool *driven, gait_name_list *freed)
{
    const gait_robot *robot = draft->robot;
    int members[GAIT_MAX_LINKS], heights[GAIT_MAX_LINKS], sides[GAIT_MAX_LINKS],
        lengths[2] = {0, 0};
    int count = 0, passive = 0;
    const gait_vec3 axis =
        gait_rotate(poses[loop->links[0]].rotation, robot->links[loop->links[0]].joint.axis);
    bool planar = true;
    for (int links[2] = {loop->links[0], loop->links[1]}; links[0] != links[1]; count++) {
        const int side = links[1] > links[0], link = links[side];
        const gait_joint *joint = &robot->links[link].joint;
        members[count] = link;
        sides[count] = side;
        heights[count] = lengths[side]++;
        passive += joint->type == GAIT_JOINT_BALL ? 3 : !driven[link];
        planar &= joint->type == GAIT_JOINT_SLIDE ||
                  fabs(gait_dot(axis, gait_rotate(poses[link].rotation, joint->axis))) > 0.999;
        links[side] = robot->links[link].parent;
    }
    for (int depth = count; depth > 0; depth--)
        for (int i = 0; i < count && passive < (planar ? 2 : 3); i++) {
            const int link = members[i];
            if (lengths[sides[i]] - heights[i] != depth || !driven[link] ||
                draft->links[link].transmitted)
                continue;
            driven[link] = false;
            passive++;
            gait_name_list_add(freed, robot->links[link].joint.name);
        }
}

static void free_loops(gait_draft *draft, bool *driven)
{
    const gait_robot *robot = draft->robot;
    gait_joint_position *rest = gait_rest_positions(robot);
    gait_pose *poses = gait_poses_at(robot, rest);
    gait_name_list freed = {0};
    for (int i = 0; i < robot->loop_count; i++)
        free_loop(draft, &robot->loops[i], poses, driven, &freed);
    gait_draft_note_names(draft, &freed, "joints that a closed loop moves are passive");
    free(poses);
    free(rest);
}

static void note_balls(gait_draft *draft)
{
    const gait_robot *robot = draft->robot;
    gait_name_list balls = {0};
    for (int i = 0; i < robot->link_count; i++)
        if (robot->links[i].joint.type == GAIT_JOINT_BALL && !robot->links[i].prop)
            gait_name_list_add(&balls, robot->links[i].joint.name);
    gait_draft_note_names(
        draft, &balls, "ball joints get no motor and are limp (write three hinges to drive one)");
}

void gait_supply_actuators(gait_draft *draft)
{
    gait_robot *robot = draft->robot;
    const bool drive_all = draft->files->format_1;
    bool driven[GAIT_MAX_LINKS] = {0}, wheels[GAIT_MAX_LINKS] = {0};
    for (int i = 0; i < robot->link_count; i++) {
        driven[i] = can_be_driven(robot, i);
        wheels[i] = driven[i] && draft->urdf && !drive_all && is_wheel(robot, i);
    }
    note_balls(draft);
    if (!drive_all) {
        heed_ratings(draft, driven, wheels);
        free_loops(draft, driven);
    }
    draft->servos_supplied = true;
    for (int i = 0; i < robot->link_count; i++) {
        gait_joint *joint = &robot->links[i].joint;
        robot->links[i].wheel = wheels[i];
        if (wheels[i]) {
            joint->low = -INFINITY;
            joint->high = INFINITY;
        }
        if (!driven[i])
            continue;
        gait_actuator *actuator = GAIT_APPEND(robot->actuators, robot->actuator_count);
        *actuator = (gait_actuator){.type = wheels[i] ? GAIT_ACTUATOR_WHEEL : GAIT_ACTUATOR_SERVO,
                                    .link = i,
                                    .gear = 1,
                                    .control_low = joint->low,
                                    .control_high = joint->high,
                                    .reports_position = true};
        gait_name_set(actuator->name, joint->name);
    }
}
