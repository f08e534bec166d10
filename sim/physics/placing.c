#include "sim/physics/placing.h"

#include "sim/physics/joints.h"

static void pose_bodies(const gait_robot *robot, const gait_joint_position *pose, gait_body *bodies)
{
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        const gait_pose frame = gait_link_pose(link, gait_parent_frame(robot, i, bodies), &pose[i]);
        bodies[i] = (gait_body){.pose = {gait_transform(frame, link->centre), frame.rotation}};
    }
}

// Raises the trunk by whichever joint above it can: a free one, or an upright slide.
static void raise_trunk(const gait_robot *robot, const gait_body *bodies, double height,
                        gait_joint_position *pose)
{
    for (int i = robot->root; i != GAIT_WORLD; i = robot->links[i].parent) {
        const gait_joint *joint = &robot->links[i].joint;
        const double rise = gait_rotate(bodies[i].pose.rotation, joint->axis).z;
        if (joint->type == GAIT_JOINT_FREE)
            pose[i].pose.position.z += height;
        else if (joint->type == GAIT_JOINT_SLIDE && fabs(rise) > 0.9)
            pose[i].value += height / rise;
    }
}

void gait_place_on_ground(const gait_robot *robot, const gait_terrain *terrain,
                          gait_contacts *contacts, gait_joint_position *pose, gait_body *bodies)
{
    if (terrain->type == GAIT_TERRAIN_SLOPE &&
        robot->links[robot->root].joint.type == GAIT_JOINT_FREE) {
        const gait_pose tilt = {.rotation = gait_quat_about(GAIT_Y_AXIS, -terrain->size)};
        pose[robot->root].pose = gait_compose(tilt, pose[robot->root].pose);
    }
    pose_bodies(robot, pose, bodies);
    const double depth = gait_contacts_depth(contacts, bodies);
    if (depth > 1e-9) {
        raise_trunk(robot, bodies, depth, pose);
        pose_bodies(robot, pose, bodies);
    }
}
