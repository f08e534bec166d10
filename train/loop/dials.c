// Turns a learner's dials while it trains. The run's history is the only record of them.
#include "train/loop/trainer_state.h"

#include "base/memory.h"

#include <string.h>

// NULL unless it is one of the learner's dials.
static const gait_param *find_dial(const gait_learner_type *type, const char *name)
{
    for (const gait_dial *dial = type->dials; dial && dial->name; dial++)
        if (strcmp(dial->name, name) == 0)
            return gait_params_find(type->params, name);
    return NULL;
}

static bool takes(const gait_param *dial, double value)
{
    return dial && value >= dial->min && value <= dial->max;
}

static double *field_of(gait_settings *settings, const gait_param *dial)
{
    return (double *)((char *)settings->learner_def + dial->offset);
}

static bool settings_in_force(const gait_trainer *trainer, gait_settings *settings)
{
    *settings = trainer->setup->settings;
    for (int i = 0; i < trainer->history.tuning_count; i++) {
        const gait_tuning *tuning = &trainer->history.tunings[i];
        const gait_param *dial = find_dial(trainer->type, tuning->dial);
        if (!takes(dial, tuning->value))
            return false;
        *field_of(settings, dial) = tuning->value;
    }
    return true;
}

bool gait_trainer_retune(gait_trainer *trainer)
{
    gait_settings settings;
    if (!settings_in_force(trainer, &settings))
        return false;
    if (trainer->history.tuning_count > 0)
        trainer->type->retune(trainer->learner, settings.learner_def);
    return true;
}

bool gait_trainer_tune(gait_trainer *trainer, const char *dial, double value, gait_error *error)
{
    if (!takes(find_dial(trainer->type, dial), value))
        return gait_reject(error, "%s cannot have its %s set to %g while it trains",
                           trainer->type->name, dial, value);
    gait_tuning tuning = {.steps = trainer->progress.steps, .value = value};
    gait_text_append(tuning.dial, sizeof tuning.dial, dial);
    *GAIT_APPEND(trainer->history.tunings, trainer->history.tuning_count) = tuning;
    // A learner that had stopped improving gets a new chance, as after a change to its world.
    gait_selector_restart(trainer->selector, tuning.steps, &trainer->changes);
    trainer->unsaved = true;
    return gait_trainer_retune(trainer);
}

double gait_trainer_dial(const gait_trainer *trainer, const char *dial)
{
    gait_settings settings;
    settings_in_force(trainer, &settings);
    return *field_of(&settings, find_dial(trainer->type, dial));
}
