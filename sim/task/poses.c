#include "sim/task/poses.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    FOLDING_PASSES = 3,
    FOLDING_STEPS = 6 // each way, over a right angle at most
};

static const double LEAST_LIFT = 0.02; // leg lengths, for which a joint is worth bending further

// How far a leg's sole is from the trunk's level, or its lowest joint below that.
static double depth_of(const gait_robot *robot, const gait_leg *leg, gait_joint_position *pose)
{
    if (!gait_robot_follow(robot, pose))
        return INFINITY;
    gait_pose *frames = GAIT_NEW(gait_pose, robot->link_count);
    gait_robot_poses(robot, pose, frames);
    const double level = frames[robot->root].position.z;
    double depth = fabs(level - gait_transform(frames[leg->foot], leg->sole).z);
    for (int link = leg->foot; link != leg->hip && link != GAIT_WORLD;
         link = robot->links[link].parent)
        depth = fmax(depth, level - frames[link].position.z);
    free(frames);
    return depth;
}

static void fold_joint(const gait_robot *robot, const gait_leg *leg, const gait_actuator *motor,
                       gait_joint_position *pose)
{
    double *value = &pose[motor->link].value;
    const double standing = robot->standing[motor->link].value;
    double best = *value, least = depth_of(robot, leg, pose);
    for (int step = 1; step <= FOLDING_STEPS; step++) {
        for (int way = -1; way <= 1; way += 2) {
            const double tried = gait_clamp(standing + way * step * GAIT_PI / 2 / FOLDING_STEPS,
                                            motor->action_low, motor->action_high);
            *value = tried;
            const double depth = depth_of(robot, leg, pose);
            if (depth < least - LEAST_LIFT * robot->leg_length) {
                best = tried;
                least = depth;
            }
        }
    }
    *value = best;
}

double gait_folded_angle(const gait_robot *robot, int actuator)
{
    gait_joint_position *pose = gait_copy(robot->standing, (size_t)robot->link_count, sizeof *pose);
    for (const gait_leg *leg = robot->legs; leg < robot->legs + robot->leg_count; leg++) {
        bool owns = false;
        for (int i = 0; i < leg->actuator_count; i++)
            owns = owns || leg->actuators[i] == actuator;
        for (int pass = 0; owns && pass < FOLDING_PASSES; pass++)
            for (int i = leg->actuator_count; i-- > 0;) // the knee bends before the hip
                fold_joint(robot, leg, &robot->actuators[leg->actuators[i]], pose);
    }
    const double angle = gait_actuator_angle(&robot->actuators[actuator], pose);
    free(pose);
    return angle;
}

static double lowest_point(const gait_robot *robot, const gait_joint_position *pose)
{
    gait_pose *frames = GAIT_NEW(gait_pose, robot->link_count);
    gait_robot_poses(robot, pose, frames);
    double lowest = INFINITY;
    for (const gait_shape *shape = robot->shapes; shape < robot->shapes + robot->shape_count;
         shape++)
        if (shape->solid && shape->link != GAIT_WORLD && !robot->links[shape->link].prop)
            lowest =
                fmin(lowest,
                     gait_shape_reach(robot, shape, frames[shape->link], (gait_vec3){0, 0, -1}).z);
    free(frames);
    return isfinite(lowest) ? lowest : 0;
}

void gait_tip_over(const gait_robot *robot, double roll, double pitch, gait_joint_position *pose)
{
    gait_pose *trunk = &pose[robot->root].pose;
    const gait_quat tip =
        gait_quat_mul(gait_quat_about(gait_cross(robot->up, robot->forward), pitch),
                      gait_quat_about(robot->forward, roll));
    trunk->rotation = gait_quat_normalize(gait_quat_mul(trunk->rotation, tip));
    if (gait_robot_follow(robot, pose))
        trunk->position.z += lowest_point(robot, robot->standing) - lowest_point(robot, pose);
}
