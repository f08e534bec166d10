// Thins a mesh to the detail that can be seen.
#ifndef GAIT_VIEWER_SCENE_SIMPLIFY_H
#define GAIT_VIEWER_SCENE_SIMPLIFY_H

#include "robots/robot.h"

// A copy without detail finer than `grain` m, in which a plate or a strut that is thinner than
// that keeps its body. The caller frees its two arrays.
gait_mesh gait_simplify(const gait_mesh *mesh, double grain);

#endif
