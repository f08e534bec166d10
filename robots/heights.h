// Height fields: grids of heights whose cells are each two triangles.
#ifndef GAIT_ROBOTS_HEIGHTS_H
#define GAIT_ROBOTS_HEIGHTS_H

#include "robots/robot.h"

// A level grid that spans size.x and size.y each way.
gait_mesh gait_heights_make(int rows, int columns, gait_vec3 size);

// The rest take a shape of the type GAIT_SHAPE_HEIGHTS, and points in the world's frame.

// How far a point is above the surface, along the field's z. INFINITY beyond its edges.
double gait_heights_clearance(const gait_robot *robot, const gait_shape *field, gait_vec3 point);
// The same above the highest of the robot's solid height fields.
double gait_clearance_over_fields(const gait_robot *robot, gait_vec3 point);
// The surfaces that a ball may touch: the nearest, and in a hollow the nearest that faces another
// way. Distances are from the centre, and negative inside. Returns how many there are.
int gait_heights_near(const gait_robot *robot, const gait_shape *field, gait_vec3 centre,
                      double radius, gait_vec3 normals[2], double distances[2]);

#endif
