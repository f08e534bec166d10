#include "train/export/log.h"

bool gait_input_is_given(const gait_input *input)
{
    return input->source != GAIT_INPUT_PAST_ACTION && input->source != GAIT_INPUT_CLOCK;
}

gait_ending gait_log_step(gait_player *player, float *readings, float *commands)
{
    const gait_input *inputs = gait_walker_inputs(player->walker);
    for (int i = 0; readings && i < player->env->spec.observations; i++) {
        if (!gait_input_is_given(&inputs[i]))
            continue;
        const float reading = (float)(player->observation[i] / inputs[i].scale + inputs[i].offset);
        player->observation[i] = (reading - (float)inputs[i].offset) * (float)inputs[i].scale;
        *readings++ = reading;
    }
    const gait_ending ending = gait_player_step(player).ending;
    const gait_output *output = gait_walker_outputs(player->walker);
    for (int o = 0; o < player->env->spec.actions; o++, output++) {
        const double wanted = output->centre + output->span * gait_clamp(player->action[o], -1, 1);
        commands[o] = (float)gait_clamp(wanted, output->low, output->high);
    }
    return ending;
}
