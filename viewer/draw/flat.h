// Points, rectangles and colours on a flat picture. Y grows downward.
#ifndef GAIT_VIEWER_DRAW_FLAT_H
#define GAIT_VIEWER_DRAW_FLAT_H

#include <stdbool.h>

typedef struct {
    double x, y;
} gait_point;

typedef struct {
    double x, y, width, height;
} gait_rect;

// sRGB and opacity, each from 0 to 1.
typedef struct {
    double r, g, b, a;
} gait_colour;

#define GAIT_RGB(hex)                                                                              \
    ((gait_colour){((hex) >> 16) / 255.0, (((hex) >> 8) & 255) / 255.0, ((hex)&255) / 255.0, 1})

static inline gait_colour gait_faded(gait_colour colour, double opacity)
{
    colour.a *= opacity;
    return colour;
}

static inline gait_colour gait_blend(gait_colour from, gait_colour to, double share)
{
    return (gait_colour){from.r + (to.r - from.r) * share, from.g + (to.g - from.g) * share,
                         from.b + (to.b - from.b) * share, from.a + (to.a - from.a) * share};
}

static inline gait_point gait_rect_centre(gait_rect rect)
{
    return (gait_point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

static inline gait_rect gait_rect_around(gait_point centre, double width, double height)
{
    return (gait_rect){centre.x - width / 2, centre.y - height / 2, width, height};
}

static inline gait_rect gait_rect_inset(gait_rect rect, double x, double y)
{
    return (gait_rect){rect.x + x, rect.y + y, rect.width - 2 * x, rect.height - 2 * y};
}

static inline bool gait_rect_holds(gait_rect rect, gait_point point)
{
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

// Each of these takes a strip off one side of a rectangle and returns the strip.
static inline gait_rect gait_cut_left(gait_rect *rect, double width)
{
    rect->x += width;
    rect->width -= width;
    return (gait_rect){rect->x - width, rect->y, width, rect->height};
}

static inline gait_rect gait_cut_right(gait_rect *rect, double width)
{
    rect->width -= width;
    return (gait_rect){rect->x + rect->width, rect->y, width, rect->height};
}

static inline gait_rect gait_cut_top(gait_rect *rect, double height)
{
    rect->y += height;
    rect->height -= height;
    return (gait_rect){rect->x, rect->y - height, rect->width, height};
}

static inline gait_rect gait_cut_bottom(gait_rect *rect, double height)
{
    rect->height -= height;
    return (gait_rect){rect->x, rect->y + rect->height, rect->width, height};
}

#endif
