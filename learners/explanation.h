// Why a learner did what it did, and what it made of the result: its last decision and update.
#ifndef GAIT_LEARNERS_EXPLANATION_H
#define GAIT_LEARNERS_EXPLANATION_H

#include "base/env.h"

enum {
    GAIT_WHY_EQUATIONS = 4,
    GAIT_WHY_TERMS = 6,
    GAIT_WHY_JOINTS = 32,
    GAIT_WHY_SLICES = 8,
    GAIT_WHY_TRAIL = 16,
    GAIT_NO_RULE = -1,
};

// One line of an update rule. The texts are string literals, in UTF-8.
typedef struct {
    const char *rule;    // "δ = r + γ V(s′) − V(s)"
    const char *pattern; // its right side with a # for each term: "# + # × # − #"
    double terms[GAIT_WHY_TERMS];
    double result;
} gait_equation;

// One action of a Gaussian policy, on the scale of actions.
typedef struct {
    float mean, deviation, action;
    float mean_after; // for the same observation, once the update was made
} gait_gaussian;

// One part of a roulette wheel.
typedef struct {
    int rule; // a basis's index, or a table's choice
    float weight, activation, chance;
} gait_slice;

// One past decision, and its share of the last reward.
typedef struct {
    int rule; // a basis's index, or a table's state * choices + choice; or GAIT_NO_RULE
    float credit;
} gait_share;

typedef enum {
    GAIT_WHY_NOTHING, // before the first decision, and after a step that diverged
    GAIT_WHY_GAUSSIAN,
    GAIT_WHY_BASES,
    GAIT_WHY_TABLE,
} gait_why_kind;

// Plain data, which copies by assignment. Parts that a learner does not have count 0.
typedef struct {
    gait_why_kind kind;
    double reward;
    gait_ending ending;
    const char *note; // a string literal that says in words what happened; may be NULL
    gait_equation equations[GAIT_WHY_EQUATIONS];
    int equation_count;

    double value, next_value, discount, td_error; // of a critic, before the update
    gait_gaussian joints[GAIT_WHY_JOINTS];        // the first so many actions
    int joint_count;

    int state, choice, next; // of a table; `next` is negative where the episode ended

    // The likeliest slices, in falling order, but for the drawn one, which is always among them.
    gait_slice slices[GAIT_WHY_SLICES];
    int slice_count;
    int matched; // slices on the whole wheel
    int drawn;   // the slice's rule, or GAIT_NO_RULE if it acted at random instead

    gait_share trail[GAIT_WHY_TRAIL]; // the newest first
    int trail_count;
} gait_explanation;

// The right side with its numbers and its result: "1 + 0.9 × (-2) − 0 = -0.8".
void gait_equation_text(const gait_equation *equation, char *text, size_t size);

// For learners, which each keep a record and fill it as they go.

// Starts the record of a decision, whose wheel is then offered a slice at a time.
void gait_why_decide(gait_explanation *why, int drawn);
void gait_why_offer(gait_explanation *why, gait_slice slice);
// Starts the record of an update.
void gait_why_update(gait_explanation *why, gait_why_kind kind, const gait_outcome *outcome);
void gait_why_equate(gait_explanation *why, gait_equation equation);
// Records the TD error of the update's reward, and returns it.
double gait_why_td_error(gait_explanation *why, double discount, double next_value, double value);
// Puts a decision at the head of a trail that is then `length` long, and shares a reward back
// along it.
void gait_why_tread(gait_explanation *why, int rule, int length, double reward, double ratio);

#endif
