// What surely keeps a robot from walking. In doubt, it may try.
#include "train/evaluate/standing.h"

#include "base/memory.h"
#include "robots/anatomy/limbs.h"
#include "robots/draft.h"

#include <stdlib.h>

#define NEAR_SOLE 0.3   // of a leg's length: an ankle, which can shift its load along the sole
#define KNIFE_EDGE 0.03 // leg lengths: a narrower support is a line

// The potential energy of a robot whose trunk is held while each sole is pushed up with `load` N.
static double energy_at(const gait_robot *robot, const gait_joint_position *positions, double load)
{
    gait_pose *poses = gait_poses_at(robot, positions);
    double energy = 0;
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        energy -= link->mass * gait_dot(robot->gravity, gait_transform(poses[i], link->centre));
        if (gait_joint_has_value(&link->joint))
            energy +=
                link->joint.stiffness * pow(positions[i].value - link->joint.spring_rest, 2) / 2;
    }
    for (int i = 0; i < robot->leg_count; i++)
        energy -= load * gait_transform(poses[robot->legs[i].foot], robot->legs[i].sole).z;
    free(poses);
    return energy;
}

// By virtual work, which sees through loops and mimics.
double gait_holding_torque(const gait_robot *robot, int link, double payload)
{
    const double nudge = 1e-4;
    const double load = -robot->gravity.z * (robot->mass + payload) / robot->leg_count;
    double energies[2];
    bool closed = true;
    for (int i = 0; i < 2; i++) {
        gait_joint_position *positions =
            gait_copy(robot->standing, (size_t)robot->link_count, sizeof *positions);
        positions[link].value += i ? nudge : -nudge;
        closed &= gait_robot_follow(robot, positions);
        energies[i] = energy_at(robot, positions, load);
        free(positions);
    }
    return closed ? (energies[1] - energies[0]) / (2 * nudge) : 0;
}

typedef struct {
    int link;
    double need, limit;
} shortfall;

// The legs' joint that is furthest from bearing its share of the weight.
static shortfall find_weakest(const gait_robot *robot, const gait_pose *poses, double payload,
                              double strength)
{
    shortfall worst = {GAIT_NO_INDEX, 1, 1};
    for (const gait_leg *leg = robot->legs; leg < robot->legs + robot->leg_count; leg++)
        for (int i = 0; i < leg->actuator_count; i++) {
            const gait_actuator *actuator = &robot->actuators[leg->actuators[i]];
            const gait_vec3 to_sole = gait_sub(gait_transform(poses[leg->foot], leg->sole),
                                               gait_anchor_at(robot, poses, actuator->link));
            if (leg->flat && gait_length(to_sole) < NEAR_SOLE * leg->length)
                continue;
            const double need = gait_holding_torque(robot, actuator->link, payload);
            const double rated = need > 0 ? actuator->torque_high : -actuator->torque_low;
            const double limit = strength > 0 ? strength * rated : 0;
            if (fabs(need) * worst.limit > worst.need * limit ||
                (limit == 0 && fabs(need) > worst.need))
                worst = (shortfall){actuator->link, fabs(need), limit};
        }
    return worst;
}

static bool check_strength(const gait_robot *robot, const gait_pose *poses,
                           const gait_world_def *def, gait_error *error)
{
    gait_conditions conditions;
    if (!gait_conditions_resolve(&conditions, def, robot, 0, error))
        return false;
    free(conditions.servos);
    const double mass = robot->mass + conditions.payload.low;
    const shortfall worst =
        find_weakest(robot, poses, conditions.payload.low, conditions.strength.high);
    if (worst.link == GAIT_NO_INDEX)
        return true;
    // Friction, stops and the other legs may yet hold it up.
    gait_stand_result test;
    if (!gait_test_standing(robot, def, &test, error))
        return false;
    free(test.torques);
    if (test.outcome != GAIT_STAND_SINKS && test.outcome != GAIT_STAND_TOPPLES)
        return true;
    const gait_joint *joint = &robot->links[worst.link].joint;
    const char *unit = joint->type == GAIT_JOINT_SLIDE ? "N" : "N m";
    return gait_reject(error,
                       "it cannot walk, as its motors are too weak for its weight: to hold %.3g kg "
                       "on all its feet, joint '%s' needs %.3g %s and has %.3g, and walking takes "
                       "about twice as much; use stronger motors, less mass, or a --pose with "
                       "straighter legs",
                       mass, joint->name, worst.need, unit, worst.limit);
}

// Whether any motor can move a part of the robot along a level direction.
static bool can_shift(const gait_robot *robot, const gait_pose *poses, gait_vec3 direction)
{
    for (int i = 0; i < robot->actuator_count; i++) {
        const int link = robot->actuators[i].link;
        const double along = fabs(gait_dot(gait_axis_at(robot, poses, link), direction));
        if (robot->links[link].joint.type == GAIT_JOINT_SLIDE ? along > 0.05 : along < 0.999)
            return true;
    }
    return false;
}

// A robot on point feet can balance by stepping, but only in a direction in which it can step.
static bool check_balance(const gait_robot *robot, const gait_pose *poses, gait_error *error)
{
    for (int way = 0; way < 2 && robot->links[robot->root].joint.type == GAIT_JOINT_FREE; way++) {
        const gait_vec3 direction = way ? GAIT_Y_AXIS : GAIT_X_AXIS;
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < robot->foot_count && robot->feet[i].expected; i++) {
            const gait_patch patch = gait_contact_patch(robot, poses, robot->feet[i].link);
            low = fmin(low, gait_dot(direction, gait_add_scaled(patch.middle, patch.size, -0.5)));
            high = fmax(high, gait_dot(direction, gait_add_scaled(patch.middle, patch.size, 0.5)));
        }
        for (int i = 0; i < robot->leg_count; i++) {
            const gait_leg *leg = &robot->legs[i];
            const double sole = gait_dot(direction, gait_transform(poses[leg->foot], leg->sole));
            low = fmin(low, sole);
            high = fmax(high, sole);
        }
        if (high - low < KNIFE_EDGE * robot->leg_length && !can_shift(robot, poses, direction))
            return gait_reject(error,
                               "it cannot walk, as it has no way to balance %s: its feet span %.3g "
                               "mm that way under legs of %.3g mm, and no joint moves that way; "
                               "give it larger feet, a joint that does, or a planar base",
                               way ? "sideways" : "fore and aft", 1000 * (high - low),
                               1000 * robot->leg_length);
    }
    return true;
}

bool gait_check_can_walk(const gait_robot *robot, const gait_world_def *def, gait_error *error)
{
    if (robot->leg_count == 0 || robot->gravity.z >= 0)
        return true;
    gait_pose *poses = gait_poses_at(robot, robot->standing);
    const bool may = check_balance(robot, poses, error) && check_strength(robot, poses, def, error);
    free(poses);
    return may;
}
