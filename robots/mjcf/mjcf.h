// MuJoCo's XML format.
#ifndef GAIT_ROBOTS_MJCF_MJCF_H
#define GAIT_ROBOTS_MJCF_MJCF_H

#include "robots/draft.h"
#include "robots/xml.h"

// Splices included files into the tree as it reads.
bool gait_mjcf_read(gait_draft *draft, xmlNode *root);

#endif
