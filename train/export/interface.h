// Writes policy.h: all that someone who wires up a robot needs to know.
#ifndef GAIT_TRAIN_EXPORT_INTERFACE_H
#define GAIT_TRAIN_EXPORT_INTERFACE_H

#include "train/export/sources.h"

#include <stdio.h>

void gait_write_interface(FILE *out, const gait_player *player, gait_footprint size);

#endif
