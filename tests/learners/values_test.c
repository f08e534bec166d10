// The learners that bootstrap values, against exact figures and measured thresholds.
#include "learners/discrete/tabular.h"

#include "tests/support/pupil.h"
#include "train/report/statistics.h"

#include <math.h>

enum {
    A,
    B
};

static const char *const LINE[] = {"1", "2", "3", "4"};
static const char *const WALK[] = {"S1", "S2", "S3", "S4", "S5"};
static const char MAZE_START[] = "3,1";

static void check_line(const pupil *student, const double expected[4])
{
    for (int i = 0; i < 4; i++)
        assert_near(pupil_value(student, LINE[i]), expected[i], 5e-6);
}

static void run_at_random(pupil *student, int steps)
{
    for (int i = 0; i < steps; i++)
        pupil_force(student, gait_rng_below(&student->rng, student->problem->mdp.choices));
}

static void td_spreads_one_state_per_pass(void **state)
{
    (void)state;
    static const double passes[][4] = {
        {0, 0, 0, 50}, {0, 0, 22.5, 75}, {0, 10.125, 45, 87.5}, {4.55625, 25.3125, 61.875, 93.75}};
    pupil student = pupil_create("line-maze", "td", "rate=0.5 halving=0", 1);
    for (int pass = 0; pass < 4; pass++) {
        pupil_run_trials(&student, 1);
        check_line(&student, passes[pass]);
    }
    pupil_run_trials(&student, 100);
    check_line(&student, (double[]){72.9, 81, 90, 100});
    pupil_destroy(&student);
}

static void td_converges_on_the_random_walk(void **state)
{
    (void)state;
    for (int seed = 0; seed < 30; seed++) {
        pupil student = pupil_create("random-walk", "td", "discount=1", seed);
        pupil_run_trials(&student, 3000);
        for (int i = 0; i < 5; i++)
            assert_near(pupil_value(&student, WALK[i]), 100.0 * (i + 1) / 6, 6);
        pupil_destroy(&student);
    }
}

static void actor_critic_leans_right(void **state)
{
    (void)state;
    pupil student = pupil_create("biased-walk", "ac-table", "discount=1", 1);
    pupil_show(&student, 4, B, (gait_outcome){100, GAIT_AT_GOAL, 100}, 4);
    assert_near(pupil_value(&student, "S5"), 5, 1e-12);
    assert_near(pupil_chance(&student, "S5", B), 0.731059, 5e-7);
    pupil_destroy(&student);

    for (int seed = 0; seed < 30; seed++) {
        student = pupil_create("biased-walk", "ac-table", "discount=1", seed);
        pupil_run_trials(&student, 2000);
        for (int i = 0; i < 5; i++)
            assert_true(pupil_chance(&student, WALK[i], B) > 0.9);
        pupil_destroy(&student);
    }
}

static void selection_rules_give_their_chances(void **state)
{
    (void)state;
    double chances[4];
    gait_prefer_mostly(&(gait_tabular){.choices = 4}, (double[]){1, 5, 2, 3}, 0.1, chances);
    for (int i = 0; i < 4; i++)
        assert_near(chances[i], i == 1 ? 0.925 : 0.025, 1e-12);
    for (int offset = 0; offset <= 1000; offset += 1000) {
        gait_prefer_softly(&(gait_tabular){.choices = 3},
                           (double[]){offset + 1, offset + 2, offset + 3}, 1, chances);
        assert_near(chances[0], 0.090031, 5e-7);
        assert_near(chances[1], 0.244728, 5e-7);
        assert_near(chances[2], 0.665241, 5e-7);
    }
}

static void random_moves_reveal_the_optimal_action_values(void **state)
{
    (void)state;
    static const double best[] = {26.6964, 32.9585, 29.6627, 32.9585};
    pupil students[] = {pupil_create("maze", "q", "rate=1 halving=0 epsilon=1", 1),
                        pupil_create("maze", "dp", "", 1)};
    for (int i = 0; i < 2; i++) {
        pupil_run(&students[i], 200000);
        for (int move = 0; move < 4; move++)
            assert_near(pupil_worth(&students[i], MAZE_START, move), best[move], 5e-5);
        pupil_destroy(&students[i]);
    }
}

static double median_route(const char *learner, const char *settings, int seeds, int steps)
{
    double routes[10];
    for (int seed = 0; seed < seeds; seed++) {
        pupil student = pupil_create("maze", learner, settings, seed);
        pupil_run(&student, steps);
        routes[seed] = pupil_steps(&student);
        pupil_destroy(&student);
    }
    return gait_estimate_of(routes, seeds).median;
}

static void the_maze_is_solved(void **state)
{
    (void)state;
    assert_true(median_route("q", "halving=0", 10, 30000) < 16.001);
    assert_true(median_route("q", "halving=0 selection=boltzmann", 10, 30000) < 16.001);
    assert_true(median_route("dqn", "", 3, 20000) < 20.001);
    assert_true(median_route("dqn-ps", "", 3, 20000) < 20.001);
}

static void type_1_confusion_misleads_q_learning(void **state)
{
    (void)state;
    static const char *const states[] = {"1a", "2", "3"};
    static const double fixed_point[][2] = {
        {56.8182, 50.1136}, {46.0227, 51.1364}, {51.1364, 46.0227}};
    pupil student = pupil_create("confusion-1", "q", "halving=50", 1);
    run_at_random(&student, 2000000);
    for (int i = 0; i < 3; i++)
        for (int choice = A; choice <= B; choice++)
            assert_near(pupil_worth(&student, states[i], choice), fixed_point[i][choice], 0.5);
    assert_true(isinf(pupil_steps(&student)));
    pupil_destroy(&student);
}

#define LINEAR "depth=0 optimiser=sgd rate=0.5 reward-scale=1 "

static void each_half_of_dqn_with_ps_gives_its_values(void **state)
{
    (void)state;
    pupil sharing = pupil_create("line-maze", "dqn-ps", LINEAR "batch=0", 1);
    pupil replaying = pupil_create("line-maze", "dqn", LINEAR "batch=1 memory=1 sync=1", 1);
    pupil_run_trials(&sharing, 1);
    pupil_run_trials(&replaying, 1);
    check_line(&sharing, (double[]){36.45, 40.5, 45, 50});
    check_line(&replaying, (double[]){0, 0, 0, 50});
    pupil_destroy(&sharing);
    pupil_destroy(&replaying);
}

static void dqn_with_sharing_off_is_dqn(void **state)
{
    (void)state;
    pupil students[] = {pupil_create("biased-walk", "dqn", "", 1),
                        pupil_create("biased-walk", "dqn-ps", "sharing=off", 1),
                        pupil_create("biased-walk", "dqn-ps", "", 1)};
    double values[3];
    for (int i = 0; i < 3; i++) {
        pupil_run(&students[i], 500);
        values[i] = pupil_value(&students[i], "S3");
        pupil_destroy(&students[i]);
    }
    assert_true(values[0] == values[1] && values[0] != values[2]);
}

typedef struct {
    double gain, spread;
} linear_actor;

static linear_actor actor_of(const pupil *student)
{
    linear_actor actor;
    gait_archive saved = pupil_save(student), reader = gait_archive_reader(&saved);
    GAIT_PERSIST(&reader, "actor", actor);
    assert_false(reader.broken);
    gait_archive_free(&saved);
    return actor;
}

static linear_actor actor_after_one_step(double x, double action)
{
    pupil student = pupil_create("lqr", "ac-linear", "gain=-0.35", 1);
    const gait_outcome outcome = {.reward = (float)(-x * x - action * action)};
    pupil_show(&student, (float)x, (float)action, outcome, 0);
    const linear_actor actor = actor_of(&student);
    pupil_destroy(&student);
    return actor;
}

static double log_density(double gain, double spread, double x, double action)
{
    const double sigma = 1 / (1 + exp(-spread));
    return -log(sigma) - pow((action - gain * x) / sigma, 2) / 2;
}

static void the_linear_actor_follows_the_score(void **state)
{
    (void)state;
    linear_actor actor = actor_after_one_step(1, 0.65);
    assert_near(actor.gain, -0.3514225, 5e-8);
    assert_near(actor.spread, -0.00053344, 5e-9);

    const double x = -2, a = 1.5, h = 1e-6;
    const double scale = 0.001 * (-x * x - a * a) * 0.25 / (2 * h); // rate, TD error and variance
    actor = actor_after_one_step(x, a);
    assert_near(actor.gain + 0.35,
                scale * (log_density(-0.35 + h, 0, x, a) - log_density(-0.35 - h, 0, x, a)), 1e-9);
    assert_near(actor.spread, scale * (log_density(-0.35, h, x, a) - log_density(-0.35, -h, x, a)),
                1e-9);
}

static double mean_gain(const char *settings)
{
    double total = 0;
    for (int seed = 0; seed < 100; seed++) {
        pupil student = pupil_create("lqr", "ac-linear", settings, seed);
        pupil_run(&student, 5000);
        total += actor_of(&student).gain;
        pupil_destroy(&student);
    }
    return total / 100;
}

static void an_actor_trace_makes_up_for_a_poor_critic(void **state)
{
    (void)state;
    assert_true(mean_gain("cells=0 trace-decay=0") > -0.3);
    assert_near(mean_gain("cells=3 trace-decay=0"), -0.46, 0.04);
    assert_near(mean_gain("cells=10 trace-decay=0"), -0.52, 0.04);
    assert_near(mean_gain("cells=0"), -0.60, 0.04);
    assert_near(mean_gain("cells=3"), -0.58, 0.04);
    assert_near(mean_gain("cells=10"), -0.57, 0.04);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(td_spreads_one_state_per_pass),
        cmocka_unit_test(td_converges_on_the_random_walk),
        cmocka_unit_test(actor_critic_leans_right),
        cmocka_unit_test(selection_rules_give_their_chances),
        cmocka_unit_test(random_moves_reveal_the_optimal_action_values),
        cmocka_unit_test(the_maze_is_solved),
        cmocka_unit_test(type_1_confusion_misleads_q_learning),
        cmocka_unit_test(each_half_of_dqn_with_ps_gives_its_values),
        cmocka_unit_test(dqn_with_sharing_off_is_dqn),
        cmocka_unit_test(the_linear_actor_follows_the_score),
        cmocka_unit_test(an_actor_trace_makes_up_for_a_poor_critic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
