#include "robots/anatomy/limbs.h"

#include "base/memory.h"
#include "robots/draft.h"

#include <stdlib.h>

double gait_lowest_point(const gait_robot *robot, const gait_pose *poses, int link)
{
    double lowest = INFINITY;
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (!shape->solid || shape->link == GAIT_WORLD || robot->links[shape->link].prop ||
            (link != GAIT_NO_INDEX && shape->link != link))
            continue;
        lowest = fmin(lowest, gait_shape_reach(robot, shape, poses[shape->link], GAIT_DOWN).z);
    }
    return lowest;
}

// The point of a link's solids that lies furthest along a direction.
static gait_vec3 furthest_point(const gait_robot *robot, int link, gait_pose pose,
                                gait_vec3 direction)
{
    gait_vec3 furthest = pose.position;
    double reach = -INFINITY;
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link != link || !shape->solid)
            continue;
        const gait_vec3 point = gait_shape_reach(robot, shape, pose, direction);
        if (gait_dot(direction, point) > reach) {
            reach = gait_dot(direction, point);
            furthest = point;
        }
    }
    return furthest;
}

gait_patch gait_contact_patch(const gait_robot *robot, const gait_pose *poses, int foot)
{
    // Where it would touch floors that slope by 6 degrees, each way.
    gait_vec3 edges[4];
    for (int i = 0; i < 4; i++)
        edges[i] = furthest_point(robot, foot, poses[foot],
                                  gait_add_scaled(GAIT_DOWN, gait_axis_direction(i), 0.1));
    return (gait_patch){.middle = {(edges[0].x + edges[1].x) / 2, (edges[2].y + edges[3].y) / 2,
                                   furthest_point(robot, foot, poses[foot], GAIT_DOWN).z},
                        .size = {edges[0].x - edges[1].x, edges[2].y - edges[3].y, 0}};
}

double gait_link_reach(const gait_robot *robot, int link, gait_pose pose, gait_vec3 direction)
{
    return gait_dot(direction, furthest_point(robot, link, pose, direction));
}

// The far end of a link, straight on from its joint through its furthest solid.
static gait_vec3 find_tip(const gait_robot *robot, int link)
{
    const gait_vec3 anchor = robot->links[link].joint.anchor;
    gait_vec3 furthest = {0};
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        const gait_vec3 offset = gait_sub(shape->pose.position, anchor);
        if (shape->link == link && shape->solid && gait_length(offset) > gait_length(furthest))
            furthest = offset;
    }
    const gait_vec3 along = gait_length(furthest) > 0 ? gait_normalize(furthest) : GAIT_X_AXIS;
    const double reach = gait_link_reach(robot, link, GAIT_ORIGIN, along) - gait_dot(anchor, along);
    return gait_add_scaled(anchor, along, reach);
}

static double distance(gait_vec3 a, gait_vec3 b)
{
    return gait_length(gait_sub(a, b));
}

static gait_limb trace_limb(const gait_robot *robot, const gait_pose *poses, const int *branches,
                            int last)
{
    gait_limb limb = {.last = last,
                      .tip = find_tip(robot, last),
                      .hip = GAIT_NO_INDEX,
                      .knee = GAIT_NO_INDEX,
                      .ankle = GAIT_NO_INDEX};
    gait_vec3 end = gait_tip_at(&limb, poses);
    for (int link = last; link != robot->root && branches[link] <= 1;
         link = robot->links[link].parent) {
        limb.first = link;
        limb.joint_count++;
        limb.length += distance(end, gait_anchor_at(robot, poses, link));
        end = gait_anchor_at(robot, poses, link);
    }
    return limb;
}

static gait_limbs trace_limbs(const gait_robot *robot, const gait_pose *poses, const bool *pruned)
{
    int branches[GAIT_MAX_LINKS] = {0}; // children that lead to a solid
    bool ends[GAIT_MAX_LINKS] = {0};
    for (int i = robot->link_count - 1; i > robot->root; i--) {
        if (robot->links[i].prop || pruned[i])
            continue;
        ends[i] = branches[i] == 0 && isfinite(gait_lowest_point(robot, poses, i));
        branches[robot->links[i].parent] += ends[i] || branches[i] > 0;
    }
    gait_limbs limbs = {0};
    for (int i = 0; i < robot->link_count; i++)
        if (ends[i])
            *GAIT_APPEND(limbs.items, limbs.count) = trace_limb(robot, poses, branches, i);
    return limbs;
}

// A toe, a finger or a push rod: short for its place, or beside what it branches from.
static bool is_stub(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs,
                    const gait_limb *limb)
{
    const int fork = robot->links[limb->first].parent;
    if (fork == robot->root)
        return false;
    for (int i = 0; i < limbs->count; i++)
        if (robot->links[limbs->items[i].first].parent == fork &&
            limb->length < 0.7 * limbs->items[i].length)
            return true;
    const gait_vec3 trunk = gait_trunk_centre_at(robot, poses);
    return limb->length < 0.3 * distance(trunk, gait_anchor_at(robot, poses, limb->first));
}

// How far from a point the solids of a link, and of all that hangs from it, end.
static double reach_from(const gait_robot *robot, const gait_pose *poses, int top, gait_vec3 point)
{
    double reach = 0;
    for (int i = top; i < robot->link_count; i++)
        if (gait_link_descends(robot, i, top) && isfinite(gait_lowest_point(robot, poses, i)))
            reach = fmax(reach, distance(point, gait_transform(poses[i], find_tip(robot, i))));
    return reach;
}

// Prunes the side of a loop that only drives the other, from its end up to where it branches.
static void prune_linkage(const gait_robot *robot, const gait_pose *poses, const gait_loop *loop,
                          bool *pruned)
{
    int tops[2] = {GAIT_NO_INDEX, GAIT_NO_INDEX}, ends[2] = {loop->links[0], loop->links[1]};
    while (ends[0] != ends[1]) {
        const int side = ends[1] > ends[0];
        tops[side] = ends[side];
        ends[side] = robot->links[ends[side]].parent;
    }
    if (ends[0] == GAIT_WORLD || (tops[0] == GAIT_NO_INDEX && tops[1] == GAIT_NO_INDEX))
        return;
    int side = tops[0] == GAIT_NO_INDEX;
    if (tops[0] != GAIT_NO_INDEX && tops[1] != GAIT_NO_INDEX) {
        const gait_vec3 between = gait_scale(
            gait_add(gait_anchor_at(robot, poses, tops[0]), gait_anchor_at(robot, poses, tops[1])),
            0.5);
        side = reach_from(robot, poses, tops[1], between) <
               1.001 * reach_from(robot, poses, tops[0], between);
    } else if (ends[0] == robot->root) {
        return; // the whole linkage is one chain, which returns to the trunk
    }
    for (int link = loop->links[side]; link != ends[0]; link = robot->links[link].parent) {
        for (int i = link + 1; i < robot->link_count; i++)
            if (robot->links[i].parent == link && !pruned[i])
                return;
        pruned[link] = true;
    }
}

gait_limbs gait_find_limbs(const gait_robot *robot, const gait_pose *poses)
{
    // Linkages and stubs would cut short the limbs that they branch from.
    bool pruned[GAIT_MAX_LINKS] = {0};
    for (int i = 0; i < robot->loop_count; i++)
        prune_linkage(robot, poses, &robot->loops[i], pruned);
    const gait_limbs stubs = trace_limbs(robot, poses, pruned);
    for (int i = 0; i < stubs.count; i++) {
        const gait_limb *stub = &stubs.items[i];
        if (!is_stub(robot, poses, &stubs, stub))
            continue;
        for (int link = stub->last; link >= stub->first; link = robot->links[link].parent)
            pruned[link] = true;
    }
    free(stubs.items);
    return trace_limbs(robot, poses, pruned);
}

gait_bones gait_leg_bones(const gait_robot *robot, const gait_pose *poses, const gait_limb *leg)
{
    const int joint = leg->knee == GAIT_NO_INDEX ? leg->hip : leg->knee;
    const gait_vec3 axis = gait_axis_at(robot, poses, joint);
    const gait_vec3 knee = gait_anchor_at(robot, poses, joint);
    const gait_vec3 end = leg->ankle == GAIT_NO_INDEX ? gait_tip_at(leg, poses)
                                                      : gait_anchor_at(robot, poses, leg->ankle);
    return (gait_bones){gait_across(gait_sub(knee, gait_anchor_at(robot, poses, leg->hip)), axis),
                        gait_across(gait_sub(end, knee), axis)};
}

gait_vec3 gait_mean_rise(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs)
{
    gait_vec3 rise = {0};
    double length = 0;
    for (int i = 0; i < limbs->count; i++) {
        const gait_limb *limb = &limbs->items[i];
        rise = gait_add(
            rise, gait_sub(gait_anchor_at(robot, poses, limb->first), gait_tip_at(limb, poses)));
        length += limb->length;
    }
    return length > 0 ? gait_scale(rise, 1 / length) : rise;
}

gait_vec3 gait_hip_spread(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs)
{
    gait_vec3 spread = {0};
    for (int i = 0; i < limbs->count; i++)
        for (int k = 0; k < i; k++) {
            const gait_vec3 apart = gait_sub(gait_anchor_at(robot, poses, limbs->items[i].first),
                                             gait_anchor_at(robot, poses, limbs->items[k].first));
            spread = gait_add(spread, gait_scale_axes(apart, apart));
        }
    return spread;
}
