// The exact answer to a discrete problem, against which a learner is read.
#ifndef GAIT_SIM_PROBLEMS_ANSWER_H
#define GAIT_SIM_PROBLEMS_ANSWER_H

#include "sim/problems/problem.h"

// A policy over the true states, and what exactly comes of it.
typedef struct {
    double *policy;     // as in base/mdp.h
    double *values;     // per state
    double start_value; // mean over the starts, as are the steps
    double steps;       // until a reward or the end; infinite if that may never come
} gait_answer;

// Fills the chance of each choice, given what is seen.
typedef void gait_chooser(const void *context, int observation, double *probabilities);

// A NULL chooser picks at random.
gait_answer gait_answer_for(const gait_problem *problem, gait_chooser *chooser, const void *context,
                            double discount);
// The optimum for an agent that can tell all states apart. It shares ties equally. False if there
// is no finite one; free the answer either way.
bool gait_answer_best(const gait_problem *problem, double discount, gait_answer *answer);
void gait_answer_free(gait_answer *answer);

#endif
