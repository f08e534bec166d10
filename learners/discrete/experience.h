// A count of what has followed each rule: the model that planners and judges of rules work on.
#ifndef GAIT_LEARNERS_DISCRETE_EXPERIENCE_H
#define GAIT_LEARNERS_DISCRETE_EXPERIENCE_H

#include "learners/discrete/tabular.h"

// A rule's slots start at rule * table->slots, and those in use come first. Once they are full, a
// new result replaces the rarest.
typedef struct {
    const gait_tabular *table;
    int *next;
    double *counts, *rewards; // totals
} gait_experience;

gait_experience gait_experience_create(gait_tabular *table);
void gait_experience_clear(gait_experience *self);
// True if this is news: the rule's first time at this result, or its first reward there.
bool gait_experience_add(gait_experience *self, const gait_move *move);

int gait_experience_end(const gait_experience *self, int rule); // past its last slot in use
double gait_experience_uses(const gait_experience *self, int rule);
double gait_experience_count(const gait_experience *self, int rule, int next);

// `distances` has one entry per state: 0 at the targets and INFINITY elsewhere. Fills in the
// fewest known steps to a target, by rules that are not flagged in `barred`, which may be NULL.
void gait_experience_spread(const gait_experience *self, const int *barred, double *distances);
// The least distance among the states that a rule has led to.
double gait_experience_nearest(const gait_experience *self, int rule, const double *distances);

#endif
