// Runs the saved policy of a run.
#include "library/env.h"

#include "base/memory.h"
#include "train/evaluate/player.h"
#include "train/run/run.h"

#include <stdlib.h>

struct gaitlab_policy {
    gait_run *run;
    gait_player *player;
};

gaitlab_policy *gaitlab_load(const char *run)
{
    GAIT_VISIT;
    gaitlab_policy *policy = GAIT_NEW(gaitlab_policy, 1);
    policy->run = gait_run_open(run, gait_last_error());
    if (policy->run)
        policy->player =
            gait_player_create(policy->run->setup, &policy->run->best, gait_last_error());
    if (!policy->player || !gait_is_continuous(policy->player->env)) {
        gaitlab_unload(policy);
        return NULL;
    }
    gait_player_reset(policy->player, 0, 0);
    return policy;
}

void gaitlab_unload(gaitlab_policy *policy)
{
    if (!policy)
        return;
    GAIT_VISIT;
    gait_player_destroy(policy->player);
    gait_run_close(policy->run);
    free(policy);
}

gaitlab_shape gaitlab_policy_shape(const gaitlab_policy *policy)
{
    return gait_public_shape(policy->player->env);
}

void gaitlab_act(gaitlab_policy *policy, const float *observations, float *actions, int count)
{
    gait_player *player = policy->player;
    const gait_env_spec *spec = &player->env->spec;
    for (ptrdiff_t row = 0; row < count; row++) {
        float *action = actions + row * spec->actions;
        player->type->act(player->learner, observations + row * spec->observations, GAIT_PERFORM,
                          &player->rng, action);
        for (int i = 0; player->env->walker && i < spec->actions; i++)
            action[i] = isnan(action[i]) ? action[i] : controller_clamp(action[i], -1, 1);
    }
}
