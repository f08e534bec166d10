// What a run has to show: its curve, the policies along the way, and what was done to its world.
#ifndef GAIT_TRAIN_RUN_HISTORY_H
#define GAIT_TRAIN_RUN_HISTORY_H

#include "base/env.h"
#include "train/run/policy.h"

enum {
    GAIT_MAX_KEPT = 24,
    GAIT_TERM_NAME_SIZE = 32,
    GAIT_DIAL_NAME_SIZE = 32,
};

// One evaluation, and the training since the one before. The untrained policy's point has the
// figures of its trial in place of those of training, and terms that are NAN.
typedef struct {
    int64_t steps;
    double speed;            // of the policy at this moment
    double best_speed;       // of the policy that would be saved
    double training_speed;   // with exploration
    double reward;           // per decision, in training
    int64_t falls;           // likewise
    gait_policy_score score; // of the policy at this moment
    float
        terms[GAIT_MAX_REWARD_TERMS]; // the parts of `reward`, in the order of the history's names
} gait_curve_point;

typedef struct {
    int64_t steps;
    gait_change change;
} gait_event;

// A turn of one of the learner's dials. It has no padding, so it is saved whole.
typedef struct {
    int64_t steps;
    char dial[GAIT_DIAL_NAME_SIZE];
    double value;
} gait_tuning;

// All in order of steps. A zeroed history is empty.
typedef struct {
    gait_curve_point *curve;
    gait_policy *kept; // from the untrained one to the latest evaluated, thinned to GAIT_MAX_KEPT
    gait_event *events;
    gait_tuning *tunings;
    char term_names[GAIT_MAX_REWARD_TERMS][GAIT_TERM_NAME_SIZE];
    int curve_count, kept_count, event_count, tuning_count, term_count;
} gait_history;

// The place of a reward term among the names, where it is added if it is new and there is room.
int gait_history_term(gait_history *history, const char *name); // GAIT_NO_INDEX without room
void gait_history_keep(gait_history *history, const gait_policy *policy); // copies it
void gait_history_persist(gait_history *history, gait_archive *archive);
gait_history gait_history_copy(const gait_history *history); // to be read, never added to
void gait_history_free(gait_history *history);

#endif
