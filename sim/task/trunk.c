#include "sim/task/trunk.h"

// Takes the axes forward, left and up to the trunk link's own.
static gait_quat walking_axes(const gait_robot *robot)
{
    const gait_quat raised = gait_quat_between(GAIT_Z_AXIS, robot->up);
    const gait_vec3 forward = gait_unrotate(raised, robot->forward);
    return gait_quat_mul(raised, gait_quat_about(GAIT_Z_AXIS, atan2(forward.y, forward.x)));
}

gait_trunk gait_trunk_now(const gait_world *world)
{
    const gait_robot *robot = gait_world_robot(world);
    const gait_link_state *link = &gait_world_now(world)->links[robot->root];
    const gait_vec3 position = link->pose.position;
    const gait_vec3 to_centre = gait_rotate(link->pose.rotation, robot->links[robot->root].centre);
    const gait_quat attitude = gait_quat_mul(link->pose.rotation, walking_axes(robot));
    const gait_vec3 forward = gait_rotate(attitude, GAIT_X_AXIS);
    const gait_vec3 left = gait_rotate(attitude, GAIT_Y_AXIS);
    return (gait_trunk){
        .position = position,
        .attitude = attitude,
        .velocity = gait_sub(link->velocity, gait_cross(link->spin, to_centre)),
        .spin = gait_unrotate(attitude, link->spin),
        // From both level axes, so that it stays defined when the trunk rears or rolls.
        .heading = atan2(forward.y - left.x, forward.x + left.y),
        .height = gait_world_height_of(world, position),
        .uprightness = gait_cross(forward, left).z,
    };
}
