// Lit robots on their ground. It is built for software rendering, where every pixel costs:
// shadows are drawn only where they can fall, and only the robots are multisampled.
#ifndef GAIT_VIEWER_SCENE_SCENE_H
#define GAIT_VIEWER_SCENE_SCENE_H

#include "viewer/scene/model.h"

enum {
    GAIT_MAX_ACTORS = 8
};

typedef enum {
    GAIT_QUALITY_LOW,    // coarse shapes, and shadows only on the ground
    GAIT_QUALITY_MEDIUM, // smooth edges
    GAIT_QUALITY_HIGH,   // robots shade themselves
    GAIT_QUALITY_BEST,   // every detail of a mesh
} gait_quality;

typedef struct {
    const gait_actor *actors; // in order of their racers along y
    int count;
    double mark; // m between the lines on the floor
    gait_quality quality;
    // May be NULL. Paints on the ground, under the robots, through the view that it is given.
    void (*paint)(void *context, const gait_view *view);
    void *context;
} gait_scene_def;

typedef struct gait_scene gait_scene;

gait_scene *gait_scene_create(void);
void gait_scene_destroy(gait_scene *scene); // accepts NULL
// The view's screen needs a depth buffer.
void gait_scene_draw(gait_scene *scene, const gait_view *view, const gait_scene_def *def);

#endif
