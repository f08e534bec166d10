// The names that a formula may use, in one table.
#ifndef GAIT_SIM_TASK_VARIABLES_H
#define GAIT_SIM_TASK_VARIABLES_H

#include "sim/task/reward.h"

// What a variable has one value for. Each such value is a row.
typedef enum {
    GAIT_OF_BODY,
    GAIT_OF_JOINT, // each actuator
    GAIT_OF_FOOT,  // each leg
} gait_scope;

typedef enum {
    GAIT_FIXED, // known before an episode starts
    GAIT_EVEN,  // the same in a left-right mirror
    GAIT_ODD,   // changes its sign there; a joint's does if its twin turns the other way
} gait_variation;

// The end of a decision, before the meter has added it to the episode.
typedef struct {
    const gait_meter *meter;
    const gait_decision *decision; // not read for a fixed variable
    const float *actions;          // this decision's, and then those of the one before
    const int *actuators;          // that each action drives
    int action_count;
    const double *air_times; // s, per leg
} gait_moment;

typedef struct {
    const char *name, *unit; // a NULL name ends the table
    double (*read)(const gait_moment *now, int row);
    gait_scope scope;
    gait_variation variation;
    const char *help;
} gait_variable;

extern const gait_variable gait_variables[];

// Where the target lies from a trunk: m ahead, to the left and up.
gait_vec3 gait_target_from(const gait_meter *meter, const gait_trunk *trunk);

#endif
