// What the steps of gait_stand share. They work on robot->standing.
#ifndef GAIT_ROBOTS_ANATOMY_POSING_H
#define GAIT_ROBOTS_ANATOMY_POSING_H

#include "robots/anatomy/limbs.h"
#include "robots/draft.h"
#include "robots/load.h"

#include <string.h>

#define GAIT_KNEE_CLEARANCE 0.15 // of a leg's length, kept under its knee

typedef struct gait_posing gait_posing;

// The guesses that differ between today's rules and those of format 1. Directions are the world's.
typedef struct {
    gait_vec3 (*up)(gait_posing *self);
    gait_limbs (*legs)(const gait_posing *self);
    gait_vec3 (*forward)(const gait_posing *self);
    bool (*stance)(gait_posing *self); // false if it finds no stable one
} gait_guessers;

struct gait_posing {
    gait_draft *draft;
    gait_robot *robot;
    const gait_robot_def *def;
    const gait_guessers *guess;
    gait_pose *poses; // for robot->standing
    gait_limbs limbs; // all of them
    gait_limbs legs;  // those that it could stand on, the way up that it now is
    gait_vec3 ahead;  // the level direction in which stances are balanced
    bool turned_over; // up is not the file's
    bool quiet;       // a trial, which leaves no notes
};

static inline void gait_posing_update(const gait_posing *self)
{
    gait_robot_poses(self->robot, self->robot->standing, self->poses);
}

static inline gait_vec3 gait_posing_anchor(const gait_posing *self, int link)
{
    return gait_anchor_at(self->robot, self->poses, link);
}

// A copy of the standing pose to go back to, which the caller frees.
gait_joint_position *gait_posing_save(const gait_posing *self);
void gait_posing_restore(const gait_posing *self, const gait_joint_position *saved);

static inline bool gait_trunk_is_free(const gait_robot *robot)
{
    return robot->links[robot->root].joint.type == GAIT_JOINT_FREE;
}

static inline bool gait_is_auto(const char *text)
{
    return !text[0] || strcasecmp(text, "auto") == 0;
}

// The steps, in the order in which they run.

// The keyframe that --pose names. Else one that sounds like a stance or the first, if the robot is
// on its feet in it. Else NULL.
bool gait_choose_keyframe(gait_draft *draft, const gait_robot_def *def, const gait_keyframe **key);
// Sets the trunk upright and facing +x, and finds the legs.
bool gait_orient(gait_posing *self);
// Searches for a stance unless --pose names one. Joints that --pose sets have the last word.
bool gait_choose_pose(gait_posing *self, const gait_keyframe *key);
// Lowers or raises the robot until it touches the ground, which is supplied if there is none.
bool gait_set_down(const gait_posing *self);
// Fills in the robot's legs, and whether it lies down in spite of them.
void gait_list_legs(const gait_posing *self);
// The steps from gait_orient to gait_choose_pose, as format 1 took them.
bool gait_pose_as_format_1(gait_posing *self, const gait_keyframe *key);

// Orientation.

gait_vec3 gait_guess_up(gait_posing *self);
gait_limbs gait_guess_legs(const gait_posing *self);
gait_vec3 gait_guess_forward(const gait_posing *self);
// By the legs' build alone: x, unless they are clearly made to walk along y.
gait_vec3 gait_forward_by_build(const gait_posing *self);
// Whether a stance is found with this direction up. It changes nothing.
bool gait_could_stand(const gait_posing *self, gait_vec3 up);
// Turns a free trunk, about the world's axes.
void gait_turn_trunk(const gait_posing *self, gait_quat turn);
// Takes the trunk's present attitude as upright, and as facing along a direction.
void gait_set_axes(const gait_posing *self, gait_vec3 ahead);
bool gait_has_ground(const gait_robot *robot);

// Stances.

typedef enum {
    GAIT_STANCE_UNSTABLE,
    GAIT_STANCE_STABLE, // on all its feet, with the trunk clear and balanced
    GAIT_STANCE_SOUND,  // and ready to step: on the tips of its legs, with knees bent and clear
} gait_stance_grade;

// Whether a pose has all of its legs under it, or else most. True for a robot that has none.
bool gait_is_on_its_feet(const gait_robot *robot, const gait_joint_position *positions, bool all);
// Makes the pose legal, and judges it.
gait_stance_grade gait_grade_stance(const gait_posing *self);
bool gait_trunk_is_clear(const gait_posing *self);
// From the middle of the feet to the centre of mass.
gait_vec3 gait_imbalance(const gait_posing *self);
// Bends the legs to put every foot on one floor, around the centre of mass. A foot with an ankle
// keeps the attitude that self->poses gives it.
void gait_fit_legs(const gait_posing *self);
// Takes a sound stance, or failing that a stable one. Failing that it is false and changes nothing.
bool gait_find_stance(const gait_posing *self);
// For one leg, or two side by side: flat soles under the centre of mass, and arms clear of the
// legs. False if it could not balance them.
bool gait_balance_upright(const gait_posing *self);
bool gait_guess_stance(gait_posing *self);

#endif
