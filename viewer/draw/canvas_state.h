// The inside of a canvas, shared by its drawing (canvas.c), shapes.c and text.c.
#ifndef GAIT_VIEWER_DRAW_CANVAS_STATE_H
#define GAIT_VIEWER_DRAW_CANVAS_STATE_H

#include "base/memory.h"
#include "viewer/draw/canvas.h"
#include "viewer/draw/font.h"

typedef struct {
    float position[2], uv[2], colour[4];
} vertex;

typedef struct {
    vertex *items;
    int count, capacity;
    GLuint program;
} batch;

struct gait_canvas {
    gait_font *font;
    gait_vertices vertices;
    batch shapes, letters; // apart, since sampling a texture is slow without a GPU
    gait_screen screen;
    gait_rect area;
};

static inline vertex make_vertex(gait_point at, gait_colour colour)
{
    return (vertex){.position = {(float)at.x, (float)at.y},
                    .colour = {(float)colour.r, (float)colour.g, (float)colour.b, (float)colour.a}};
}

static inline void add_triangle(batch *to, vertex a, vertex b, vertex c)
{
    for (; to->capacity < to->count + 3; to->capacity++)
        to->items = gait_grow(to->items, (size_t)to->capacity, sizeof(vertex));
    to->items[to->count++] = a;
    to->items[to->count++] = b;
    to->items[to->count++] = c;
}

static inline void add_quad(batch *to, vertex a, vertex b, vertex c, vertex d)
{
    add_triangle(to, a, b, c);
    add_triangle(to, a, c, d);
}

static inline gait_point moved(gait_point from, gait_point direction, double distance)
{
    return (gait_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static inline double snapped(const gait_canvas *canvas, double points)
{
    return round(points * canvas->screen.scale) / canvas->screen.scale;
}

#endif
