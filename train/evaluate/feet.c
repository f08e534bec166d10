#include "train/evaluate/feet.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const double NEAR_FLOOR = 0.02; // leg lengths

static int add_foot(gait_feet *feet, const gait_shape *shape)
{
    const char *name = *shape->name ? shape->name : feet->robot->links[shape->link].name;
    for (int i = 0; i < feet->count; i++)
        if (feet->items[i].link == shape->link && strcmp(feet->items[i].name, name) == 0)
            return i;
    *GAIT_APPEND(feet->items, feet->count) = (gait_foot){.name = name, .link = shape->link};
    return feet->count - 1;
}

// How far a point lies beyond a shape along a unit vector. `pose` is that of the shape's link.
static double gap_to(const gait_robot *robot, const gait_shape *shape, gait_pose pose,
                     gait_vec3 point, gait_vec3 direction)
{
    pose = gait_compose(pose, shape->pose);
    const gait_vec3 tip = gait_shape_support(robot, shape, gait_unrotate(pose.rotation, direction));
    return gait_dot(gait_sub(point, gait_transform(pose, tip)), direction);
}

gait_feet gait_feet_of(const gait_robot *robot)
{
    gait_feet feet = {.robot = robot, .of_shape = GAIT_NEW(int, robot->shape_count)};
    gait_pose *poses = GAIT_NEW(gait_pose, robot->link_count);
    gait_robot_poses(robot, robot->standing, poses);
    for (int i = 0; i < robot->shape_count; i++)
        feet.of_shape[i] = GAIT_NO_INDEX;
    for (const gait_pair *pair = robot->pairs; pair < robot->pairs + robot->pair_count; pair++) {
        const gait_shape *shape = &robot->shapes[pair->first],
                         *other = &robot->shapes[pair->second];
        if (other->link != GAIT_WORLD || robot->links[shape->link].prop)
            continue;
        const int foot = feet.of_shape[pair->first] = add_foot(&feet, shape);
        const double height = gap_to(robot, shape, poses[shape->link], other->pose.position,
                                     gait_scale(GAIT_Z_AXIS, -1));
        feet.items[foot].expected |=
            pair->second == robot->floor && height < NEAR_FLOOR * robot->leg_length;
    }
    free(poses);
    return feet;
}

void gait_feet_free(gait_feet *feet)
{
    free(feet->items);
    free(feet->of_shape);
}

// A contact does not name its shape, so this finds the nearest. A gap along any direction is at
// most the distance, and the larger of two is close enough to it.
int gait_feet_find(const gait_feet *feet, const gait_contact *contact, gait_pose pose)
{
    int foot = GAIT_NO_INDEX;
    double least = INFINITY;
    for (int i = 0; contact->other == GAIT_WORLD && i < feet->robot->shape_count; i++) {
        const gait_shape *shape = &feet->robot->shapes[i];
        if (shape->link != contact->link || feet->of_shape[i] == GAIT_NO_INDEX)
            continue;
        const gait_vec3 outward =
            gait_normalize(gait_sub(contact->position, gait_transform(pose, shape->pose.position)));
        const gait_vec3 down = gait_scale(contact->normal, -1);
        const double gap = fmax(gap_to(feet->robot, shape, pose, contact->position, outward),
                                gap_to(feet->robot, shape, pose, contact->position, down));
        if (gap < least) {
            least = gap;
            foot = feet->of_shape[i];
        }
    }
    return foot;
}
