#include "learners/learner.h"

#include <strings.h>

extern const gait_learner_type gait_ppo, gait_ac, gait_ps, gait_ps_classic, gait_ac_linear, gait_td,
    gait_dp, gait_ac_table, gait_q, gait_ps_table, gait_rpm, gait_ps_r, gait_ps_r_star,
    gait_ps_r_sharp, gait_parp, gait_parp_prob, gait_hybrid, gait_dqn, gait_dqn_ps;

const gait_learner_type *const gait_learners[] = {
    &gait_ppo,       &gait_ac,     &gait_ps,        &gait_ps_classic, &gait_ac_linear,
    &gait_td,        &gait_dp,     &gait_ac_table,  &gait_q,          &gait_ps_table,
    &gait_rpm,       &gait_ps_r,   &gait_ps_r_star, &gait_ps_r_sharp, &gait_parp,
    &gait_parp_prob, &gait_hybrid, &gait_dqn,       &gait_dqn_ps,     NULL};

const gait_learner_type *gait_learner_find(const char *name, gait_error *error)
{
    // The published spellings, which are awkward in a shell and in a folder's name.
    if (strcasecmp(name, "ps-r*") == 0)
        return &gait_ps_r_star;
    if (strcasecmp(name, "ps-r#") == 0)
        return &gait_ps_r_sharp;
    gait_suggestion suggestion = {.typed = name};
    for (const gait_learner_type *const *type = gait_learners; *type; type++) {
        if (strcasecmp((*type)->name, name) == 0)
            return *type;
        gait_suggest(&suggestion, (*type)->name);
    }
    (void)gait_reject(error, "there is no learner '%s' (`gaitlab list` names them all)%s", name,
                      suggestion.hint);
    return NULL;
}
