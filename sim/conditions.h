// The world's flags. A value written LOW..HIGH is drawn anew for each episode.
#ifndef GAIT_SIM_CONDITIONS_H
#define GAIT_SIM_CONDITIONS_H

#include "base/param.h"

typedef struct {
    double timestep;     // s; NAN chooses one for the robot
    gait_range friction; // against the ground; NAN keeps the file's
    gait_range strength; // of every motor, as a share of the file's
    gait_range payload;  // kg on the trunk
    gait_range push;     // m/s that a shove adds to the robot, every few seconds
    // Each is "VALUE" for all driven joints, "JOINT=VALUE", or a list of these with commas.
    char backlash[GAIT_TEXT_SIZE];
    char delay[GAIT_TEXT_SIZE];
    char resolution[GAIT_TEXT_SIZE];
    char terrain[GAIT_TEXT_SIZE]; // "flat", "slope:10deg", "rough:1cm" or "steps:2cm"
} gait_world_def;

extern const gait_param gait_world_params[];

#endif
