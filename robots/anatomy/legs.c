// The legs of the prepared robot, from the limbs that it stands on.
#include "base/memory.h"
#include "robots/anatomy/posing.h"

#include <stdlib.h>

#define FLAT_SOLE 0.08 // of a leg's length: the least that a flat sole spans
#define MIDDLE 0.02    // of a leg's length: closer than this, two places are one

// Marks the links round a loop if any of them is marked. Returns whether that marked more.
static bool spread_round(const gait_robot *robot, const gait_loop *loop, bool *marked)
{
    int links[GAIT_MAX_LINKS], count = 0, known = 0;
    for (int ends[2] = {loop->links[0], loop->links[1]}; ends[0] != ends[1];) {
        int *lower = &ends[ends[1] > ends[0]];
        known += marked[*lower];
        links[count++] = *lower;
        *lower = robot->links[*lower].parent;
    }
    for (int i = 0; i < count && known > 0; i++)
        marked[links[i]] = true;
    return known > 0 && known < count;
}

int gait_limb_actuators(const gait_robot *robot, const gait_limb *limb,
                        int actuators[GAIT_MAX_LEG_JOINTS])
{
    bool moves[GAIT_MAX_LINKS] = {0};
    for (int link = limb->last; link >= limb->first; link = robot->links[link].parent)
        moves[link] = true;
    for (bool spreads = true; spreads;) {
        spreads = false;
        for (int i = 0; i < robot->loop_count; i++)
            spreads |= spread_round(robot, &robot->loops[i], moves);
    }
    int count = 0;
    for (int link = 0; link < robot->link_count; link++) {
        const int actuator = moves[link] ? gait_link_actuator(robot, link) : GAIT_NO_INDEX;
        if (actuator == GAIT_NO_INDEX || robot->actuators[actuator].type == GAIT_ACTUATOR_WHEEL)
            continue;
        if (count == GAIT_MAX_LEG_JOINTS)
            return 0;
        actuators[count++] = actuator;
    }
    return count;
}

static gait_leg leg_of(const gait_posing *self, const gait_limb *limb)
{
    gait_leg leg = {.hip = limb->first, .foot = limb->last, .length = limb->length};
    leg.actuator_count = gait_limb_actuators(self->robot, limb, leg.actuators);
    const gait_patch patch = gait_contact_patch(self->robot, self->poses, limb->last);
    leg.sole = gait_transform(gait_pose_inverse(self->poses[limb->last]), patch.middle);
    leg.flat = limb->ankle != GAIT_NO_INDEX && gait_length(patch.size) > FLAT_SOLE * leg.length;
    return leg;
}

// Half way between hip and sole, with x ahead and y to the left.
static gait_vec3 place_of(const gait_posing *self, const gait_leg *leg)
{
    const gait_vec3 place = gait_scale(gait_add(gait_anchor_at(self->robot, self->poses, leg->hip),
                                                gait_transform(self->poses[leg->foot], leg->sole)),
                                       0.5);
    const gait_vec3 ahead = gait_heading_at(self->robot, self->poses);
    return (gait_vec3){gait_dot(place, ahead), gait_cross(ahead, place).z, 0};
}

static int compare_legs(const void *first, const void *second)
{
    const gait_leg *a = first, *b = second;
    return a->row != b->row ? a->row - b->row : b->side - a->side;
}

static void arrange(const gait_posing *self, gait_leg *legs, int count)
{
    gait_vec3 places[GAIT_MAX_LINKS];
    double middle = 0, tolerance = 0;
    for (int i = 0; i < count; i++) {
        places[i] = place_of(self, &legs[i]);
        middle += places[i].y / count;
        tolerance += MIDDLE * legs[i].length / count;
    }
    for (int i = 0; i < count; i++)
        legs[i].side = (places[i].y > middle + tolerance) - (places[i].y < middle - tolerance);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < i; k++)
            if (legs[k].side == legs[i].side)
                legs[places[i].x > places[k].x + tolerance ? k : i].row++;
    qsort(legs, (size_t)count, sizeof *legs, compare_legs);
}

// The legs that bear it: with the foot down and the trunk clear and, on a biped, the hip well up.
static int count_bearing(const gait_robot *robot, const gait_pose *poses, const gait_limbs *legs)
{
    const double ground = gait_lowest_point(robot, poses, GAIT_NO_INDEX);
    const double belly = gait_lowest_point(robot, poses, robot->root) - ground;
    int count = 0;
    for (int i = 0; i < legs->count; i++) {
        const gait_limb *leg = &legs->items[i];
        const double foot = gait_lowest_point(robot, poses, leg->last) - ground;
        const double hip = gait_anchor_at(robot, poses, leg->first).z - ground;
        count += foot < 0.15 * leg->length && belly > 0.02 * leg->length &&
                 (legs->count > 2 || hip > 0.35 * leg->length);
    }
    return count;
}

bool gait_is_on_its_feet(const gait_robot *robot, const gait_joint_position *positions, bool all)
{
    gait_pose *poses = gait_poses_at(robot, positions);
    const gait_limbs limbs = gait_find_limbs(robot, poses);
    const gait_limbs legs = gait_likeliest_legs(robot, &limbs);
    // On its side, half of a robot's feet may be down.
    const int least = all ? legs.count : legs.count > 2 ? legs.count / 2 + 1 : 1;
    const bool is = !robot->mobile || robot->actuator_count == 0 ||
                    !gait_are_surely_legs(robot, &legs) ||
                    count_bearing(robot, poses, &legs) >= least;
    free(legs.items);
    free(limbs.items);
    free(poses);
    return is;
}

// Legs without collision shapes hang through the floor, or leave the trunk to rest on it.
static bool has_hollow_legs(const gait_posing *self)
{
    const gait_robot *robot = self->robot;
    const double ground = gait_lowest_point(robot, self->poses, GAIT_NO_INDEX);
    gait_name_list hollow = {0};
    for (int i = 0; i < robot->actuator_count && isfinite(ground); i++) {
        const int link = robot->actuators[i].link;
        const bool sunken = robot->links[link].joint.type == GAIT_JOINT_HINGE &&
                            gait_posing_anchor(self, link).z < ground - 0.2 * robot->leg_length;
        if (sunken || (self->limbs.count == 0 &&
                       gait_named_as_leg(robot, &(gait_limb){.first = link, .last = link})))
            gait_name_list_add(&hollow, robot->links[link].name);
    }
    gait_draft_note_names(self->draft, &hollow,
                          "links cannot bear its weight, for lack of collision shapes");
    return hollow.count > 0;
}

void gait_list_legs(const gait_posing *self)
{
    gait_robot *robot = self->robot;
    robot->legs = GAIT_NEW(gait_leg, self->legs.count);
    for (int i = 0; i < self->legs.count && robot->trunk_stands_clear; i++) {
        const gait_leg leg = leg_of(self, &self->legs.items[i]);
        if (leg.actuator_count > 0)
            robot->legs[robot->leg_count++] = leg;
    }
    arrange(self, robot->legs, robot->leg_count);
    robot->lies_down = (robot->mobile && has_hollow_legs(self)) ||
                       !gait_is_on_its_feet(robot, robot->standing, false);
}
