#include "tests/support/training.h"

#include "base/memory.h"
#include "train/evaluate/player.h"

static void each_fault_has_its_verdict(void **state)
{
    (void)state;
    static const struct {
        gait_verdict verdict;
        int falls;
        double speed, ground_speed, straightness, reversals, slip;
    } cases[] = {
        {GAIT_VERDICT_WALKS, 1, 0.5, 0.5, 0.95, 5, 0.2},
        {GAIT_VERDICT_FALLS, 6, 0.5, 0.5, 0.95, 5, 0.2},
        {GAIT_VERDICT_STANDS_STILL, 0, 0.001, 0.003, 0.2, 1, 9},
        {GAIT_VERDICT_CIRCLES, 0, 0.5, 0.5, 0.3, 5, 0.2},
        {GAIT_VERDICT_SHAKES, 0, 0.1, 0.1, 0.95, 50, 1.5},
        {GAIT_VERDICT_SKATES, 0, 0.5, 0.5, 0.95, 5, 1.5},
        {GAIT_VERDICT_STRAYS, 0, -0.5, 0.5, 0.95, 5, 0.2},
    };
    // A robot 100 times the size moves alike at 10 times the speed and a tenth of the rate.
    for (int factor = 1; factor <= 10; factor *= 10) {
        const gait_robot robot = {.leg_length = 0.2 * factor * factor, .trunk_stands_clear = true};
        for (int i = 0; i < GAIT_COUNT(cases); i++) {
            const gait_assessment seen = {.episodes = 10,
                                          .falls = cases[i].falls,
                                          .speed = cases[i].speed * factor,
                                          .ground_speed = cases[i].ground_speed * factor,
                                          .straightness = cases[i].straightness,
                                          .reversals = cases[i].reversals / factor,
                                          .slip = cases[i].slip};
            assert_int_equal(gait_judge(&seen, &robot, GAIT_GOAL_FORWARD), cases[i].verdict);
        }
    }
}

static void a_gait_that_slows_at_a_finer_step_is_flagged(void **state)
{
    (void)state;
    const gait_assessment walking = {.speed = 0.5};
    assert_false(gait_depends_on_step(&walking, &(gait_assessment){.speed = 0.45}));
    assert_true(gait_depends_on_step(&walking, &(gait_assessment){.speed = 0.3}));
    gait_assessment still = {.speed = 1e-4, .verdict = GAIT_VERDICT_STANDS_STILL}, stiller = still;
    stiller.speed = 1e-6;
    assert_false(gait_depends_on_step(&still, &stiller));
}

// A scripted robot: it gains 0.1 m a decision in strides of three, and falls when told to.
static int decisions, falls_at;

static gait_outcome stride(gait_env *env, const float *action, gait_rng *rng, float *observation)
{
    (void)env, (void)action, (void)rng, (void)observation;
    decisions++;
    return (gait_outcome){.progress = decisions % 3 == 0 ? 0.3 : 0,
                          .ending = decisions == falls_at ? GAIT_FALLEN : GAIT_RUNNING};
}

static void speed_is_progress_over_a_whole_episode(void **state)
{
    (void)state;
    gait_error error;
    gait_trainer *trainer = start_trainer("crawler-a", options_of("learner=ac period=0.2"));
    gait_player *player =
        gait_player_create(gait_trainer_setup(trainer), gait_trainer_best(trainer), &error);
    assert_ok(player, error);
    gait_env_type scripted = *player->env->type;
    scripted.step = stride;
    player->env->type = &scripted;

    assert_near(gait_player_run(player, 100).speed, 9.9 / 20, 1e-12);
    for (int length = 17; length < 20; length++) { // forecasts, ending at each phase of the stride
        decisions = 0;
        assert_near(gait_player_run(player, length).speed, 0.5, 0.02);
    }
    decisions = 0;
    falls_at = 30;
    assert_near(gait_player_run(player, 50).speed, 3.0 / 20, 1e-12);
    gait_player_destroy(player);
    gait_trainer_destroy(trainer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_has_its_verdict),
        cmocka_unit_test(a_gait_that_slows_at_a_finer_step_is_flagged),
        cmocka_unit_test(speed_is_progress_over_a_whole_episode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
