// Where the scene is seen from, and where its points fall on the picture.
#ifndef GAIT_VIEWER_SCENE_CAMERA_H
#define GAIT_VIEWER_SCENE_CAMERA_H

#include "viewer/draw/gl.h"

typedef struct {
    gait_vec3 centre;
    double radius;
} gait_sphere;

typedef struct {
    gait_sphere subject; // fills the picture at a zoom of 1
    gait_vec3 glide;     // m/s at which it has learned that the subject travels
    gait_vec3 pan;       // m from the subject to what is looked at
    double yaw, pitch;   // rad: the way that it faces, from +x, and how far it looks down
    double zoom;
} gait_camera;

// The view of a walker that heads along +x: from its right, and a little ahead.
gait_camera gait_camera_default(void);
void gait_camera_orbit(gait_camera *camera, double yaw, double pitch);
void gait_camera_zoom(gait_camera *camera, double factor);
// Moves smoothly toward a subject, so that the picture does not shake with every step.
void gait_camera_follow(gait_camera *camera, gait_sphere subject, double seconds);

typedef struct {
    gait_screen screen;
    gait_rect area;    // that the scene covers
    gait_point centre; // where `target` appears
    double focal;      // points
    gait_vec3 target, eye, right, up, ahead;
    double distance; // m from the eye to the target
    gait_matrix matrix;
} gait_view;

// The subject is fitted into `frame`, the part of `area` that nothing hides.
gait_view gait_camera_view(const gait_camera *camera, const gait_screen *screen, gait_rect area,
                           gait_rect frame);
// How far a point lies ahead of the eye.
double gait_view_depth(const gait_view *view, gait_vec3 point);
// False for a point that is too near or behind.
bool gait_view_project(const gait_view *view, gait_vec3 point, gait_point *projected);
// The movement across the line of sight, at the target, that appears as `shift`.
gait_vec3 gait_view_unproject(const gait_view *view, gait_point shift);

#endif
