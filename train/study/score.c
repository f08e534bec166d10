#include "train/study/score.h"

#include "base/memory.h"

static const uint64_t SCORING_SEED = 1000003;
static const double LEAST_COLLAPSE = 0.005; // m/s; a robot that stands still creeps by less

static gait_score unmeasured(gait_score_state state, const char *verdict)
{
    gait_score score = {.state = state,
                        .speed = NAN,
                        .final_speed = NAN,
                        .cost_of_transport = NAN,
                        .fall_rate = NAN};
    gait_text_append(score.verdict, sizeof score.verdict, verdict);
    return score;
}

gait_score gait_score_waiting(void)
{
    return unmeasured(GAIT_SCORE_WAITING, "not finished");
}

gait_score gait_score_failure(const gait_error *error)
{
    return unmeasured(GAIT_SCORE_FAILED, error->message);
}

gait_score gait_score_stale(void)
{
    return unmeasured(GAIT_SCORE_STALE, "trained on since it was scored");
}

gait_score gait_score_run(const gait_setup *setup, const gait_policy *best,
                          const gait_history *history, int64_t steps, gait_pool *pool)
{
    const gait_assess_def def = {
        .episodes = GAIT_SCORED_EPISODES, .seed = SCORING_SEED, .pool = pool};
    gait_assessment found;
    gait_error error;
    if (!gait_assess(setup, best, &def, &found, &error))
        return gait_score_failure(&error);
    gait_score score =
        unmeasured(GAIT_SCORE_DONE, setup->robot ? gait_verdict_name(found.verdict) : "");
    score.steps = steps;
    score.speed = found.speed;
    score.fall_rate = (double)found.falls / found.episodes;
    if (setup->robot)
        score.cost_of_transport = found.cost_of_transport;

    const gait_policy *last = history->kept_count ? &history->kept[history->kept_count - 1] : best;
    if (last->steps > best->steps && !gait_assess(setup, last, &def, &found, &error))
        return gait_score_failure(&error);
    score.final_speed = found.speed;
    return score;
}

bool gait_score_collapsed(const gait_score *score)
{
    return score->speed - score->final_speed > fmax(fabs(score->speed) / 2, LEAST_COLLAPSE);
}
