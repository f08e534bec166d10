// ROS's Unified Robot Description Format.
#ifndef GAIT_ROBOTS_URDF_URDF_H
#define GAIT_ROBOTS_URDF_URDF_H

#include "robots/draft.h"
#include "robots/xml.h"

bool gait_urdf_read(gait_draft *draft, xmlNode *root);

#endif
