// A run of format 1 saved no guesses, so its robot is posed by the rules that it was trained under.
// They are the first steps of today's: no names, no trial of standing, no loops and no balancing.
#include "robots/anatomy/posing.h"

#include <stdlib.h>

// z, unless a URDF file's limbs clearly hang along y.
static gait_vec3 guess_up(gait_posing *self)
{
    const gait_vec3 rise = gait_mean_rise(self->robot, self->poses, &self->limbs);
    const bool along_y = self->draft->urdf && self->limbs.count >= 2 &&
                         fabs(rise.y) > fmax(0.25, fmax(fabs(rise.x), 2 * fabs(rise.z)));
    return along_y ? (gait_vec3){0, copysign(1, rise.y), 0} : GAIT_Z_AXIS;
}

static gait_limbs guess_legs(const gait_posing *self)
{
    return gait_find_legs(self->robot, self->poses, &self->limbs);
}

static bool search(gait_posing *self)
{
    return self->legs.count >= 2 && gait_find_stance(self);
}

static bool stay_as_written(gait_posing *self)
{
    (void)self;
    return false;
}

bool gait_pose_as_format_1(gait_posing *self, const gait_keyframe *key)
{
    static const gait_guessers for_trees = {guess_up, guess_legs, gait_forward_by_build, search};
    static const gait_guessers for_linkages = {guess_up, guess_legs, gait_forward_by_build,
                                               stay_as_written};
    const int loop_count = self->robot->loop_count;
    self->guess = loop_count > 0 ? &for_linkages : &for_trees;
    self->robot->loop_count = 0;
    free(self->limbs.items);
    self->limbs = gait_find_limbs(self->robot, self->poses);
    const bool posed = gait_orient(self) && gait_choose_pose(self, key);
    self->robot->loop_count = loop_count;
    return posed;
}
