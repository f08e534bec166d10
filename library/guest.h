// A library user's learner, behind the interface of ours. Its def is a gaitlab_learner.
#ifndef GAIT_LIBRARY_GUEST_H
#define GAIT_LIBRARY_GUEST_H

#include "learners/learner.h"

#include <gaitlab.h>

extern const gait_learner_type gait_guest_learner;

gaitlab_outcome gait_public_outcome(gait_outcome outcome);
// Copies the state out of one of its policies, into learner->state.
void gait_guest_restore(const gaitlab_learner *learner, const gait_archive *policy);

#endif
