// Which limbs are legs, and which of their joints are hips, knees and ankles.
#include "base/memory.h"
#include "robots/anatomy/posing.h"

#include <stdlib.h>

#define ALIKE 0.25 // of a limb's length

static bool are_alike(const gait_limb *a, const gait_limb *b)
{
    return a->joint_count == b->joint_count &&
           fabs(a->length - b->length) < ALIKE * fmax(a->length, b->length);
}

static double top_of(const gait_robot *robot, const gait_pose *poses, const gait_limb *limb)
{
    return gait_anchor_at(robot, poses, limb->first).z;
}

static bool has_twin(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs,
                     const gait_limb *limb)
{
    for (const gait_limb *other = limbs->items; other < limbs->items + limbs->count; other++) {
        const double tolerance = ALIKE * fmax(limb->length, other->length);
        if (other != limb && are_alike(limb, other) &&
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
        sole = gait_add_scaled(sole, side, gait_link_reach(robot, foot, poses[foot], side) / 2);
    }
    return gait_transform(gait_pose_inverse(poses[foot]), sole);
}

gait_limbs gait_find_legs(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs)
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
    gait_limbs legs = {0};
    for (int i = 0; i < limbs->count; i++)
        if (depths[i] > 0.7 * deepest)
            *GAIT_APPEND(legs.items, legs.count) = limbs->items[i];
    for (int i = 0; i < legs.count; i++) {
        gait_limb *leg = &legs.items[i];
        find_knee(robot, poses, leg);
        if (legs.count > 2)
            leg->ankle = GAIT_NO_INDEX; // only a biped needs its feet flat
        if (leg->ankle != GAIT_NO_INDEX && isfinite(gait_lowest_point(robot, poses, leg->last)))
            leg->tip = find_sole(robot, poses, leg->last);
    }
    return legs;
}

gait_limbs gait_likeliest_legs(const gait_robot *robot, const gait_limbs *limbs)
{
    bool arms[GAIT_MAX_LINKS] = {0};
    for (int i = 0; i < limbs->count; i++)
        arms[i] = gait_named_as_arm(robot, &limbs->items[i]);
    gait_limbs best = {0};
    double longest = 0;
    for (int i = 0; i < limbs->count; i++) {
        gait_limbs set = {0};
        double length = 0;
        for (int k = 0; k < limbs->count; k++)
            if (arms[k] == arms[i] && are_alike(&limbs->items[i], &limbs->items[k])) {
                *GAIT_APPEND(set.items, set.count) = limbs->items[k];
                length += limbs->items[k].length * (arms[k] ? 0.3 : 1);
            }
        free(length > longest ? best.items : set.items);
        best = length > longest ? set : best;
        longest = fmax(longest, length);
    }
    return best;
}

bool gait_are_surely_legs(const gait_robot *robot, const gait_limbs *likeliest)
{
    return likeliest->count > 2 || (likeliest->count > 0 && likeliest->items[0].joint_count >= 3 &&
                                    gait_named_as_leg(robot, &likeliest->items[0]));
}

// Whether a limb hangs straight down, and well below the trunk and every other limb.
static bool stands_alone(const gait_posing *self, const gait_limb *limb)
{
    const double foot = gait_tip_at(limb, self->poses).z;
    double others = gait_lowest_point(self->robot, self->poses, self->robot->root);
    for (int i = 0; i < self->limbs.count; i++)
        if (&self->limbs.items[i] != limb)
            others = fmin(others, gait_tip_at(&self->limbs.items[i], self->poses).z);
    return others - foot > 0.4 * limb->length &&
           top_of(self->robot, self->poses, limb) - foot > 0.7 * limb->length;
}

gait_limbs gait_guess_legs(const gait_posing *self)
{
    const gait_robot *robot = self->robot;
    // Long arms may reach as low as legs, but they are named as arms and start far higher.
    double hips = INFINITY;
    for (int i = 0; i < self->limbs.count; i++)
        if (gait_named_as_leg(robot, &self->limbs.items[i]))
            hips = fmin(hips, top_of(robot, self->poses, &self->limbs.items[i]));
    gait_limbs limbs = {0};
    for (int i = 0; i < self->limbs.count; i++) {
        const gait_limb *limb = &self->limbs.items[i];
        if (!gait_named_as_arm(robot, limb) ||
            top_of(robot, self->poses, limb) < hips + ALIKE * limb->length)
            *GAIT_APPEND(limbs.items, limbs.count) = *limb;
    }
    gait_limbs legs = gait_find_legs(robot, self->poses, &limbs);
    free(limbs.items);
    // A hopper's one leg has no twin, though its arms may have.
    for (int i = 0; i < self->limbs.count && legs.count <= 2; i++) {
        gait_limb *limb = &self->limbs.items[i];
        if (!has_twin(robot, self->poses, &self->limbs, limb) && stands_alone(self, limb)) {
            free(legs.items);
            return gait_find_legs(robot, self->poses, &(gait_limbs){limb, 1});
        }
    }
    return legs;
}
