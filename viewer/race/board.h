// A textbook problem, coloured by what its learner believes.
#ifndef GAIT_VIEWER_RACE_BOARD_H
#define GAIT_VIEWER_RACE_BOARD_H

#include "viewer/draw/canvas.h"
#include "viewer/race/racer.h"

void gait_draw_board(gait_canvas *canvas, gait_rect rect, const gait_racer *racer);

#endif
