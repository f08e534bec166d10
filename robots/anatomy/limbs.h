// Which of a robot's limbs are legs, and the poses in which they hold it up.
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

gait_limbs gait_find_limbs(const gait_robot *robot, const gait_pose *poses);
// Drops arms, heads and tails, and finds the hips, knees and ankles of the rest.
void gait_keep_legs(const gait_robot *robot, const gait_pose *poses, gait_limbs *limbs);

// Changes the leg joints of `positions` to a sound stance: feet level and around the centre of
// mass, knees bent and off the ground, joints off their limits. Failing that it takes one that
// is only stable, and failing that it is false and changes nothing.
bool gait_find_stance(const gait_robot *robot, const gait_limbs *legs,
                      gait_joint_position *positions);

#endif
