// A robot's limbs, their measures and their names, and which of them are legs.
#ifndef GAIT_ROBOTS_ANATOMY_LIMBS_H
#define GAIT_ROBOTS_ANATOMY_LIMBS_H

#include "robots/robot.h"

#define GAIT_DOWN ((gait_vec3){0, 0, -1})

// An unbranched chain of links that ends in a solid one.
typedef struct {
    int first, last; // links
    int joint_count;
    gait_vec3 tip; // in the last link's frame
    double length; // m, through the joints to the tip
    // Links with parallel hinges that fold it; GAIT_NO_INDEX for those that it lacks.
    int hip, knee, ankle;
} gait_limb;

typedef struct {
    gait_limb *items; // the caller frees them
    int count;
} gait_limbs;

// All of these take the pose of every link, with z up and x ahead as far as they are known.

static inline gait_vec3 gait_anchor_at(const gait_robot *robot, const gait_pose *poses, int link)
{
    return gait_transform(poses[link], robot->links[link].joint.anchor);
}

static inline gait_vec3 gait_axis_at(const gait_robot *robot, const gait_pose *poses, int link)
{
    return gait_rotate(poses[link].rotation, robot->links[link].joint.axis);
}

static inline gait_vec3 gait_trunk_centre_at(const gait_robot *robot, const gait_pose *poses)
{
    return gait_transform(poses[robot->root], robot->links[robot->root].centre);
}

static inline gait_vec3 gait_heading_at(const gait_robot *robot, const gait_pose *poses)
{
    return gait_rotate(poses[robot->root].rotation, robot->forward);
}

static inline gait_vec3 gait_tip_at(const gait_limb *limb, const gait_pose *poses)
{
    return gait_transform(poses[limb->last], limb->tip);
}

// The height of the lowest solid point of a link, or of the whole robot for GAIT_NO_INDEX.
// Infinite if there is none.
double gait_lowest_point(const gait_robot *robot, const gait_pose *poses, int link);

// The level rectangle in which a foot would meet the ground, if it gave a little.
typedef struct {
    gait_vec3 middle, size;
} gait_patch;

gait_patch gait_contact_patch(const gait_robot *robot, const gait_pose *poses, int foot);
// Lists those that move a limb, from the top down, and counts them; 0 if there are too many.
int gait_limb_actuators(const gait_robot *robot, const gait_limb *limb,
                        int actuators[GAIT_MAX_LEG_JOINTS]);

// How far a link's solids reach along a unit vector, when the link has `pose`.
double gait_link_reach(const gait_robot *robot, int link, gait_pose pose, gait_vec3 direction);

// The two bones at a knee, from the hip down, as they lie in the plane in which it bends.
typedef struct {
    gait_vec3 thigh, shin;
} gait_bones;

gait_bones gait_leg_bones(const gait_robot *robot, const gait_pose *poses, const gait_limb *leg);
// From tips to hips, over the limbs' length.
gait_vec3 gait_mean_rise(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs);
// Sums of squares of the distances between hips, along each axis.
gait_vec3 gait_hip_spread(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs);

// Of the two sides of a closed loop, only the one that reaches further is part of a limb.
gait_limbs gait_find_limbs(const gait_robot *robot, const gait_pose *poses);
// Leaves out arms, heads and tails by how far down they reach, and finds hips, knees and ankles.
gait_limbs gait_find_legs(const gait_robot *robot, const gait_pose *poses, const gait_limbs *limbs);
// Whichever way is up: the set of like limbs that is longest together, arms counting for little.
gait_limbs gait_likeliest_legs(const gait_robot *robot, const gait_limbs *limbs);
// Whether those are too many for a crawler's arms, or are jointed and named as legs.
bool gait_are_surely_legs(const gait_robot *robot, const gait_limbs *likeliest);

bool gait_named_as_leg(const gait_robot *robot, const gait_limb *limb);
bool gait_named_as_arm(const gait_robot *robot, const gait_limb *limb);

typedef enum {
    GAIT_NAMED_FRONT,
    GAIT_NAMED_LEFT,
} gait_named_axis;

// The axis that parts the legs named front from those named rear, or left from right; else zero.
gait_vec3 gait_named_direction(const gait_robot *robot, const gait_pose *poses,
                               const gait_limbs *legs, gait_named_axis axis);

#endif
