// libgaitlab: step a robot from your own loop, or train it with your own learner.
// Link with `pkg-config --cflags --libs gaitlab`, or find_package(gaitlab) and gaitlab::gaitlab.
#ifndef GAITLAB_H
#define GAITLAB_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// Why the last call that failed on this thread did so. The library never prints or exits.
const char *gaitlab_error(void);

// A robot with a world and a task. It serves one thread at a time, and shares nothing.
typedef struct gaitlab_env gaitlab_env;

typedef struct {
    int observations, actions; // lengths of the two vectors
    double period;             // simulated seconds per step
} gaitlab_shape;

typedef enum {
    GAITLAB_RUNNING,
    GAITLAB_FALLEN,      // terminal, and a failure
    GAITLAB_AT_GOAL,     // terminal, and a success
    GAITLAB_OUT_OF_TIME, // cut short: the last observation still has a future
    GAITLAB_DIVERGED,    // the simulator failed: learn nothing from this step
} gaitlab_ending;

typedef struct {
    float reward;
    gaitlab_ending ending;
    double progress; // metres toward the goal
} gaitlab_outcome;

// `robot` is a bundled name, or an MJCF or URDF file. `flags` may be NULL, or lists flags of
// `gaitlab train`, such as {"task=classic", "backlash=2deg", "seed=3", NULL}. NULL on failure.
gaitlab_env *gaitlab_open(const char *robot, const char *const *flags);
void gaitlab_close(gaitlab_env *env); // accepts NULL
gaitlab_shape gaitlab_shape_of(const gaitlab_env *env);

// Call this first, and after every ending.
void gaitlab_reset(gaitlab_env *env, float *observation);
// Actions are clipped to -1..1, which spans each joint's travel.
gaitlab_outcome gaitlab_step(gaitlab_env *env, const float *action, float *observation);

// Drawing only from this keeps a run repeatable.
typedef struct gaitlab_random gaitlab_random;
double gaitlab_normal(gaitlab_random *random); // mean 0, deviation 1

typedef struct {
    const float *observation, *action, *next_observation;
    gaitlab_outcome outcome;
} gaitlab_transition;

typedef struct {
    void *state; // all that the learner knows, as plain data: gaitlab copies it
    size_t state_size;
    // `random` is NULL when the policy is being evaluated, so it should not explore.
    void (*act)(const void *state, const float *observation, gaitlab_random *random, float *action);
    // Called after each step of training.
    void (*learn)(void *state, const gaitlab_transition *transition, gaitlab_random *random);
} gaitlab_learner;

// Runs gaitlab's own training loop in a copy of `env`, to the limits in its flags, such as
// "steps=10000". Leaves the state that did best in learner->state, and its m/s in `speed`.
bool gaitlab_train(const gaitlab_env *env, const gaitlab_learner *learner, double *speed);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
