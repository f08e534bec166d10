#include "sim/task/goals.h"

#include "base/geometry.h"

const gait_goal gait_goals[] = {
    {"forward", .way.axes[GAIT_SPEED] = 1},
    {"backward", .way.axes[GAIT_SPEED] = -1},
    {"left", .way.axes[GAIT_SIDE] = 1},
    {"right", .way.axes[GAIT_SIDE] = -1},
    {"turn-left", .way.axes[GAIT_TURN] = 1},
    {"turn-right", .way.axes[GAIT_TURN] = -1},
    {"follow", .follows = true},
};

// People mostly ask for one thing at a time, and often for all of it, so those commands are common.
// A robot cannot do its utmost on every axis at once, so such a command is scaled down.
gait_twist gait_draw_command(gait_twist top, gait_rng *rng)
{
    static const double chance_of_use[] = {
        [GAIT_SPEED] = 0.8, [GAIT_TURN] = 0.55, [GAIT_SIDE] = 0.4};
    const double overreach = 1.25, largest_blend = 1.15;
    gait_twist shares = {0};
    double size = 0;
    for (int axis = 0; axis < GAIT_TWIST_AXES; axis++) {
        const double lowest = axis == GAIT_SPEED ? -GAIT_REVERSE_SHARE : -1;
        const double share = gait_clamp(overreach * gait_rng_uniform(rng, lowest, 1), lowest, 1);
        if (gait_rng_uniform(rng, 0, 1) < chance_of_use[axis] && top.axes[axis] > 0)
            shares.axes[axis] = share;
        size = hypot(size, shares.axes[axis]);
    }
    for (int axis = 0; size > largest_blend && axis < GAIT_TWIST_AXES; axis++)
        shares.axes[axis] *= largest_blend / size;
    return gait_twist_of_top(shares, top);
}
