// Brings the settings of a run of format 1 up to date. Each persist function migrates its own.
#ifndef GAIT_TRAIN_RUN_FORMAT_1_H
#define GAIT_TRAIN_RUN_FORMAT_1_H

#include "train/setup/setup.h"

// Format 1 saved no wiring, so this designs the one that it had. The robot must be prepared.
bool gait_migrate_format_1(gait_setup *setup, gait_error *error);

#endif
