// A run's curves as a table, for other programs.
#ifndef GAIT_TRAIN_RUN_METRICS_H
#define GAIT_TRAIN_RUN_METRICS_H

#include "train/run/history.h"

bool gait_metrics_write(const gait_history *history, const char *folder, gait_error *error);

#endif
