// Takes pictures of one world with no display, for a program that has OpenGL work of its own.
#ifndef GAIT_VIEWER_STUDIO_H
#define GAIT_VIEWER_STUDIO_H

#include "sim/physics/world.h"

typedef struct gait_studio gait_studio;

gait_studio *gait_studio_create(const gait_world *world); // borrows it
void gait_studio_destroy(gait_studio *studio);            // accepts NULL
// Fills three bytes to a pixel, top row first. The thread's EGL context is left as it was.
bool gait_studio_shoot(gait_studio *studio, int width, int height, unsigned char *rgb,
                       gait_error *error);

#endif
