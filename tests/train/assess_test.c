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
            const gait_assessment seen = {
                .episodes = 10,
                .falls = cases[i].falls,
                .speed = cases[i].speed * factor,
                .ground_speed = cases[i].ground_speed * factor,
                .straightness = cases[i].straightness,
                .style = {.reversals = cases[i].reversals / factor, .uprightness = 1},
                .slip = cases[i].slip};
            assert_int_equal(gait_judge(&seen, &robot, &(gait_task_def){0}), cases[i].verdict);
        }
    }
}

static gait_task_def task_for(const char *goal)
{
    gait_task_def task = {.wiring.top = {{1, 1, 0}}};
    gait_error error;
    assert_ok(gait_param_set(gait_params_find(gait_task_params(), "goal"), &task, goal, &error),
              error);
    return task;
}

static void no_verdict_flatters(void **state)
{
    (void)state;
    const gait_robot robot = {.leg_length = 0.2, .trunk_stands_clear = true};
    const gait_assessment fine = {.episodes = 10,
                                  .speed = 0.5,
                                  .ground_speed = 0.5,
                                  .straightness = 1,
                                  .style.uprightness = 1};
    const gait_task_def forward = task_for("forward"), turning = task_for("turn-left");
    gait_assessment seen = fine;
    seen.speed = 0.02; // of the arc, while it goes nearly straight
    assert_int_equal(gait_judge(&seen, &robot, &turning), GAIT_VERDICT_STRAYS);
    seen.speed = 0.3;
    assert_int_equal(gait_judge(&seen, &robot, &turning), GAIT_VERDICT_WALKS);
    seen.style.uprightness = -1;
    assert_int_equal(gait_judge(&seen, &robot, &forward), GAIT_VERDICT_OVERTURNED);
    seen.divergences = 1;
    assert_int_equal(gait_judge(&seen, &robot, &forward), GAIT_VERDICT_DIVERGES);
}

static void a_controllers_verdict_is_its_worst_line(void **state)
{
    (void)state;
    const gait_robot robot = {.leg_length = 0.2, .leg_count = 4, .trunk_stands_clear = true};
    const gait_task_def task = task_for("follow");
    gait_assessment seen = {
        .episodes = 10,
        .speed = 1,
        .ground_speed = 1,
        .style = {.uprightness = 1, .foot_lift = 0.02},
        .tour = {.stages = {{.asked = {{1}}, .made = {{1}}}}, .stage_count = 2}};
    assert_int_equal(gait_judge(&seen, &robot, &task), GAIT_VERDICT_WALKS);
    const struct {
        double *figure, value;
        gait_verdict verdict;
    } worsening[] = {
        {&seen.tour.stages[1].made.axes[GAIT_SIDE], 0.03, GAIT_VERDICT_CREEPS},
        {&seen.style.saturation, 0.11, GAIT_VERDICT_STRAINS},
        {&seen.style.foot_lift, 0.009, GAIT_VERDICT_SHUFFLES},
        {&seen.style.flight, 0.06, GAIT_VERDICT_HOPS},
        {&seen.style.stumbling, 0.06, GAIT_VERDICT_KNEELS},
        {&seen.miss, 0.16, GAIT_VERDICT_MISSES},
    };
    for (int i = 0; i < GAIT_COUNT(worsening); i++) {
        *worsening[i].figure = worsening[i].value;
        assert_int_equal(gait_judge(&seen, &robot, &task), worsening[i].verdict);
    }
    seen.falls = 1;
    assert_int_equal(gait_judge(&seen, &robot, &task), GAIT_VERDICT_FALLS);
}

static void a_controller_that_cannot_steer_is_judged_on_its_course(void **state)
{
    (void)state;
    const gait_robot robot = {.leg_length = 0.2};
    gait_task_def task = task_for("follow");
    task.wiring.top.axes[GAIT_TURN] = 0;
    const gait_assessment seen = {
        .episodes = 10,
        .ground_speed = 1,
        .straightness = 0.2,
        .style.uprightness = 1,
        .tour = {.stages = {{.asked = {{1}}, .made = {{1, 0.3}}}}, .stage_count = 1}};
    assert_int_equal(gait_judge(&seen, &robot, &task), GAIT_VERDICT_CIRCLES);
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

    // Turning on the spot, its speed ahead is only noise.
    const gait_assessment turning = {
        .speed = 1e-3,
        .tour = {.stages = {{.asked = {{0, 1}}, .made = {{1e-3, 1}}}}, .stage_count = 1}};
    gait_assessment finer = turning;
    finer.speed = finer.tour.stages[0].made.axes[GAIT_SPEED] = 3e-3;
    assert_false(gait_depends_on_step(&turning, &finer));
    finer.tour.stages[0].made.axes[GAIT_TURN] = 0.7;
    assert_true(gait_depends_on_step(&turning, &finer));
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
        cmocka_unit_test(no_verdict_flatters),
        cmocka_unit_test(a_controllers_verdict_is_its_worst_line),
        cmocka_unit_test(a_controller_that_cannot_steer_is_judged_on_its_course),
        cmocka_unit_test(a_gait_that_slows_at_a_finer_step_is_flagged),
        cmocka_unit_test(speed_is_progress_over_a_whole_episode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
