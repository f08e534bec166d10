// The environments that a learner trains in, and the batch that they fill each round.
#ifndef GAIT_TRAIN_LOOP_LANES_H
#define GAIT_TRAIN_LOOP_LANES_H

#include "train/setup/setup.h"

typedef struct {
    gait_env *env;
    gait_rng rng;
    float *observation;                  // what its next decision will act on
    double terms[GAIT_MAX_REWARD_TERMS]; // of its reward, summed over the last round
    bool met_nan;                        // the learner gave an action that is not a number
} gait_lane;

// A zeroed set is empty.
typedef struct {
    gait_lane *items;
    int count;
    gait_batch batch; // a view of the arrays below
    float *observations, *actions, *next_observations;
    gait_outcome *outcomes;
    float *critic_views, *next_critic_views, *advice;
} gait_lanes;

// Adds a lane at the start of an episode.
bool gait_lanes_add(gait_lanes *lanes, const gait_setup *setup, gait_error *error);
// Adds lanes until there are enough for `round`, and makes room for its batch.
bool gait_lanes_fill(gait_lanes *lanes, const gait_setup *setup, gait_round round,
                     gait_error *error);
void gait_lanes_free(gait_lanes *lanes);

// Fills the batch. False if the learner gave an action that is not a number.
bool gait_lanes_run(gait_lanes *lanes, const gait_learner_type *type, const void *learner,
                    gait_pool *pool);
void gait_lanes_reset(gait_lanes *lanes);
void gait_lanes_persist(gait_lanes *lanes, gait_archive *archive);

#endif
