// A learner in a textbook problem, stepped by hand.
#ifndef GAIT_TESTS_SUPPORT_PUPIL_H
#define GAIT_TESTS_SUPPORT_PUPIL_H

#include "learners/learner.h"
#include "sim/problems/answer.h"
#include "tests/support/test.h"

typedef struct {
    gait_problem *problem;
    gait_env *env;
    const gait_learner_type *type;
    void *learner;
    gait_rng rng;
    float observation, action;
} pupil;

// `settings` is a list of `name=value` with spaces between.
pupil pupil_create(const char *problem, const char *learner, const char *settings, int seed);
void pupil_destroy(pupil *self);

// Each acts and learns, and starts a new episode when one is due.
gait_outcome pupil_step(pupil *self);
gait_outcome pupil_force(pupil *self, int choice);
void pupil_run(pupil *self, int steps);
void pupil_run_trials(pupil *self, int trials); // each ends with a reward or an ending
// Shows the learner a step that did not happen.
void pupil_show(pupil *self, float observation, float action, gait_outcome outcome, float next);

int pupil_state(const pupil *self, const char *name);
// Each takes a state's name, and asks about what is seen there.
double pupil_value(const pupil *self, const char *state);
double pupil_worth(const pupil *self, const char *state, int choice);
double pupil_chance(const pupil *self, const char *state, int choice);
double pupil_steps(const pupil *self); // exact mean steps to a reward under its policy

// Of the policy and the training state. The caller frees it.
gait_archive pupil_save(const pupil *self);

#endif
