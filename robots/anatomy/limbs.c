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

// How far a link's solids reach along a unit vector, when the link has `pose`.
static double reach_along(const gait_robot *robot, int link, gait_pose pose, gait_vec3 direction)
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
    const double reach = reach_along(robot, link, GAIT_ORIGIN, along) - gait_dot(anchor, along);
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

gait_limbs gait_find_limbs(const gait_robot *robot, const gait_pose *poses)
{
    // Stubs would cut short the limbs that they branch from.
    bool pruned[GAIT_MAX_LINKS] = {0};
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

static double top_of(const gait_robot *robot, const gait_pose *poses, const gait_limb *limb)
{
    return gait_anchor_at(robot, poses, limb->first).z;
}

static bool has_twin(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs,
                     const gait_limb *limb)
{
    for (const gait_limb *other = limbs->items; other < limbs->items + limbs->count; other++) {
        const double tolerance = 0.25 * fmax(limb->length, other->length);
        if (other != limb && other->joint_count == limb->joint_count &&
            fabs(other->length - limb->length) < tolerance &&
            fabs(top_of(robot, poses, other) - top_of(robot, poses, limb)) < tolerance)
            return true;
    }
    return false;
}

// Takes as the knee the level hinge that best halves the leg.
static void find_knee(const gait_robot *robot, const gait_pose *poses, gait_limb *leg)
{
    double best = 0.15 * leg->length;
    for (int knee = leg->last; knee >= leg->first; knee = robot->links[knee].parent) {
        const gait_vec3 axis = gait_axis_at(robot, poses, knee);
        if (robot->links[knee].joint.type != GAIT_JOINT_HINGE || fabs(axis.z) > 0.7)
            continue;
        int hip = knee, ankle = GAIT_NO_INDEX;
        for (int link = leg->last; link >= leg->first; link = robot->links[link].parent) {
            if (robot->links[link].joint.type != GAIT_JOINT_HINGE ||
                fabs(gait_dot(axis, gait_axis_at(robot, poses, link))) < 0.9)
                continue;
            ankle = link > knee ? link : ankle;
            hip = link < knee ? link : hip;
        }
        const gait_vec3 at = gait_anchor_at(robot, poses, knee);
        const gait_vec3 thigh = gait_sub(gait_anchor_at(robot, poses, hip), at);
        const gait_vec3 shin = gait_sub(
            ankle == GAIT_NO_INDEX ? gait_tip_at(leg, poses) : gait_anchor_at(robot, poses, ankle),
            at);
        const double shorter =
            fmin(gait_length(gait_across(thigh, axis)), gait_length(gait_across(shin, axis)));
        if (shorter > best) {
            best = shorter;
            leg->hip = hip;
            leg->knee = knee;
            leg->ankle = ankle;
        } else if (leg->hip == GAIT_NO_INDEX) {
            leg->hip = knee;
        }
    }
}

// The middle of the underside of a foot that is level.
static gait_vec3 find_sole(const gait_robot *robot, const gait_pose *poses, int foot)
{
    gait_vec3 sole = {0, 0, gait_lowest_point(robot, poses, foot)};
    for (int i = 0; i < 4; i++) {
        const gait_vec3 side = gait_axis_direction(i);
        sole = gait_add_scaled(sole, side, reach_along(robot, foot, poses[foot], side) / 2);
    }
    return gait_transform(gait_pose_inverse(poses[foot]), sole);
}

void gait_keep_legs(const gait_robot *robot, const gait_pose *poses, gait_limbs *limbs)
{
    // Legs come in pairs, and could reach about as far below the trunk as any pair.
    const double trunk = gait_trunk_centre_at(robot, poses).z;
    double depths[GAIT_MAX_LINKS] = {0}, deepest = 0;
    for (int i = 0; i < limbs->count; i++) {
        const gait_limb *limb = &limbs->items[i];
        if (limb->length > 0 && (limbs->count == 1 || has_twin(robot, poses, limbs, limb)))
            depths[i] = trunk - top_of(robot, poses, limb) + limb->length;
        deepest = fmax(deepest, depths[i]);
    }
    int count = 0;
    for (int i = 0; i < limbs->count; i++)
        if (depths[i] > 0.7 * deepest)
            limbs->items[count++] = limbs->items[i];
    limbs->count = count;
    for (int i = 0; i < count; i++) {
        gait_limb *leg = &limbs->items[i];
        find_knee(robot, poses, leg);
        if (count > 2)
            leg->ankle = GAIT_NO_INDEX; // only a biped needs its feet flat
        if (leg->ankle != GAIT_NO_INDEX && isfinite(gait_lowest_point(robot, poses, leg->last)))
            leg->tip = find_sole(robot, poses, leg->last);
    }
}
