// A policy's decisions as firmware would see them: readings in, joint commands out.
#ifndef GAIT_TRAIN_EXPORT_LOG_H
#define GAIT_TRAIN_EXPORT_LOG_H

#include "sim/task/walker.h"
#include "train/evaluate/player.h"

// True for an input that firmware is given, and false for one that it works out itself.
bool gait_input_is_given(const gait_input *input);

// Makes one decision. `readings`, which may be NULL, gets each given input in its own unit, and
// the policy acts on just what those floats say. `commands` gets each output in its own unit.
gait_ending gait_log_step(gait_player *player, float *readings, float *commands);

#endif
