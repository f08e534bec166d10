// Flat shapes and text with smooth edges, in points. They are gathered and drawn in two calls,
// shapes first: flush before drawing a shape that should hide text.
#ifndef GAIT_VIEWER_DRAW_CANVAS_H
#define GAIT_VIEWER_DRAW_CANVAS_H

#include "base/error.h"
#include "viewer/draw/gl.h"

typedef struct gait_canvas gait_canvas;

gait_canvas *gait_canvas_create(gait_error *error);
void gait_canvas_destroy(gait_canvas *canvas); // accepts NULL
// Draws what is waiting. What follows goes to the part of `screen` inside `area`.
void gait_canvas_begin(gait_canvas *canvas, const gait_screen *screen, gait_rect area);
void gait_canvas_flush(gait_canvas *canvas);

// A box's edges fall on whole pixels, and it covers one at least.
void gait_draw_box(gait_canvas *canvas, gait_rect rect, double corner_radius, gait_colour colour);
// A convex polygon whose points run clockwise.
void gait_draw_polygon(gait_canvas *canvas, const gait_point *points, int count,
                       gait_colour colour);
void gait_draw_disc(gait_canvas *canvas, gait_point centre, double radius, gait_colour colour);
void gait_draw_ring(gait_canvas *canvas, gait_point centre, double radius, double width,
                    gait_colour colour);
void gait_draw_line(gait_canvas *canvas, gait_point from, gait_point to, double width,
                    gait_colour colour);
void gait_draw_path(gait_canvas *canvas, const gait_point *points, int count, double width,
                    gait_colour colour);
void gait_draw_arrow(gait_canvas *canvas, gait_point from, gait_point to, double width,
                     gait_colour colour);

typedef enum {
    GAIT_ALIGN_LEFT,
    GAIT_ALIGN_CENTRE,
    GAIT_ALIGN_RIGHT,
} gait_align;

typedef struct {
    double size; // points
    gait_colour colour;
    gait_align align;
    bool bold;
} gait_type;

double gait_text_width(gait_canvas *canvas, gait_type type, const char *text);
// One line, midway up `rect`, and cut short with an ellipsis if it is too wide. Returns its width.
double gait_draw_text(gait_canvas *canvas, gait_rect rect, gait_type type, const char *format, ...)
    GAIT_PRINTF(4, 5);
// One line, in smaller type if that is needed for it to fit.
void gait_draw_fitted(gait_canvas *canvas, gait_rect rect, gait_type type, const char *text);
// Wraps text to the width of `rect` and returns the height that it needs. Lines below `rect` are
// left out, so a height of 0 only measures.
double gait_draw_paragraph(gait_canvas *canvas, gait_rect rect, gait_type type, const char *text);
// Text on a slanting plane, centred on `centre`. `right` and `down` are one letter height long.
void gait_draw_slanted_text(gait_canvas *canvas, gait_point centre, gait_point right,
                            gait_point down, gait_colour colour, const char *text);

#endif
