// Bends legs to stand on, by least squares. Each leg is fitted on its own and by the same rules, so
// mirrored legs come out mirrored.
#include "base/memory.h"
#include "robots/anatomy/posing.h"
#include "robots/prepare/ranges.h"

#include <stdlib.h>

// A standing leg's height over the length of its bones.
#define CROUCH 0.75
#define UPRIGHT_CROUCH 0.95 // with one leg or two
#define SPRAWLED_SHIN 0.9   // of the shin alone, where the thigh sticks out level

#define SPLAY 0.1    // of a sprawling leg's length: how far its foot stands outside its knee
#define PARALLEL 0.9 // the cosine within which two axes count as one

// The weights of the aims. Lengths count in leg lengths, and angles in rad.
#define ON_FLOOR 10
#define IN_PLACE 3
#define SOLE_LEVEL 5
#define BENDING_JOINT 0.1 // holds a joint as written if it folds the leg; any other has weight 1

enum {
    BALANCING_ROUNDS = 4,
    STEPS = 16,  // of Gauss-Newton
    SWEEPS = 40, // of coordinate descent, in each
};

// What a leg aims at, each as one weighted error.
enum {
    AIM_HEIGHT,
    AIM_SIDEWAYS,
    AIM_AHEAD,
    AIM_SOLE, // three: about x, y and z
    AIM_JOINTS = AIM_SOLE + 3,
    AIM_COUNT = AIM_JOINTS + GAIT_MAX_LEG_JOINTS,
};

typedef struct {
    int link;
    double low, high;
    double home, weight; // where it would rather stay, and how much
} fitted_joint;

typedef struct {
    const gait_posing *posing;
    const gait_limb *leg;
    fitted_joint joints[GAIT_MAX_LEG_JOINTS]; // the driven ones, from the top down
    int joint_count;
    bool sprawls;             // it sticks out sideways, where a mammal's hangs under its hip
    gait_vec3 sideways, step; // level unit vectors: along the hip's axis, and ahead or outwards
    gait_vec3 tip;            // as written
    gait_quat sole;           // likewise
    double floor;             // its height
    double lead;              // how far ahead of its hip the foot goes
} leg_fit;

// The height of the floor that would suit this leg best.
static double floor_for(const leg_fit *fit)
{
    const gait_posing *self = fit->posing;
    const gait_limb *leg = fit->leg;
    const gait_bones bones = gait_leg_bones(self->robot, self->poses, leg);
    const double hip = gait_posing_anchor(self, leg->hip).z;
    const double length = gait_length(bones.thigh) + gait_length(bones.shin);
    if (leg->ankle != GAIT_NO_INDEX) {
        const double ankle = gait_posing_anchor(self, leg->ankle).z;
        return hip - gait_clamp(hip - ankle, CROUCH * length, UPRIGHT_CROUCH * length) -
               (ankle - fit->tip.z);
    }
    if (fit->sprawls) {
        const double belly = gait_lowest_point(self->robot, self->poses, self->robot->root);
        return fmin(hip - SPRAWLED_SHIN * gait_length(bones.shin),
                    belly - GAIT_KNEE_CLEARANCE * leg->length);
    }
    if (leg->knee == GAIT_NO_INDEX)
        return hip - length;
    return hip - (self->legs.count <= 2 ? UPRIGHT_CROUCH : CROUCH) * length;
}

// Its hip bends it outwards, or an upright hinge above the hip swings it.
static bool sprawls(const gait_posing *self, const gait_limb *leg, gait_vec3 sideways)
{
    bool swings = false;
    for (int link = leg->last; link >= leg->first; link = self->robot->links[link].parent)
        swings |=
            link < leg->hip && fabs(gait_axis_at(self->robot, self->poses, link).z) > PARALLEL;
    return self->legs.count > 2 && (swings || fabs(gait_cross(self->ahead, sideways).z) < PARALLEL);
}

static leg_fit begin_fit(const gait_posing *self, const gait_limb *leg)
{
    const gait_robot *robot = self->robot;
    const gait_vec3 hip_axis = gait_axis_at(robot, self->poses, leg->hip);
    int actuators[GAIT_MAX_LEG_JOINTS];
    leg_fit fit = {.posing = self,
                   .leg = leg,
                   .joint_count = gait_limb_actuators(robot, leg, actuators),
                   .sideways = gait_normalize(gait_across(hip_axis, GAIT_Z_AXIS)),
                   .tip = gait_tip_at(leg, self->poses),
                   .sole = self->poses[leg->last].rotation};
    for (int i = 0; i < fit.joint_count; i++) {
        fitted_joint *joint = &fit.joints[i];
        joint->link = robot->actuators[actuators[i]].link;
        gait_roomy_range(robot, joint->link, &joint->low, &joint->high);
        joint->home = gait_clamp(robot->standing[joint->link].value, joint->low, joint->high);
        const gait_vec3 axis = gait_axis_at(robot, self->poses, joint->link);
        joint->weight = fabs(gait_dot(axis, hip_axis)) > PARALLEL ? BENDING_JOINT : 1;
    }
    fit.sprawls = sprawls(self, leg, fit.sideways);
    const gait_vec3 outwards =
        gait_sub(gait_posing_anchor(self, leg->hip), gait_trunk_centre_at(robot, self->poses));
    fit.step = gait_cross(fit.sideways, GAIT_Z_AXIS);
    fit.step =
        gait_scale(fit.step, copysign(1, gait_dot(fit.step, fit.sprawls ? outwards : self->ahead)));
    fit.floor = floor_for(&fit);
    return fit;
}

// False if that pulls a loop apart.
static bool pose_leg(const leg_fit *fit, const double *values)
{
    const gait_posing *self = fit->posing;
    const gait_robot *robot = self->robot;
    for (int i = 0; i < fit->joint_count; i++)
        robot->standing[fit->joints[i].link].value = values[i];
    const bool closed = gait_robot_follow(robot, robot->standing);
    for (int i = fit->leg->first; i <= fit->leg->last; i++)
        if (gait_link_descends(robot, fit->leg->last, i))
            self->poses[i] = gait_link_pose(&robot->links[i], self->poses[robot->links[i].parent],
                                            &robot->standing[i]);
    return closed;
}

// Poses the leg, and gives how far it is from each aim. Returns as pose_leg does.
static bool find_errors(const leg_fit *fit, const double *values, double errors[AIM_COUNT])
{
    const gait_posing *self = fit->posing;
    const gait_limb *leg = fit->leg;
    const bool closed = pose_leg(fit, values);
    memset(errors, 0, AIM_COUNT * sizeof *errors);
    const gait_vec3 tip = gait_tip_at(leg, self->poses);
    errors[AIM_HEIGHT] = ON_FLOOR * (tip.z - fit->floor) / leg->length;
    errors[AIM_SIDEWAYS] =
        IN_PLACE * gait_dot(gait_sub(tip, fit->tip), fit->sideways) / leg->length;
    if (leg->knee != GAIT_NO_INDEX) {
        const gait_vec3 above = gait_posing_anchor(self, fit->sprawls ? leg->knee : leg->hip);
        const double lead = fit->sprawls ? SPLAY * leg->length : fit->lead;
        errors[AIM_AHEAD] =
            IN_PLACE * (gait_dot(gait_sub(tip, above), fit->step) - lead) / leg->length;
    }
    if (leg->ankle != GAIT_NO_INDEX) {
        const gait_vec3 tilt = gait_quat_to_vector(
            gait_quat_mul(self->poses[leg->last].rotation, gait_quat_inverse(fit->sole)));
        errors[AIM_SOLE] = SOLE_LEVEL * tilt.x;
        errors[AIM_SOLE + 1] = SOLE_LEVEL * tilt.y;
        errors[AIM_SOLE + 2] = tilt.z;
    }
    for (int i = 0; i < fit->joint_count; i++)
        errors[AIM_JOINTS + i] = fit->joints[i].weight * (values[i] - fit->joints[i].home);
    return closed;
}

static double dot(const double a[AIM_COUNT], const double b[AIM_COUNT])
{
    double sum = 0;
    for (int i = 0; i < AIM_COUNT; i++)
        sum += a[i] * b[i];
    return sum;
}

// One Gauss-Newton step. Coordinate descent solves it, since that can respect the joints' limits.
static void improve(const leg_fit *fit, double *values)
{
    const double nudge = 1e-6, longest_step = 0.3;
    double errors[AIM_COUNT], slopes[GAIT_MAX_LEG_JOINTS][AIM_COUNT] = {0};
    double start[GAIT_MAX_LEG_JOINTS] = {0};
    if (!find_errors(fit, values, errors))
        return;
    for (int j = 0; j < fit->joint_count; j++) {
        start[j] = values[j];
        values[j] += nudge;
        find_errors(fit, values, slopes[j]);
        values[j] = start[j];
        for (int i = 0; i < AIM_COUNT; i++)
            slopes[j][i] = (slopes[j][i] - errors[i]) / nudge;
    }
    for (int turn = 0; turn < SWEEPS * fit->joint_count; turn++) {
        const int j = turn % fit->joint_count;
        const double best = values[j] - dot(slopes[j], errors) / dot(slopes[j], slopes[j]);
        const double moved = gait_clamp(best, fmax(fit->joints[j].low, start[j] - longest_step),
                                        fmin(fit->joints[j].high, start[j] + longest_step));
        for (int i = 0; i < AIM_COUNT; i++)
            errors[i] += slopes[j][i] * (moved - values[j]);
        values[j] = moved;
    }
}

// Of two ways to bend, the cheaper has a biped's knee ahead, a quadruped's behind, and a sprawler's
// leg up and out. Kneeling costs more than either.
static double cost_of(const leg_fit *fit, const double *values)
{
    const gait_posing *self = fit->posing;
    const gait_limb *leg = fit->leg;
    double errors[AIM_COUNT];
    if (!find_errors(fit, values, errors))
        return INFINITY;
    const bool kneed = leg->knee != GAIT_NO_INDEX;
    const gait_vec3 knee =
        kneed ? gait_posing_anchor(self, leg->knee) : gait_tip_at(leg, self->poses);
    const double ahead =
        gait_dot(gait_sub(knee, gait_posing_anchor(self, leg->hip)), fit->step) / leg->length;
    const bool kneels = kneed && knee.z - fit->floor < GAIT_KNEE_CLEARANCE * leg->length;
    return dot(errors, errors) + kneels +
           (fit->sprawls || self->legs.count <= 2 ? -0.1 : 0.02) * ahead;
}

// How fast each driven joint bends a knee that a linkage moves. It leaves the leg posed at
// `values`.
static void find_gearing(const leg_fit *fit, double *values, double *gearing)
{
    const gait_robot *robot = fit->posing->robot;
    const double nudge = 1e-4;
    if (robot->loop_count == 0 || fit->leg->knee == GAIT_NO_INDEX)
        return;
    for (int i = 0; i < fit->joint_count; i++) {
        values[i] += nudge;
        pose_leg(fit, values);
        const double nudged = robot->standing[fit->leg->knee].value;
        values[i] -= nudge;
        pose_leg(fit, values);
        gearing[i] = (nudged - robot->standing[fit->leg->knee].value) / nudge;
    }
}

// A linkage that has passed a dead point and come out crossed works its knee the other way.
static bool is_crossed(const leg_fit *fit, double *values, const double *proper_gearing)
{
    double gearing[GAIT_MAX_LEG_JOINTS] = {0};
    find_gearing(fit, values, gearing);
    bool crossed = false;
    for (int i = 0; i < fit->joint_count; i++)
        crossed |= gearing[i] * proper_gearing[i] < -0.1;
    return crossed;
}

// Starts with hip and knee bent each way and not at all. A linkage starts with a slight bend, or it
// might come together inside out.
static void fit_leg(const leg_fit *fit)
{
    const gait_posing *self = fit->posing;
    const double share = self->robot->loop_count > 0 ? 0.2 : 1;
    const double hip_bend = 0.9 * share, knee_bend = 1.3 * share; // rad
    const bool knee_is_driven = gait_link_actuator(self->robot, fit->leg->knee) != GAIT_NO_INDEX;
    gait_joint_position *before = gait_posing_save(self), *best = gait_posing_save(self);
    double least = INFINITY, given[GAIT_MAX_LEG_JOINTS] = {0}, gearing[GAIT_MAX_LEG_JOINTS] = {0};
    for (int i = 0; i < fit->joint_count; i++)
        given[i] = before[fit->joints[i].link].value;
    find_gearing(fit, given, gearing);
    for (int start = 0; start < 9; start++) {
        const int hip_way = start / 3 - 1, knee_way = start % 3 - 1;
        if (knee_way != 0 && !knee_is_driven)
            continue;
        double values[GAIT_MAX_LEG_JOINTS] = {0};
        for (int i = 0; i < fit->joint_count; i++) {
            const fitted_joint *joint = &fit->joints[i];
            const double bend = joint->link == fit->leg->hip    ? hip_bend * hip_way
                                : joint->link == fit->leg->knee ? knee_bend * knee_way
                                                                : 0;
            values[i] = gait_clamp(joint->home + bend, joint->low, joint->high);
        }
        gait_posing_restore(self, before);
        for (int i = 0; i < STEPS; i++)
            improve(fit, values);
        const double cost = cost_of(fit, values);
        if (cost < least && !is_crossed(fit, values, gearing)) {
            least = cost;
            free(best);
            best = gait_posing_save(self);
        }
    }
    gait_posing_restore(self, best);
    free(before);
    free(best);
}

static bool can_be_fitted(const gait_posing *self)
{
    for (int i = 0; i < self->legs.count; i++)
        if (self->legs.items[i].hip == GAIT_NO_INDEX ||
            self->legs.items[i].joint_count > GAIT_MAX_LEG_JOINTS)
            return false;
    // Two limbs on a trunk that lies on the ground are a crawler's arms.
    return self->legs.count > 2 || gait_trunk_is_clear(self);
}

void gait_fit_legs(const gait_posing *self)
{
    if (!can_be_fitted(self))
        return;
    leg_fit *fits = GAIT_NEW(leg_fit, self->legs.count);
    double floor = -INFINITY, lead = 0; // the shortest leg decides the floor
    for (int i = 0; i < self->legs.count; i++) {
        fits[i] = begin_fit(self, &self->legs.items[i]);
        floor = fmax(floor, fits[i].floor);
    }
    for (int round = 0; round < BALANCING_ROUNDS; round++) {
        for (int i = 0; i < self->legs.count; i++) {
            fits[i].floor = floor;
            fits[i].lead = lead;
            fit_leg(&fits[i]);
        }
        gait_make_legal(self->robot, self->robot->standing);
        gait_posing_update(self);
        lead += gait_dot(gait_imbalance(self), self->ahead);
    }
    free(fits);
}
