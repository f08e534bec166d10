#include <gaitlab.h>

#include "base/memory.h"
#include "library/guest.h"
#include "train/loop/trainer.h"

#include <stdlib.h>
#include <string.h>

struct gaitlab_env {
    gait_setup *setup;
    gait_env *env;
    gait_rng rng;
};

static _Thread_local gait_error last_error;

const char *gaitlab_error(void)
{
    return last_error.message;
}

static bool read_flags(const char *const *flags, gait_options *options)
{
    for (; flags && *flags; flags++) {
        const char *equals = strchr(*flags, '=');
        if (!equals)
            return gait_reject(&last_error, "write the flag '%s' as NAME=VALUE", *flags);
        char *name = gait_format("%.*s", (int)(equals - *flags), *flags);
        gait_options_add(options, name + strspn(name, "-"), equals + 1);
        free(name);
    }
    return !gait_options_find(options, "from") ||
           gait_reject(&last_error, "'from' applies only to the gaitlab program");
}

// A numbered choice is an index, which no action of -1..1 could stand for.
static bool is_continuous(const gait_env *env)
{
    return !env->spec.choices ||
           gait_reject(&last_error, "the library has no numbered choices; name a robot, and no "
                                    "learner but ac, ps or ppo");
}

gaitlab_env *gaitlab_open(const char *robot, const char *const *flags)
{
    gaitlab_env *env = GAIT_NEW(gaitlab_env, 1);
    gait_options options = {0};
    if (read_flags(flags, &options))
        env->setup = gait_setup_create(robot, &options, &last_error);
    gait_options_free(&options);
    env->env = env->setup ? gait_setup_training_env(env->setup, &last_error) : NULL;
    if (!env->env || !is_continuous(env->env)) {
        gaitlab_close(env);
        return NULL;
    }
    env->rng = gait_rng_seeded((uint64_t)env->setup->settings.train.seed, 0);
    return env;
}

void gaitlab_close(gaitlab_env *env)
{
    if (!env)
        return;
    if (env->env)
        env->env->type->destroy(env->env);
    gait_setup_destroy(env->setup);
    free(env);
}

gaitlab_shape gaitlab_shape_of(const gaitlab_env *env)
{
    const gait_env_spec *spec = &env->env->spec;
    return (gaitlab_shape){spec->observations, spec->actions, spec->period};
}

void gaitlab_reset(gaitlab_env *env, float *observation)
{
    env->env->type->reset(env->env, &env->rng, observation);
}

gaitlab_outcome gaitlab_step(gaitlab_env *env, const float *action, float *observation)
{
    return gait_public_outcome(env->env->type->step(env->env, action, &env->rng, observation));
}

bool gaitlab_train(const gaitlab_env *env, const gaitlab_learner *learner, double *speed)
{
    gait_setup *setup = gait_setup_vary(env->setup, NULL, NULL, &last_error);
    if (!setup || !gait_settings_choose(&setup->settings, &gait_guest_learner, &last_error)) {
        gait_setup_destroy(setup);
        return false;
    }
    memcpy(setup->settings.learner_def, learner, sizeof *learner);
    gait_trainer *trainer = gait_trainer_create(setup, &last_error);
    const bool trained = trainer && gait_trainer_finish(trainer, &last_error);
    if (trained) {
        gait_guest_restore(learner, &gait_trainer_best(trainer)->archive);
        *speed = gait_trainer_best(trainer)->speed;
    }
    gait_trainer_destroy(trainer);
    return trained;
}
