// What a robot may be asked to do.
#ifndef GAIT_SIM_TASK_GOALS_H
#define GAIT_SIM_TASK_GOALS_H

#include "base/random.h"
#include "sim/task/twist.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    gait_twist way; // the motion that counts as progress, as a share of each axis
    bool follows;   // commands say what counts instead
} gait_goal;

enum {
    GAIT_GOAL_COUNT = 7
};

extern const gait_goal gait_goals[GAIT_GOAL_COUNT];

// It has a straight course, from which turning away is a fault.
static inline bool gait_goal_is_straight(const gait_goal *goal)
{
    return !goal->follows && goal->way.axes[GAIT_TURN] == 0;
}

// It is the same in a left-right mirror, and within reach of a robot that moves in one plane.
static inline bool gait_goal_is_even(const gait_goal *goal)
{
    return goal->way.axes[GAIT_TURN] == 0 && goal->way.axes[GAIT_SIDE] == 0;
}

// A command to train on, within `top`.
gait_twist gait_draw_command(gait_twist top, gait_rng *rng);

#endif
