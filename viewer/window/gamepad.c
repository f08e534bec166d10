#include "viewer/window/gamepad.h"

#include <math.h>

static const double DEAD_ZONE = 0.15; // a worn stick comes to rest anywhere within this

static double share_of(double deflection)
{
    return copysign(fmin(fmax(fabs(deflection) - DEAD_ZONE, 0) / (1 - DEAD_ZONE), 1), deflection);
}

gait_twist gait_gamepad_shares(gait_gamepad pad)
{
    const double ahead = share_of(-pad.left.y);
    return (gait_twist){{[GAIT_SPEED] = ahead < 0 ? GAIT_REVERSE_SHARE * ahead : ahead,
                         [GAIT_TURN] = share_of(-pad.right.x),
                         [GAIT_SIDE] = share_of(-pad.left.x)}};
}
