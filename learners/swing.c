#include "learners/swing.h"

gait_env_spec gait_assume(gait_env_spec spec, gait_priors_def priors)
{
    spec.observes_actions = spec.observes_actions && spec.priors && priors.swing;
    if (!spec.priors || !priors.mirror)
        spec.observation_mirror = spec.action_mirror = NULL;
    return spec;
}

void gait_swing(const gait_env_spec *spec, const float *observation, float *action)
{
    for (int a = 0; a < spec->actions; a++) {
        const gait_reflection *twin = spec->action_mirror ? &spec->action_mirror[a] : NULL;
        if (!spec->observes_actions)
            action[a] = 0;
        else if (twin && twin->source != a)
            action[a] = (twin->sign * observation[twin->source] - observation[a]) / 2;
        else
            action[a] = -observation[a];
    }
}
