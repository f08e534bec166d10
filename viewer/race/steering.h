// What a controller is asked for and what it makes of that, as arrows and in figures.
#ifndef GAIT_VIEWER_RACE_STEERING_H
#define GAIT_VIEWER_RACE_STEERING_H

#include "viewer/draw/canvas.h"
#include "viewer/race/racer.h"

#define GAIT_DASHBOARD_HEIGHT 62.0 // points

// On the ground round the robot: a straight arrow for travel and a curved one for turning.
void gait_paint_steering(gait_canvas *canvas, const gait_view *view, const gait_racer *racer);
// A card in the middle of the foot of `room`, from which it takes its height.
void gait_draw_dashboard(gait_canvas *canvas, gait_rect *room, const gait_racer *racer);

#endif
