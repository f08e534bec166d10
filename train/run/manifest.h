// A setup as a run folder keeps it: run.json, the robot or problem, its wiring and any servo
// file.
#ifndef GAIT_TRAIN_RUN_MANIFEST_H
#define GAIT_TRAIN_RUN_MANIFEST_H

#include "train/setup/setup.h"

// run.json comes last, so a folder that has it has the rest.
bool gait_manifest_write(const gait_setup *setup, const char *folder, gait_error *error);
gait_setup *gait_manifest_read(const char *folder, gait_error *error);

#endif
