// libgaitlab: step a robot from your own loop, or train it with your own learner.
// Link with `pkg-config --cflags --libs gaitlab`, or find_package(gaitlab) and gaitlab::gaitlab.
#ifndef GAITLAB_H
#define GAITLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

// `robot` is a bundled name, an MJCF or URDF file, or a run folder. `flags` may be NULL, or lists
// flags of `gaitlab train`, such as {"task=classic", "backlash=2deg", "seed=3", NULL}. The task is
// sprint unless they name another. NULL on failure.
gaitlab_env *gaitlab_open(const char *robot, const char *const *flags);
void gaitlab_close(gaitlab_env *env); // accepts NULL
gaitlab_shape gaitlab_shape_of(const gaitlab_env *env);

// All that follows is as it would be after opening with this seed.
void gaitlab_seed(gaitlab_env *env, uint64_t seed);
// Call this first, and after every ending.
void gaitlab_reset(gaitlab_env *env, float *observation);
// Actions are clipped to -1..1, which spans each joint's travel.
gaitlab_outcome gaitlab_step(gaitlab_env *env, const float *action, float *observation);

// False once a formula of the task has given no finite number. That step ended as diverged.
bool gaitlab_check(const gaitlab_env *env);

typedef enum {
    GAITLAB_OBSERVATION,
    GAITLAB_ACTION,
    GAITLAB_TERMS, // the parts of a step's reward
    GAITLAB_STATE, // the robot as it truly is, whatever it senses
} gaitlab_vector;

// One element of a vector. In `unit`, it stands for offset + scale * its value.
typedef struct {
    const char *name, *unit; // they last as long as the environment
    double offset, scale;
} gaitlab_label;

int gaitlab_length(const gaitlab_env *env, gaitlab_vector vector);
gaitlab_label gaitlab_label_of(const gaitlab_env *env, gaitlab_vector vector, int index);
void gaitlab_terms(const gaitlab_env *env, float *terms); // of the last step
void gaitlab_state(const gaitlab_env *env, double *state);

// Holds a command (m/s ahead, rad/s to the left, m/s to the left) in place of the task's random
// ones, from the next observation on and through resets. NULL lets go. False without commands.
bool gaitlab_command(gaitlab_env *env, const double command[3]);
void gaitlab_top_command(const gaitlab_env *env, double command[3]); // 0 where there is none

// Draws the robot with no display: three bytes to a pixel, top row first.
bool gaitlab_render(gaitlab_env *env, int width, int height, unsigned char *rgb);

// Environments of one robot and task, stepped together on as many threads as the flag `threads`
// says. Their vectors lie end to end. The number of threads never changes a result.
typedef struct gaitlab_many gaitlab_many;

gaitlab_many *gaitlab_open_many(const char *robot, const char *const *flags, int count);
void gaitlab_close_many(gaitlab_many *many); // accepts NULL
// Number `index` starts with the seed plus `index`. It is the set's, so do not close it.
gaitlab_env *gaitlab_member(gaitlab_many *many, int index);
void gaitlab_reset_many(gaitlab_many *many, float *observations);
// A member whose episode has ended is reset instead, with a zero outcome. `terms` may be NULL.
// False as for gaitlab_check.
bool gaitlab_step_many(gaitlab_many *many, const float *actions, float *observations,
                       gaitlab_outcome *outcomes, float *terms);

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

// Gives a learner a new run folder, which `gaitlab report` compares with others by `name`.
// gaitlab_train fills it by itself. A loop of your own calls gaitlab_record now and then.
bool gaitlab_start_run(gaitlab_env *env, const char *folder, const char *name);

// Returns false to give up.
typedef bool gaitlab_actor(void *context, const float *observation, float *action);

typedef struct {
    double speed, reward, fall_rate; // m/s, per step, and share of the episodes
} gaitlab_score;

// Tries a policy after `steps` of training, in a copy of `env`, and adds that to the run's curves.
bool gaitlab_record(gaitlab_env *env, int64_t steps, gaitlab_actor *actor, void *context,
                    gaitlab_score *score);

// The saved policy of a run. It takes the observations of gaitlab_open(run, ...).
typedef struct gaitlab_policy gaitlab_policy;

gaitlab_policy *gaitlab_load(const char *run); // NULL on failure
void gaitlab_unload(gaitlab_policy *policy);   // accepts NULL
gaitlab_shape gaitlab_policy_shape(const gaitlab_policy *policy);
// Acts on `count` observations that lie end to end.
void gaitlab_act(gaitlab_policy *policy, const float *observations, float *actions, int count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
