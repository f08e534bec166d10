// Axes with ticks and titles, and the place of a value between them.
#ifndef GAIT_VIEWER_DRAW_CHART_H
#define GAIT_VIEWER_DRAW_CHART_H

#include "viewer/draw/theme.h"

#define GAIT_TICK_WIDTH 36.0 // points that the labels of a y axis take

// An axis without a title has no ticks either, and takes no room.
typedef struct {
    double low, high;
    const char *title; // with its unit; may be empty
} gait_axis;

typedef struct {
    gait_rect area; // inside the axes
    gait_axis x, y;
} gait_chart;

// Widens a range to the round numbers about it, so that the axis seldom has to change.
gait_axis gait_axis_over(double low, double high, const char *title);
// Draws axes, and their words, inside `rect`.
gait_chart gait_chart_draw(gait_canvas *canvas, gait_rect rect, gait_axis x, gait_axis y);
// A value off the chart is held at its edge.
gait_point gait_chart_point(const gait_chart *chart, double x, double y);
// Takes a coloured key and its name off the right of `row`.
void gait_draw_key(gait_canvas *canvas, gait_rect *row, gait_colour colour, const char *name);
double gait_key_width(gait_canvas *canvas, const char *name);

#endif
