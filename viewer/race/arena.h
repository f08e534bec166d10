// Draws a race: the scene, the marks on its floor, and the labels and forces over it.
#ifndef GAIT_VIEWER_RACE_ARENA_H
#define GAIT_VIEWER_RACE_ARENA_H

#include "viewer/draw/canvas.h"
#include "viewer/race/race.h"

typedef struct {
    gait_scene *scene;
    gait_canvas *canvas;
    gait_quality quality;
    bool forces; // and slipping feet
} gait_arena;

// Needs a current OpenGL context. It starts at the best quality. Free it even after a failure.
bool gait_arena_init(gait_arena *arena, gait_error *error);
void gait_arena_free(gait_arena *arena);

// Covers `area`, keeping what matters inside `frame`, and leaves the canvas drawing there.
// The view that it returns means nothing for textbook problems.
gait_view gait_arena_draw(const gait_arena *arena, const gait_race *race, const gait_screen *screen,
                          gait_rect area, gait_rect frame);

#endif
