// What ppo adds to the textbook method, on made-up rounds of one input and two actions.
#include "tests/sim/rig.h"

#include "learners/ppo_state.h"

enum {
    HORIZON = 32,
    ACTIONS = 2
};

typedef struct {
    float reward;          // for each step
    float per_first;       // and for each unit of the first action
    float advice[ACTIONS]; // after each step
    gait_ending ending;
} lesson;

static const gait_learner_type *type(void)
{
    return gait_learner_find("ppo", &(gait_error){0});
}

static ppo *create(const char *flags, int advice_delay)
{
    ppo_def def;
    gait_params_reset(type()->params, &def);
    set_flags(type()->params, &def, "lanes=1 horizon=32 minibatch=32 width=8");
    set_flags(type()->params, &def, flags);
    const gait_env_spec spec = {
        .observations = 1, .actions = ACTIONS, .advice_delay = advice_delay};
    gait_error error;
    ppo *learner = type()->create(&def, &spec, 1, &error);
    assert_ok(learner, error);
    return learner;
}

static void teach(ppo *learner, const lesson *taught, int rounds, gait_rng *rng)
{
    const float observations[HORIZON] = {0};
    float actions[HORIZON][ACTIONS], advice[HORIZON][ACTIONS];
    gait_outcome outcomes[HORIZON];
    const gait_batch batch = {{1, HORIZON}, observations, actions[0],
                              observations, outcomes,     .advice = advice[0]};
    for (int round = 0; round < rounds; round++) {
        for (int t = 0; t < HORIZON; t++) {
            type()->act(learner, observations, GAIT_EXPLORE, rng, actions[t]);
            outcomes[t] =
                (gait_outcome){.reward = taught->reward + taught->per_first * actions[t][0],
                               .ending = taught->ending};
            memcpy(advice[t], taught->advice, sizeof advice[t]);
        }
        type()->learn(learner, &batch, NULL);
    }
}

static float performed(const ppo *learner, int action)
{
    float actions[ACTIONS];
    type()->act(learner, &(float){0}, GAIT_PERFORM, NULL, actions);
    return actions[action];
}

// With no hidden layer an action is linear in the weights, so their mean gives the actions' mean.
static void the_averaged_actor_performs_the_mean_of_its_past_selves(void **state)
{
    (void)state;
    ppo *plain = create("depth=0", 0), *averaged = create("depth=0 average=1", 0);
    gait_rng rng = gait_rng_seeded(1, 0), same_rng = rng;
    const lesson more_pays = {.per_first = 1};
    double sum = 0;
    for (int round = 1; round <= 10; round++) {
        teach(plain, &more_pays, 1, &rng);
        teach(averaged, &more_pays, 1, &same_rng);
        sum += performed(plain, 0);
        assert_near(performed(averaged, 0), sum / round, 1e-6);
    }
    assert_true(performed(plain, 0) > 1.3 * performed(averaged, 0) && sum > 0);
    type()->destroy(plain);
    type()->destroy(averaged);
}

static void standard_values_fit_a_reward_of_any_size(void **state)
{
    (void)state;
    static const float rewards[] = {-3000, 0.002F, 50};
    for (int i = 0; i < GAIT_COUNT(rewards); i++) {
        ppo *learner = create("standard-values=on discount=0.5", 0);
        gait_rng rng = gait_rng_seeded(1, 0);
        const double worth = rewards[i] / (1 - 0.5);
        teach(learner, &(lesson){.reward = rewards[i]}, 1, &rng);
        assert_near(type()->value(learner, &(float){0}), worth, 0.02 * fabs(worth));
        teach(learner, &(lesson){.reward = 3 * rewards[i]}, 60, &rng);
        assert_near(type()->value(learner, &(float){0}), 3 * worth, 0.03 * fabs(worth));
        type()->destroy(learner);
    }
}

static void a_change_of_scale_leaves_the_values_alone(void **state)
{
    (void)state;
    ppo *learner = create("standard-values=on critic-rate=0", 0);
    gait_rng rng = gait_rng_seeded(1, 0);
    teach(learner, &(lesson){.reward = 2}, 1, &rng);
    const double before = type()->value(learner, &(float){0}),
                 centre = learner->scale_of_values.centre;
    teach(learner, &(lesson){.reward = 40}, 5, &rng);
    assert_true(learner->scale_of_values.centre > centre + 1);
    assert_near(type()->value(learner, &(float){0}), before, 1e-4 * before);
    type()->destroy(learner);
}

// Each learner has a twin that meets the same noise and gets no advice.
static void advice_moves_an_action_unless_its_episode_ended_first(void **state)
{
    (void)state;
    static const struct {
        const char *flags;
        gait_ending ending;
        bool heeded;
    } cases[] = {{"advice=1000", GAIT_RUNNING, true},
                 {"advice=0", GAIT_RUNNING, false},
                 {"advice=1000", GAIT_OUT_OF_TIME, false}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        ppo *advised = create(cases[i].flags, 4), *alone = create(cases[i].flags, 0);
        gait_rng rng = gait_rng_seeded(1, 0), same_rng = rng;
        const lesson taught = {.advice = {0.5F, -0.5F}, .ending = cases[i].ending};
        teach(advised, &taught, 10, &rng);
        teach(alone, &taught, 10, &same_rng);
        for (int a = 0; a < ACTIONS; a++) {
            const double moved = (performed(advised, a) - performed(alone, a)) / taught.advice[a];
            assert_true(cases[i].heeded ? moved > 0.1 : moved == 0);
        }
        type()->destroy(advised);
        type()->destroy(alone);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_averaged_actor_performs_the_mean_of_its_past_selves),
        cmocka_unit_test(standard_values_fit_a_reward_of_any_size),
        cmocka_unit_test(a_change_of_scale_leaves_the_values_alone),
        cmocka_unit_test(advice_moves_an_action_unless_its_episode_ended_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
