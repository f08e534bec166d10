// A picture of a robot and a short film of a run, drawn with no display.
#ifndef GAIT_VIEWER_PORTRAIT_H
#define GAIT_VIEWER_PORTRAIT_H

#include "train/run/run.h"

// The bytes of a PNG file of the robot standing, which the caller frees.
// NULL where there is no OpenGL. Call it from one thread at a time.
unsigned char *gait_portrait_png(const gait_robot *robot, int width, int height, size_t *size,
                                 gait_error *error);
// The same for a GIF of a run's saved policy.
unsigned char *gait_film_gif(const gait_run *run, size_t *size, gait_error *error);

#endif
