// A controller's report card: what it made of each command and how it stepped, new and worn.
#ifndef GAIT_CLI_REPORT_CARD_H
#define GAIT_CLI_REPORT_CARD_H

#include "train/evaluate/assess.h"
#include "train/run/json.h"

// Each prints, or fills `json` unless that is NULL.
void gait_report_card(json_t *json, const gait_setup *setup, const gait_assessment *seen,
                      const gait_assessment *worn);
// What a steered policy may be asked for, and what it cannot. It prints to standard error.
void gait_report_commands(json_t *json, const gait_setup *setup);

#endif
