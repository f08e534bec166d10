// The joints that no motor drives but others decide: by mimicry, a tendon or a closed loop.
#include "base/memory.h"
#include "robots/draft.h"

#include <stdlib.h>

#define MOST_STEPS 40
#define LONGEST_STEP 0.3   // rad, so that a linkage stays on the side that it starts on
#define CLOSED 1e-9        // of the loop's size: good enough to differentiate
#define NEARLY_CLOSED 1e-3 // typed figures leave a planar loop this far out of its plane
#define SPRUNG 0.1         // how readily a joint with a spring yields, beside a free one

// How fast one unknown widens one loop's gap. A link has three unknowns, for a ball's sake.
typedef struct {
    int loop, unknown;
    gait_vec3 rate;
} slope;

typedef struct {
    const gait_robot *robot;
    gait_joint_position *positions;
    gait_pose *poses;
    gait_vec3 *gaps; // per loop, from its second anchor to its first
    slope *slopes;
    int slope_count;
    double size; // m from a joint to the anchor that it moves, at most
} linkage;

static void follow_leaders(const gait_robot *robot, gait_joint_position *positions)
{
    for (int i = 0; i < robot->link_count; i++) {
        const gait_joint *joint = &robot->links[i].joint;
        if (joint->leader != GAIT_NO_INDEX)
            positions[i].value = joint->ratio * positions[joint->leader].value + joint->offset;
    }
}

static bool is_passive(const gait_robot *robot, int link)
{
    return robot->links[link].joint.leader == GAIT_NO_INDEX &&
           gait_link_actuator(robot, link) == GAIT_NO_INDEX;
}

// The passive joints along a tendon whose length is held share what it lacks.
static void follow_tendons(const gait_robot *robot, gait_joint_position *positions)
{
    for (int i = 0; i < robot->tendon_count; i++) {
        const gait_tendon *tendon = &robot->tendons[i];
        const gait_joint_sum *sum = &tendon->length;
        double lack = tendon->low, squares = 0;
        for (int k = 0; k < sum->count && tendon->low == tendon->high; k++) {
            lack -= sum->weights[k] * positions[sum->links[k]].value;
            squares += is_passive(robot, sum->links[k]) ? pow(sum->weights[k], 2) : 0;
        }
        for (int k = 0; k < sum->count && squares > 0; k++)
            if (is_passive(robot, sum->links[k]))
                positions[sum->links[k]].value += lack * sum->weights[k] / squares;
    }
}

static double yield_of(const gait_joint *joint)
{
    return joint->stiffness > 0 ? SPRUNG : 1;
}

static void add_slopes(linkage *self, int loop, int link, gait_vec3 point, double sign)
{
    const gait_joint *joint = &self->robot->links[link].joint;
    const bool follows = joint->leader != GAIT_NO_INDEX;
    const int mover = follows ? joint->leader : link;
    const gait_vec3 arm = gait_sub(point, gait_transform(self->poses[link], joint->anchor));
    self->size = fmax(self->size, gait_length(arm));
    if (gait_link_actuator(self->robot, mover) != GAIT_NO_INDEX)
        return;
    const double factor =
        sign * (follows ? joint->ratio : 1) * yield_of(&self->robot->links[mover].joint);
    const int count = joint->type == GAIT_JOINT_BALL ? 3 : gait_joint_has_value(joint);
    for (int i = 0; i < count; i++) {
        const gait_vec3 axis = gait_rotate(self->poses[link].rotation,
                                           count == 3 ? gait_axis_direction(2 * i) : joint->axis);
        const gait_vec3 rate = joint->type == GAIT_JOINT_SLIDE ? axis : gait_cross(axis, arm);
        *GAIT_APPEND(self->slopes, self->slope_count) =
            (slope){loop, 3 * mover + i, gait_scale(rate, factor)};
    }
}

// Finds the gaps and their slopes, and returns the widest gap.
static double linearise(linkage *self)
{
    const gait_robot *robot = self->robot;
    gait_robot_poses(robot, self->positions, self->poses);
    self->slope_count = 0;
    double widest = 0;
    for (int i = 0; i < robot->loop_count; i++) {
        const gait_loop *loop = &robot->loops[i];
        int links[2] = {loop->links[0], loop->links[1]};
        gait_vec3 points[2];
        for (int end = 0; end < 2; end++)
            points[end] =
                gait_transform(links[end] == GAIT_WORLD ? GAIT_ORIGIN : self->poses[links[end]],
                               loop->anchors[end]);
        self->gaps[i] = gait_sub(points[0], points[1]);
        widest = fmax(widest, gait_length(self->gaps[i]));
        while (links[0] != links[1]) {
            const int end = links[1] > links[0];
            add_slopes(self, i, links[end], points[end], end ? -1 : 1);
            links[end] = robot->links[links[end]].parent;
        }
    }
    return widest;
}

// The smallest change of the unknowns that best closes the gaps, which it uses up. Conjugate
// gradients on the normal equations cope with a planar loop's idle row and a rod's idle spin.
static double *solve(const linkage *self)
{
    const int count = 3 * self->robot->link_count, loops = self->robot->loop_count;
    const slope *const end = self->slopes ? self->slopes + self->slope_count : NULL;
    double *step = GAIT_NEW(double, 3 * count), *heading = step + count, *descent = heading + count;
    gait_vec3 *effects = GAIT_NEW(gait_vec3, loops);
    double first = 0, last = INFINITY;
    for (int turn = 0; turn < 6 * loops; turn++) {
        double steepness = 0, effect = 0;
        for (const slope *s = self->slopes; s < end; s++)
            descent[s->unknown] -= gait_dot(s->rate, self->gaps[s->loop]);
        for (int i = 0; i < count; i++)
            steepness += descent[i] * descent[i];
        first = fmax(first, steepness);
        if (steepness <= 1e-16 * first)
            break;
        for (int i = 0; i < count; i++) {
            heading[i] = descent[i] + steepness / last * heading[i];
            descent[i] = 0;
        }
        last = steepness;
        for (const slope *s = self->slopes; s < end; s++)
            effects[s->loop] = gait_add_scaled(effects[s->loop], s->rate, heading[s->unknown]);
        for (int i = 0; i < loops; i++)
            effect += gait_dot(effects[i], effects[i]);
        for (int i = 0; i < count; i++)
            step[i] += steepness / effect * heading[i];
        for (int i = 0; i < loops; i++) {
            self->gaps[i] = gait_add_scaled(self->gaps[i], effects[i], steepness / effect);
            effects[i] = (gait_vec3){0};
        }
    }
    free(effects);
    return step;
}

// One Gauss-Newton step within the joints' limits. Returns its length.
static double close_gaps(const linkage *self)
{
    const gait_robot *robot = self->robot;
    double *step = solve(self), longest = 0;
    for (int i = 0; i < 3 * robot->link_count; i++) {
        step[i] *= yield_of(&robot->links[i / 3].joint);
        longest = fmax(longest, fabs(step[i]));
    }
    const double *own = step;
    for (int i = 0; i < robot->link_count; i++, own += 3) {
        const gait_joint *joint = &robot->links[i].joint;
        gait_joint_position *position = &self->positions[i];
        const gait_vec3 turn =
            gait_scale((gait_vec3){own[0], own[1], own[2]}, fmin(1, LONGEST_STEP / longest));
        if (joint->type == GAIT_JOINT_BALL)
            position->pose.rotation = gait_quat_mul(
                position->pose.rotation, gait_quat_about(gait_normalize(turn), gait_length(turn)));
        else if (turn.x != 0)
            position->value = gait_clamp(position->value + turn.x, joint->low, joint->high);
    }
    free(step);
    follow_leaders(robot, self->positions);
    return longest;
}

bool gait_robot_follow(const gait_robot *robot, gait_joint_position *positions)
{
    follow_tendons(robot, positions);
    follow_leaders(robot, positions);
    if (robot->loop_count == 0)
        return true;
    linkage self = {.robot = robot,
                    .positions = positions,
                    .poses = GAIT_NEW(gait_pose, robot->link_count),
                    .gaps = GAIT_NEW(gait_vec3, robot->loop_count)};
    double gap = linearise(&self);
    for (int i = 0; i < MOST_STEPS && gap > CLOSED * self.size && close_gaps(&self) > CLOSED; i++)
        gap = linearise(&self);
    free(self.poses);
    free(self.gaps);
    free(self.slopes);
    return gap <= NEARLY_CLOSED * self.size;
}
