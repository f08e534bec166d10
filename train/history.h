// What a run has to show: its curve, the policies along the way, and what was done to its world.
#ifndef GAIT_TRAIN_HISTORY_H
#define GAIT_TRAIN_HISTORY_H

#include "base/archive.h"
#include "sim/world.h"

enum {
    GAIT_MAX_CHANGES = 64,
    GAIT_MAX_KEPT = 24,
};

// The changes in force in a world: the latest for each setting and for each joint.
typedef struct {
    gait_change items[GAIT_MAX_CHANGES];
    int count;
} gait_changes;

// Pushes are ignored. False if the list is full.
bool gait_changes_add(gait_changes *changes, const gait_change *change);
// Removes those that `change` would replace or mend.
void gait_changes_undo(gait_changes *changes, const gait_change *change);
void gait_changes_persist(gait_changes *changes, gait_archive *archive);
bool gait_change_fits(const gait_change *change, const gait_robot *robot);

// A count of decisions. Loading an impossible one breaks the archive.
void gait_steps_persist(int64_t *steps, gait_archive *archive);

// A zeroed policy is empty. A speed is m/s toward the goal over 20 s, in which time lost to a fall
// counts as standing still. For a textbook problem it is reward per decision.
typedef struct {
    int64_t steps;        // decisions that it was trained for
    double speed;         // NAN if it was never evaluated
    int observations;     // length of the vector that it reads
    int actions;          // and of the one that it gives
    gait_changes changes; // under which it was evaluated
    gait_archive archive; // from the learner's persist_policy
} gait_policy;

void gait_policy_copy(gait_policy *copy, const gait_policy *policy); // frees what `copy` held
void gait_policy_persist(gait_policy *policy, gait_archive *archive);
void gait_policy_free(gait_policy *policy);

// One evaluation. The last three fields cover the training since the one before.
typedef struct {
    int64_t steps;
    double speed;          // of the policy at this moment
    double best_speed;     // of the policy that would be saved
    double training_speed; // with exploration
    double reward;         // per decision
    int64_t falls;
} gait_curve_point;

typedef struct {
    int64_t steps;
    gait_change change;
} gait_event;

// All in order of steps. A zeroed history is empty.
typedef struct {
    gait_curve_point *curve;
    gait_policy *kept; // from the untrained one to the latest evaluated, thinned to GAIT_MAX_KEPT
    gait_event *events;
    int curve_count, kept_count, event_count;
} gait_history;

void gait_history_keep(gait_history *history, const gait_policy *policy); // copies it
void gait_history_persist(gait_history *history, gait_archive *archive);
void gait_history_free(gait_history *history);

#endif
