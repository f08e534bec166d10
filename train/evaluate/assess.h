// Measures a policy over whole episodes, and says in plain words what the gait is like.
#ifndef GAIT_TRAIN_EVALUATE_ASSESS_H
#define GAIT_TRAIN_EVALUATE_ASSESS_H

#include "train/run/history.h"
#include "train/setup/setup.h"

typedef enum {
    GAIT_VERDICT_WALKS,
    GAIT_VERDICT_STANDS_STILL,
    GAIT_VERDICT_CIRCLES,
    GAIT_VERDICT_FALLS,
    GAIT_VERDICT_SHAKES,
    GAIT_VERDICT_SKATES,
    GAIT_VERDICT_STRAYS, // it covers ground, but not toward the goal
} gait_verdict;

// A textbook problem fills only the first six fields. A ratio without a divisor is NAN.
typedef struct {
    int episodes, falls, divergences;
    double speed, slowest, fastest; // over episodes, as a gait_policy's
    double ground_speed;            // m/s in any direction
    double straightness;            // 1 for a line, 0 for a closed circle
    double turn_rate;               // rad/s, either way
    double cost_of_transport;       // motor work over weight times distance
    double slip;                    // m slid by the contacts per m travelled
    double reversals;               // per second and joint
    double speed_error, turn_error; // mean distance from the command, m/s and rad/s
    double timestep;                // s
    gait_verdict verdict;
} gait_assessment;

typedef struct {
    int episodes;
    uint64_t seed;
    gait_pool *pool;               // may be NULL; its size changes nothing
    gait_world_observer *observer; // may be NULL; sees the first episode's start and every step
    void *context;
} gait_assess_def;

bool gait_assess(const gait_setup *setup, const gait_policy *policy, const gait_assess_def *def,
                 gait_assessment *assessment, gait_error *error);

gait_verdict gait_judge(const gait_assessment *seen, const gait_robot *robot, gait_goal goal);
const char *gait_verdict_name(gait_verdict verdict);   // "stands still"
const char *gait_verdict_advice(gait_verdict verdict); // what to try; empty if it walks
// `fine` is the same episodes at a shorter time step.
bool gait_depends_on_step(const gait_assessment *seen, const gait_assessment *fine);

#endif
