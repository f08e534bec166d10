// What a decision earned, and whether it ended in a fall.
#ifndef GAIT_SIM_TASK_REWARD_H
#define GAIT_SIM_TASK_REWARD_H

#include "sim/stepping/footfall.h"
#include "sim/task/meter.h"

// All that a reward term may look at.
typedef struct {
    const gait_robot *robot;
    const gait_task_def *task;
    const gait_transition *transition;
    gait_twist command; // as the controller has eased it in, and smoothed like the velocity
    gait_twist error, last_error; // of the velocity from that, now and a decision ago
    double action_square;         // sum of the squared actions
    double action_jerk;           // mean square of their second difference
    double recent_reward;         // per decision, lately
    bool called_fall;             // by the task's formula
    // With a stepping reference, one of each per leg. Otherwise NULL.
    const gait_foot_plan *plans;
    const double *sole_heights; // m
    bool balances;              // it steps to such plans on two legs
} gait_decision;

typedef struct {
    const char *flag; // NAME-reward or NAME-cost; NULL ends the table
    const char *initial, *help;
    // How much of it there was. A cost's is never negative, so that no cost can pay.
    double (*amount)(const gait_decision *decision);
    bool needs_legs; // a robot that lies on the ground has to drag, bend and touch it
} gait_reward_term;

extern const gait_reward_term gait_reward_terms[];

// Metres toward the goal. A turn counts as the arc that it sweeps at one leg length.
double gait_progress(const gait_decision *decision);
bool gait_has_fallen(const gait_decision *decision);
// The sum of the terms that the task gives a weight. `terms` gets each of those, signed, in order.
double gait_reward(const gait_decision *decision, float *terms);
// Lists the flags of those terms, and returns how many they are.
int gait_reward_names(const gait_task_def *task, const char *names[GAIT_MAX_REWARD_TERMS]);

#endif
