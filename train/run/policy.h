// A policy apart from its learner, as it is kept, compared and saved.
#ifndef GAIT_TRAIN_RUN_POLICY_H
#define GAIT_TRAIN_RUN_POLICY_H

#include "train/run/changes.h"

// A count of decisions. Loading an impossible one breaks the archive.
void gait_steps_persist(int64_t *steps, gait_archive *archive);

// From its trials in training; each is NAN if it had none.
typedef struct {
    double reward;    // per decision
    double miss;      // as gait_tour_miss; NAN unless it follows commands
    double fall_rate; // share of the trials
} gait_policy_score;

// A zeroed policy is empty. A speed is m/s toward the goal over 20 s, in which time lost to a fall
// counts as standing still. A controller's is that at its top forward command, and a textbook
// problem's is reward per decision.
typedef struct {
    int64_t steps; // decisions that it was trained for
    double speed;  // NAN if it was never evaluated
    gait_policy_score score;
    int observations;     // length of the vector that it reads
    int actions;          // and of the one that it gives
    gait_changes changes; // under which it was evaluated
    gait_archive archive; // from the learner's persist_policy
} gait_policy;

void gait_policy_copy(gait_policy *copy, const gait_policy *policy); // frees what `copy` held
void gait_policy_forget_score(gait_policy *policy);                  // and its speed
void gait_policy_persist(gait_policy *policy, gait_archive *archive);
void gait_policy_free(gait_policy *policy);

#endif
