// Evaluation during training. It picks the policy to save, never teaches, and takes at most a fifth
// as many decisions as training.
#ifndef GAIT_TRAIN_LOOP_SELECTOR_H
#define GAIT_TRAIN_LOOP_SELECTOR_H

#include "train/run/history.h"
#include "train/setup/setup.h"

typedef struct gait_selector gait_selector;

// Borrows the setup and the pool, which may be NULL. `first` is the best until an evaluation.
gait_selector *gait_selector_create(const gait_setup *setup, const gait_env_spec *spec, int lanes,
                                    const gait_policy *first, gait_pool *pool);
void gait_selector_destroy(gait_selector *selector); // accepts NULL
void gait_selector_persist(gait_selector *selector, gait_archive *archive);

bool gait_selector_is_due(const gait_selector *selector, int64_t steps);
// Measures the learner's present policy and fills in its speed and score. With a `target` speed
// above 0, a policy that may meet it is tried over 10 whole episodes.
bool gait_selector_evaluate(gait_selector *selector, gait_policy *policy, double target,
                            gait_error *error);
// Gives the untrained policy a speed and a score, if the budget after `steps` decisions would pay
// for that `times` over. It contends only if it has a stepping reference.
bool gait_selector_measure(gait_selector *selector, gait_policy *policy, int64_t steps, int times,
                           gait_error *error);
// The world has changed, so every measurement so far is void.
void gait_selector_restart(gait_selector *selector, int64_t steps, const gait_changes *changes);

const gait_policy *gait_selector_best(const gait_selector *selector);
// Whether that was chosen on its merits, and so is to be saved rather than the latest.
bool gait_selector_has_chosen(const gait_selector *selector);
int64_t gait_selector_spent(const gait_selector *selector); // decisions
// The best policy averaged `target` over 10 whole episodes.
bool gait_selector_has_met(const gait_selector *selector, double target);
bool gait_selector_has_plateaued(const gait_selector *selector, int64_t steps);

#endif
