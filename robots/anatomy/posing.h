// What the steps of gait_stand share. They are declared in the order in which they run.
#ifndef GAIT_ROBOTS_ANATOMY_POSING_H
#define GAIT_ROBOTS_ANATOMY_POSING_H

#include "robots/anatomy/limbs.h"
#include "robots/draft.h"
#include "robots/load.h"

#include <string.h>

typedef struct {
    gait_draft *draft;
    gait_robot *robot;
    gait_pose *poses; // for robot->standing
    gait_limbs legs;
    double stride; // m, for a body that does not stand on legs
} gait_posing;

static inline void gait_posing_update(const gait_posing *self)
{
    gait_robot_poses(self->robot, self->robot->standing, self->poses);
}

static inline bool gait_trunk_is_free(const gait_robot *robot)
{
    return robot->links[robot->root].joint.type == GAIT_JOINT_FREE;
}

static inline bool gait_is_auto(const char *text)
{
    return !text[0] || strcasecmp(text, "auto") == 0;
}

// The keyframe that `pose` names, or else one that sounds like a stance, the first, or NULL.
bool gait_choose_keyframe(const gait_draft *draft, const char *pose, const gait_keyframe **key);
// Sets the trunk upright and facing +x, and finds the legs.
bool gait_orient(gait_posing *self, const gait_robot_def *def);
// Without a keyframe it searches for a stance. Joints that `pose` sets have the last word.
bool gait_choose_pose(const gait_posing *self, const char *pose, const gait_keyframe *key);
// Lowers or raises the robot until it touches the ground, which is supplied if there is none.
bool gait_set_down(const gait_posing *self);
// Fills in the robot's legs.
void gait_list_legs(const gait_posing *self);

#endif
