// ROS's Unified Robot Description Format.
#ifndef GAIT_ROBOTS_URDF_URDF_H
#define GAIT_ROBOTS_URDF_URDF_H

#include "robots/sketch.h"
#include "robots/xml.h"

bool gait_urdf_read(gait_sketch *sketch, xmlNode *root);

#endif
