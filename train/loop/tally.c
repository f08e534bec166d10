#include "train/loop/tally.h"

#include "base/memory.h"

void gait_tally_outcome(gait_tally *tally, gait_outcome outcome)
{
    tally->steps++;
    tally->falls += outcome.ending == GAIT_FALLEN;
    tally->progress += outcome.progress;
    tally->reward += outcome.reward;
}

void gait_tally_add(gait_tally *sum, const gait_tally *more)
{
    sum->steps += more->steps;
    sum->falls += more->falls;
    sum->progress += more->progress;
    sum->reward += more->reward;
    for (int i = 0; i < GAIT_MAX_REWARD_TERMS; i++)
        sum->terms[i] += more->terms[i];
}

void gait_tally_plot(const gait_tally *tally, const gait_env_spec *spec, const gait_policy *policy,
                     double best_speed, gait_history *history)
{
    gait_curve_point point = {
        .steps = policy->steps,
        .speed = policy->speed,
        .best_speed = best_speed,
        .training_speed =
            tally->progress / (double)tally->steps * gait_decisions_per_unit_time(spec),
        .reward = tally->reward / (double)tally->steps,
        .falls = tally->falls,
        .score = policy->score,
    };
    for (int i = 0; i < spec->term_count; i++) {
        const int place = gait_history_term(history, spec->term_names[i]);
        if (place != GAIT_NO_INDEX)
            point.terms[place] = (float)(tally->terms[i] / (double)tally->steps);
    }
    *GAIT_APPEND(history->curve, history->curve_count) = point;
}
