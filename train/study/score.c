#include "train/study/score.h"

#include "base/memory.h"

static const uint64_t SCORING_SEED = 1000003;

static gait_score unmeasured(gait_score_state state, const char *verdict)
{
    gait_score score = {.state = state, .speed = NAN, .cost_of_transport = NAN, .fall_rate = NAN};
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

gait_score gait_score_policy(const gait_setup *setup, const gait_policy *policy, int64_t steps,
                             gait_pool *pool)
{
    const gait_assess_def def = {
        .episodes = GAIT_SCORED_EPISODES, .seed = SCORING_SEED, .pool = pool};
    gait_assessment found;
    gait_error error;
    if (!gait_assess(setup, policy, &def, &found, &error))
        return gait_score_failure(&error);
    gait_score score =
        unmeasured(GAIT_SCORE_DONE, setup->robot ? gait_verdict_name(found.verdict) : "");
    score.steps = steps;
    score.speed = found.speed;
    score.fall_rate = (double)found.falls / found.episodes;
    if (setup->robot)
        score.cost_of_transport = found.cost_of_transport;
    return score;
}
