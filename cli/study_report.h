// How `sweep` words a study's table. Each call fills `json`, or prints if that is NULL.
#ifndef GAIT_CLI_STUDY_REPORT_H
#define GAIT_CLI_STUDY_REPORT_H

#include "train/run/json.h"
#include "train/study/study.h"

void gait_report_plan(const gait_study *study, json_t *json);
// Also writes results.csv. Fails unless every cell is done.
bool gait_report_study(const gait_study *study, json_t *json, gait_error *error);

#endif
