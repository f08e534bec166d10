// Turns a walker into a problem with numbered states and choices, reward events and penalties.
// A choice is a pose: a level for each joint, the first joint in the lowest digit. A state is the
// last poses chosen, the latest in the lowest digit. A stride is a loop of states, and it pays when
// it has gained ground nearly as fast as any before it.
#ifndef GAIT_SIM_TASK_ADAPTER_H
#define GAIT_SIM_TASK_ADAPTER_H

#include "base/env.h"
#include "base/param.h"

typedef struct {
    int levels;        // targets per joint
    int recall;        // poses in a state
    double aspiration; // share of the record speed at which a stride pays
} gait_adapter_def;

extern const gait_param gait_adapter_params[];

// False, with the reason, if the walker has too many joints for a table.
bool gait_adapter_accepts(const gait_env_spec *walker, const gait_adapter_def *def,
                          gait_error *error);
// Takes over a walker that it accepts. Outcomes keep the walker's progress and ending.
gait_env *gait_adapter_create(gait_env *walker, const gait_adapter_def *def);

#endif
