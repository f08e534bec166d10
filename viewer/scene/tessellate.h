// Turns a robot's shapes into smooth-shaded triangles.
#ifndef GAIT_VIEWER_SCENE_TESSELLATE_H
#define GAIT_VIEWER_SCENE_TESSELLATE_H

#include "robots/robot.h"

#include <stdint.h>

typedef struct {
    float position[3], normal[3], colour[3];
} gait_vertex;

// Starts zeroed. The caller frees both arrays.
typedef struct {
    gait_vertex *vertices;
    uint32_t *corners; // three vertices to a triangle
    int vertex_count, corner_count;
} gait_triangles;

// Adds a shape, in its link's frame. Detail finer than `grain` m is dropped, so that the cost of
// drawing a mesh does not depend on how finely it was modelled.
void gait_tessellate(gait_triangles *triangles, const gait_robot *robot, const gait_shape *shape,
                     double grain);

#endif
