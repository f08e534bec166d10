// The textbook problem with one continuous state, whose policy and values are curves.
#ifndef GAIT_VIEWER_RACE_REGULATOR_H
#define GAIT_VIEWER_RACE_REGULATOR_H

#include "viewer/draw/canvas.h"
#include "viewer/race/racer.h"

void gait_draw_regulator(gait_canvas *canvas, gait_rect rect, const gait_racer *racer);

#endif
