// What the sun sees of one robot: a depth map for the robot itself, a soft picture for the ground.
#ifndef GAIT_VIEWER_SCENE_SHADOW_H
#define GAIT_VIEWER_SCENE_SHADOW_H

#include "viewer/scene/model.h"

#define GAIT_SUN ((gait_vec3){-0.36, -0.28, 0.89}) // the unit vector toward it

// Starts zeroed.
typedef struct {
    gait_target sharp;  // its depths are those nearest the sun
    gait_target soft;   // its red is the darkness on the ground
    gait_matrix matrix; // from the scene to both textures
    gait_sphere patch;  // of ground that it may fall on
    double texel;       // m
} gait_shadow;

typedef struct {
    GLuint cast, blur;
    gait_target half_blurred;
} gait_sun;

gait_sun gait_sun_create(void);
void gait_sun_free(gait_sun *sun);
void gait_sun_cast(gait_sun *sun, const gait_actor *actor, int pixels, gait_detail detail,
                   gait_shadow *shadow);
void gait_shadow_free(gait_shadow *shadow);

#endif
