// MuJoCo's XML format.
#ifndef GAIT_ROBOTS_MJCF_MJCF_H
#define GAIT_ROBOTS_MJCF_MJCF_H

#include "robots/sketch.h"
#include "robots/xml.h"

// Splices included files into the tree as it reads.
bool gait_mjcf_read(gait_sketch *sketch, xmlNode *root);

#endif
