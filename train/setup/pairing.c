#include "train/setup/pairing.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdlib.h>

static bool is_robot(const gait_env_spec *spec)
{
    return spec->period > 0;
}

// A continuous learner knows its own limits, so ask it.
static bool can_create(const gait_learner_type *learner, const gait_env_spec *spec,
                       gait_error *error)
{
    void *def = gait_alloc(1, learner->def_size);
    gait_params_reset(learner->params, def);
    void *trial = learner->create(def, spec, 0, error);
    free(def);
    if (!trial)
        return false;
    learner->destroy(trial);
    return true;
}

static bool fits(const gait_learner_type *learner, const gait_env_spec *spec,
                 const gait_adapter_def *adapter, gait_error *reason)
{
    if (learner->kind == GAIT_LEARNS_CONTINUOUS)
        return spec->states == 0
                   ? can_create(learner, spec, reason)
                   : gait_reject(
                         reason,
                         "it gives continuous actions, and this problem has numbered choices");
    if (spec->states > 0)
        return true;
    if (!is_robot(spec))
        return gait_reject(reason, "it needs numbered states, and this problem is continuous");
    if (learner->kind == GAIT_LEARNS_VALUES)
        return gait_reject(reason, "it estimates values and never improves its choices");
    return gait_adapter_accepts(spec, adapter, reason);
}

// The caller frees the list.
static char *names_that_fit(const gait_env_spec *spec, const gait_adapter_def *adapter)
{
    gait_text_buffer buffer;
    FILE *list = gait_text_open(&buffer);
    int count = 0;
    for (const gait_learner_type *const *type = gait_learners; *type; type++) {
        gait_error ignored;
        if (fits(*type, spec, adapter, &ignored))
            fprintf(list, "%s%s", count++ ? ", " : "", (*type)->name);
    }
    fputs(count ? "" : "none", list);
    return gait_text_take(&buffer);
}

gait_env *gait_pair_learner(const gait_learner_type *learner, gait_env *env, const char *subject,
                            const gait_adapter_def *adapter, gait_error *error)
{
    gait_error reason;
    if (!learner->act) // it is in another program, which has its own limits
        return env;
    if (fits(learner, &env->spec, adapter, &reason))
        return learner->kind == GAIT_LEARNS_DISCRETE && is_robot(&env->spec)
                   ? gait_adapter_create(env, adapter)
                   : env;
    char *names = names_that_fit(&env->spec, adapter);
    gait_error_set(error, reason.status, (gait_place){0},
                   "the learner '%s' cannot train on %s: %s. Learners that fit: %s", learner->name,
                   subject, reason.message, names);
    free(names);
    env->type->destroy(env);
    return NULL;
}
