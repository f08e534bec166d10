// From the name that a robot file gives a mesh or an include to where that is on this disk.
#ifndef GAIT_ROBOTS_PATHS_H
#define GAIT_ROBOTS_PATHS_H

#include "base/error.h"

// `folder` is that of the robot file, and is empty or ends with a slash. The caller frees the path.
// NULL if there is no such file; the error is filled only if the name is of no local file at all.
char *gait_path_find(const char *folder, const char *name, bool is_mesh, gait_error *error);

#endif
