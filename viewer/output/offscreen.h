// An OpenGL context and a screen that need no display and no GPU.
#ifndef GAIT_VIEWER_OUTPUT_OFFSCREEN_H
#define GAIT_VIEWER_OUTPUT_OFFSCREEN_H

#include "base/error.h"
#include "viewer/draw/gl.h"
#include "viewer/output/image.h"

typedef struct gait_offscreen gait_offscreen;

// Makes its context current on this thread. Free what was made in it before destroying it.
gait_offscreen *gait_offscreen_create(int width, int height, gait_error *error);
void gait_offscreen_destroy(gait_offscreen *offscreen); // accepts NULL
gait_screen gait_offscreen_screen(const gait_offscreen *offscreen, double scale);
// What has been drawn. The pixels last until the next call.
gait_image gait_offscreen_read(gait_offscreen *offscreen);

#endif
