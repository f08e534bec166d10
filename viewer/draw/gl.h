// The few OpenGL 3.3 objects that drawing is built from. All need a current context.
#ifndef GAIT_VIEWER_DRAW_GL_H
#define GAIT_VIEWER_DRAW_GL_H

#include "base/geometry.h"
#include "viewer/draw/flat.h"

#include <epoxy/gl.h>

// What is drawn on. Positions on it are in points, from its top left corner.
typedef struct {
    GLuint framebuffer; // 0 is the window
    int width, height;  // pixels
    double scale;       // pixels per point
} gait_screen;

gait_rect gait_screen_area(const gait_screen *screen);
// Directs drawing to the part of a screen inside `area`.
void gait_screen_use(const gait_screen *screen, gait_rect area);

// A framebuffer whose colours can be read as a texture, and its depths too unless multisampled.
typedef struct {
    GLuint framebuffer, colour, depth;
    int width, height, samples;
} gait_target;

// Makes a zeroed target, or remakes one that has another size. One sample means no multisampling.
void gait_target_fit(gait_target *target, int width, int height, int samples);
void gait_target_free(gait_target *target);

// The sources leave out their #version line.
GLuint gait_program_create(const char *vertex, const char *fragment);
// A program that runs `fragment` once per pixel, with `vec2 uv` from 0 to 1 over the viewport.
GLuint gait_filter_create(const char *fragment);
// Covers the viewport with the filter in use.
void gait_filter_run(void);
void gait_uniform_number(GLuint program, const char *name, double value);
void gait_uniform_vector(GLuint program, const char *name, gait_vec3 value);
void gait_uniform_colour(GLuint program, const char *name, gait_colour value);

// An affine or projective map, by rows.
typedef struct {
    float rows[4][4];
} gait_matrix;

void gait_matrix_set_row(gait_matrix *matrix, int row, gait_vec3 factors, double constant);
gait_matrix gait_matrix_of_pose(gait_pose pose);
void gait_uniform_matrix(GLuint program, const char *name, const gait_matrix *value);

// Vertices made of floats, in attributes numbered from 0.
typedef struct {
    GLuint array, buffer;
    GLsizei stride; // bytes
} gait_vertices;

// `widths` gives the floats in each attribute, and 0 ends it. Leaves the array and buffer bound.
gait_vertices gait_vertices_create(const int *widths);
void gait_vertices_free(gait_vertices *vertices);
// Uploads `count` vertices and draws them as triangles.
void gait_vertices_stream(const gait_vertices *vertices, const void *data, int count);

#endif
