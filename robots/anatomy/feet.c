// The parts that may meet the ground, in an order that shows a gait.
#include "base/memory.h"
#include "robots/anatomy/limbs.h"
#include "robots/prepare/stages.h"

#include <stdlib.h>
#include <string.h>

#define NEAR_FLOOR 0.02 // leg lengths

typedef struct {
    gait_foot foot;
    int found;    // its index before sorting
    int side;     // of its leg; parts of no leg come after the right side
    int row;      // of its leg
    double ahead; // m
} candidate;

static int leg_with(const gait_robot *robot, int link)
{
    for (int i = 0; i < robot->leg_count; i++)
        if (gait_link_descends(robot, link, robot->legs[i].hip))
            return i;
    return GAIT_NO_INDEX;
}

static candidate describe(const gait_robot *robot, const gait_pose *poses, const gait_shape *shape)
{
    candidate part = {.foot = {.link = shape->link, .leg = leg_with(robot, shape->link)}};
    gait_name_set(part.foot.name, *shape->name ? shape->name : robot->links[shape->link].name);
    part.ahead = gait_dot(gait_transform(poses[shape->link], shape->pose.position),
                          gait_heading_at(robot, poses));
    part.side = part.foot.leg == GAIT_NO_INDEX ? -2 : robot->legs[part.foot.leg].side;
    part.row = part.foot.leg == GAIT_NO_INDEX ? 0 : robot->legs[part.foot.leg].row;
    return part;
}

static int compare_parts(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    if (a->foot.expected != b->foot.expected)
        return b->foot.expected - a->foot.expected;
    if (a->side != b->side || a->row != b->row)
        return a->side != b->side ? b->side - a->side : a->row - b->row;
    return a->ahead != b->ahead ? (a->ahead < b->ahead) - (a->ahead > b->ahead)
                                : a->found - b->found;
}

static int add_part(candidate *parts, int *count, candidate part)
{
    for (int i = 0; i < *count; i++)
        if (parts[i].foot.link == part.foot.link && strcmp(parts[i].foot.name, part.foot.name) == 0)
            return i;
    part.found = *count;
    parts[*count] = part;
    return (*count)++;
}

void gait_list_feet(gait_robot *robot)
{
    gait_pose *poses = gait_poses_at(robot, robot->standing);
    const double soles = gait_lowest_point(robot, poses, GAIT_NO_INDEX);
    candidate *parts = GAIT_NEW(candidate, robot->shape_count);
    int *of_shape = robot->foot_of_shape = GAIT_NEW(int, robot->shape_count);
    for (int i = 0; i < robot->shape_count; i++)
        of_shape[i] = GAIT_NO_INDEX;
    for (int i = 0; i < robot->pair_count; i++) {
        const gait_pair *pair = &robot->pairs[i];
        const gait_shape *shape = &robot->shapes[pair->first],
                         *other = &robot->shapes[pair->second];
        if (other->link != GAIT_WORLD || robot->links[shape->link].prop)
            continue;
        if (of_shape[pair->first] == GAIT_NO_INDEX)
            of_shape[pair->first] =
                add_part(parts, &robot->foot_count, describe(robot, poses, shape));
        const bool on_field = other->type == GAIT_SHAPE_HEIGHTS;
        if (pair->second != robot->floor && !on_field)
            continue;
        const double lowest = gait_shape_reach(robot, shape, poses[shape->link], GAIT_DOWN).z;
        parts[of_shape[pair->first]].foot.expected |=
            lowest - (on_field ? soles : other->pose.position.z) < NEAR_FLOOR * robot->leg_length;
    }
    qsort(parts, (size_t)robot->foot_count, sizeof *parts, compare_parts);
    robot->feet = GAIT_NEW(gait_foot, robot->foot_count);
    int *sorted = GAIT_NEW(int, robot->foot_count);
    for (int i = 0; i < robot->foot_count; i++) {
        robot->feet[i] = parts[i].foot;
        sorted[parts[i].found] = i;
    }
    for (int i = 0; i < robot->shape_count; i++)
        if (of_shape[i] != GAIT_NO_INDEX)
            of_shape[i] = sorted[of_shape[i]];
    free(sorted);
    free(parts);
    free(poses);
}
