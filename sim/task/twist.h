// A velocity over the ground, along and about the robot's own heading.
#ifndef GAIT_SIM_TASK_TWIST_H
#define GAIT_SIM_TASK_TWIST_H

typedef enum {
    GAIT_SPEED, // m/s ahead
    GAIT_TURN,  // rad/s anticlockwise
    GAIT_SIDE,  // m/s to the left
    GAIT_TWIST_AXES
} gait_twist_axis;

typedef struct {
    double axes[GAIT_TWIST_AXES];
} gait_twist;

#define GAIT_REVERSE_SHARE 0.6 // of the top speed, that may be asked for backward

// A command from each axis's share of the top command.
static inline gait_twist gait_twist_of_top(gait_twist shares, gait_twist top)
{
    for (int axis = 0; axis < GAIT_TWIST_AXES; axis++)
        shares.axes[axis] *= top.axes[axis];
    return shares;
}

#endif
