// The sky, and the ground with its grid and the shadows on it.
#ifndef GAIT_VIEWER_SCENE_LANDSCAPE_H
#define GAIT_VIEWER_SCENE_LANDSCAPE_H

#include "viewer/scene/shadow.h"

typedef struct gait_landscape gait_landscape;

gait_landscape *gait_landscape_create(void);
void gait_landscape_destroy(gait_landscape *land); // accepts NULL
// Fills the view. Actors are in order of their racers along y, and each has its own terrain.
// Lines are `mark` m apart. Only ground that is not flat is drawn with depth.
void gait_landscape_draw(gait_landscape *land, const gait_view *view, const gait_actor *actors,
                         const gait_shadow *shadows, int count, double mark);

#endif
