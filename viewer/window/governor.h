// Chooses the best quality at which frames still come 30 times a second.
#ifndef GAIT_VIEWER_WINDOW_GOVERNOR_H
#define GAIT_VIEWER_WINDOW_GOVERNOR_H

#include "viewer/scene/scene.h"

// Set `quality` and zero the rest to start.
typedef struct {
    gait_quality quality;
    int slow;     // frames that were too slow, less those that were not
    int easy;     // frames in a row with time to spare
    int setbacks; // each doubles the wait for a rise, so that the picture does not flicker
} gait_governor;

// Takes the seconds that a frame took to make.
void gait_govern(gait_governor *governor, double seconds);

#endif
