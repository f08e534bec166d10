#include "train/evaluate/feet.h"

// How far a point lies beyond a shape along a unit vector. `pose` is that of the shape's link.
static double gap_to(const gait_robot *robot, const gait_shape *shape, gait_pose pose,
                     gait_vec3 point, gait_vec3 direction)
{
    pose = gait_compose(pose, shape->pose);
    const gait_vec3 tip = gait_shape_support(robot, shape, gait_unrotate(pose.rotation, direction));
    return gait_dot(gait_sub(point, gait_transform(pose, tip)), direction);
}

// A contact does not name its shape, so this finds the nearest. A gap along any direction is at
// most the distance, and the larger of two is close enough to it.
int gait_contact_foot(const gait_robot *robot, const gait_contact *contact, gait_pose pose)
{
    int foot = GAIT_NO_INDEX;
    double least = INFINITY;
    for (int i = 0; contact->other == GAIT_WORLD && i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link != contact->link || robot->foot_of_shape[i] == GAIT_NO_INDEX)
            continue;
        const gait_vec3 outward =
            gait_normalize(gait_sub(contact->position, gait_transform(pose, shape->pose.position)));
        const gait_vec3 down = gait_scale(contact->normal, -1);
        const double gap = fmax(gap_to(robot, shape, pose, contact->position, outward),
                                gap_to(robot, shape, pose, contact->position, down));
        if (gap < least) {
            least = gap;
            foot = robot->foot_of_shape[i];
        }
    }
    return foot;
}
