// The footfall diagram: a row for each part that meets the ground, with a bar while it does.
#ifndef GAIT_VIEWER_RACE_FOOTFALLS_H
#define GAIT_VIEWER_RACE_FOOTFALLS_H

#include "viewer/draw/canvas.h"
#include "viewer/race/tape.h"

// Covers the last `seconds`, which its axis counts up to `now`. The key goes right of `heading`.
void gait_draw_footfalls(gait_canvas *canvas, gait_rect heading, gait_rect body,
                         const gait_tape *tape, double seconds, double now);

#endif
