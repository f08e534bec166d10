// The inside of a gaitlab_env.
#ifndef GAIT_LIBRARY_ENV_H
#define GAIT_LIBRARY_ENV_H

#include "library/host.h"
#include "train/loop/tally.h"
#include "train/run/guest.h"

#include <gaitlab.h>

typedef struct {
    gaitlab_label *items; // each owns its name
    int count;
} gait_labels;

struct gaitlab_env {
    gait_setup *setup;
    bool owns_setup; // the members of a set share one
    gait_env *env;
    gait_rng rng;
    bool running; // it has been reset, and has not ended since
    gait_labels labels[GAITLAB_STATE + 1];
    struct gait_studio *studio; // NULL until it is drawn
    gait_tally tally;           // since the last record
    gait_guest_run *run;        // of it and the other members of its set; may be NULL
    gaitlab_env *const *set;
    int set_size;
};

// These report through gait_last_error, and must be called during a visit.
gait_setup *gait_library_setup(const char *robot, const char *const *flags);
gaitlab_env *gait_library_env(gait_setup *setup); // borrows it; NULL if that is NULL
bool gait_is_continuous(const gait_env *env);
void gait_library_reset(gaitlab_env *env, float *observation);
gaitlab_outcome gait_library_step(gaitlab_env *env, const float *action, float *observation);

gaitlab_outcome gait_public_outcome(gait_outcome outcome);
gaitlab_shape gait_public_shape(const gait_env *env);
void gait_label_vectors(gaitlab_env *env);
void gait_close_studio(gaitlab_env *env);

#endif
