// What a gamepad's sticks ask of a controller.
#ifndef GAIT_VIEWER_WINDOW_GAMEPAD_H
#define GAIT_VIEWER_WINDOW_GAMEPAD_H

#include "sim/task/twist.h"
#include "viewer/draw/flat.h"

// As GLFW has them: from -1 to 1, with y growing as a stick is pulled back. Zeroed, it is at rest.
typedef struct {
    gait_point left, right;
} gait_gamepad;

// Each axis's share of the top command. The left stick travels, and the right one turns.
gait_twist gait_gamepad_shares(gait_gamepad pad);

#endif
