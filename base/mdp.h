// A small Markov decision process as a table, and its exact solution.
#ifndef GAIT_BASE_MDP_H
#define GAIT_BASE_MDP_H

#include <stdbool.h>

enum {
    GAIT_MDP_END = -1 // in place of a next state: the episode is over
};

// One thing that can come of a choice.
typedef struct {
    int state, choice, next;
    double probability, reward;
    bool at_goal; // where the episode is over: as a success, and not as a penalty
} gait_branch;

// Branches are in order of state, and then of choice. A choice with none is worth 0.
typedef struct {
    int states, choices;
    gait_branch *branches;
    int branch_count;
} gait_mdp;

// A policy holds the probability of each choice in each state, at state * choices + choice.
// Solves (I - discount P) V = R. A value is infinite where undiscounted reward never ends.
void gait_mdp_evaluate(const gait_mdp *mdp, const double *policy, double discount, double *values);
// The mean decisions from each state until a reward or the end; infinite if it may never come.
void gait_mdp_steps(const gait_mdp *mdp, const double *policy, double *steps);

// Improves `values`, which may start as any guess, to the optimum, and gives the worth of each
// choice, laid out like a policy. False if they do not settle, as with undiscounted endless reward.
bool gait_mdp_optimise(const gait_mdp *mdp, double discount, double *values, double *worths);

#endif
