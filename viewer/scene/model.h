// A robot's triangles, held by OpenGL, and the measures by which it is framed.
#ifndef GAIT_VIEWER_SCENE_MODEL_H
#define GAIT_VIEWER_SCENE_MODEL_H

#include "robots/robot.h"
#include "sim/collision/terrain.h"
#include "viewer/scene/camera.h"

typedef enum {
    GAIT_DETAIL_COARSE,
    GAIT_DETAIL_MEDIUM,
    GAIT_DETAIL_FINE,
    GAIT_DETAIL_COUNT
} gait_detail;

typedef struct gait_model gait_model;

// Borrows the robot. It needs no OpenGL context until it is first drawn.
gait_model *gait_model_create(const gait_robot *robot);
void gait_model_destroy(gait_model *model); // accepts NULL
// Holds the standing robot. The centre is in the trunk's frame.
gait_sphere gait_model_size(const gait_model *model);
// The height of the ground in the robot's world.
double gait_model_floor(const gait_model *model);

// A robot in the scene, whose floor is at a height of 0.
typedef struct {
    const gait_robot *robot;
    gait_model *model;
    gait_pose placement;      // of its world in the scene; only a flat one may be turned
    const gait_pose *poses;   // of each link in the scene
    const gait_colour *tints; // per link, laid over its own colours; may be NULL
    gait_terrain terrain;
    double racer_y;      // the middle of its racer
    gait_colour livery;  // replaces its brighter paint, as far as it is opaque
    double transparency; // 0 is solid; such actors come last
} gait_actor;

bool gait_actors_on_flat(const gait_actor *actors, int count);
// Holds one link as it is now. The radius is 0 if the link has nothing to show.
gait_sphere gait_actor_link_bounds(const gait_actor *actor, int link);
// Holds every link but the props.
gait_sphere gait_actor_bounds(const gait_actor *actor);
// A sphere that keeps its size while the robot moves, for a camera to follow.
gait_sphere gait_actor_subject(const gait_actor *actor);
// The height of the actor's ground at a point of the scene.
double gait_actor_ground(const gait_actor *actor, double x, double y);
// The lines in the scene between which that ground is plane.
typedef struct {
    gait_vec3 origin;        // where two cross, at the level of the lowest ground
    double along_x, along_y; // m between them; 0 where there are none
    double relief;           // m: the height of a bump or a step
} gait_ground_grid;

gait_ground_grid gait_actor_grid(const gait_actor *actor);
// The part of the picture that they may cover.
gait_rect gait_actors_outline(const gait_actor *actors, int count, const gait_view *view);
// Draws with the program in use, setting its `pose` matrix and `tint` for each link.
void gait_actor_draw(const gait_actor *actor, GLuint program, gait_detail detail);

#endif
