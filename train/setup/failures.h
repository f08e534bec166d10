// The joint failures that --fail schedules.
#ifndef GAIT_TRAIN_SETUP_FAILURES_H
#define GAIT_TRAIN_SETUP_FAILURES_H

#include "train/run/history.h"

typedef struct {
    gait_event *items;
    int count;
} gait_failures;

// Reads "JOINT@STEP[:jam|:cut]", or a list of these with commas. `robot` is NULL for a textbook
// problem. The caller frees `items`, even after a failure.
bool gait_failures_parse(gait_failures *failures, const char *text, const gait_robot *robot,
                         gait_error *error);

#endif
