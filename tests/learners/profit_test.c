// The exploitation-oriented learners, against exact figures and measured thresholds.
#include "learners/discrete/chi_square.h"
#include "learners/discrete/credit.h"

#include "base/memory.h"
#include "tests/support/pupil.h"
#include "train/report/statistics.h"

#include <math.h>
#include <stdlib.h>

enum {
    A,
    B,
    MAZE_STATES = 46
};

static const gait_outcome NOTHING = {0, GAIT_RUNNING, 0}, PRIZE = {100, GAIT_AT_GOAL, 100},
                          PENALTY = {-100, GAIT_FALLEN, -100};

// `choices` is a text of the letters a and b.
static void force_all(pupil *student, const char *choices)
{
    for (; *choices; choices++)
        pupil_force(student, *choices - 'a');
}

static void run_trials_at_random(pupil *student, int trials)
{
    while (trials > 0)
        trials -= pupil_force(student, gait_rng_below(&student->rng, 2)).reward > 0;
}

static double steps_after(const char *problem, const char *learner, int seed, int steps)
{
    pupil student = pupil_create(problem, learner, "", seed);
    pupil_run(&student, steps);
    const double result = pupil_steps(&student);
    pupil_destroy(&student);
    return result;
}

static void check_detour(const char *settings, double detour_weight)
{
    pupil student = pupil_create("two-state", "ps-table", settings, 1);
    pupil_show(&student, 0, B, NOTHING, 0);
    pupil_show(&student, 0, B, NOTHING, 0);
    pupil_show(&student, 0, A, PRIZE, 0);
    assert_near(pupil_worth(&student, "1", A), 100, 1e-9);
    assert_near(pupil_worth(&student, "1", B), detour_weight, 1e-9);
    pupil_destroy(&student);
}

static void geometric_credit_suppresses_a_detour(void **state)
{
    (void)state;
    check_detour("", 75);
    check_detour("ratio=1", 200);
    assert_int_equal(gait_credit_irrational_from(0.5, 1), 0);
    assert_int_equal(gait_credit_irrational_from(0.6, 1), 3);
    assert_int_equal(gait_credit_irrational_from(1, 1), 1);
    for (int choices = 1; choices <= GAIT_MAX_CHOICES; choices++)
        assert_int_equal(gait_credit_irrational_from(1.0 / choices, choices - 1), 0);
}

// Most of these trials are longer than the 537 steps after which 4^-i underflows.
static void one_trial_leaves_the_last_move_in_each_cell(void **state)
{
    (void)state;
    double routes[100];
    for (int seed = 0; seed < 100; seed++) {
        pupil sharing = pupil_create("maze", "ps-table", "", seed);
        pupil making = pupil_create("maze", "rpm", "", seed);
        int last[MAZE_STATES] = {0};
        for (float reward = 0; reward == 0;) {
            const int cell = (int)sharing.observation;
            reward = pupil_step(&sharing).reward;
            pupil_force(&making, (int)sharing.action);
            last[cell] = 1 + (int)sharing.action;
        }
        for (int cell = 0; cell < MAZE_STATES; cell++) {
            const char *name = sharing.problem->states[cell].name;
            assert_true(!last[cell] || (pupil_chance(&sharing, name, last[cell] - 1) == 1 &&
                                        pupil_chance(&making, name, last[cell] - 1) == 1));
        }
        routes[seed] = pupil_steps(&sharing);
        assert_true(routes[seed] >= 14 && routes[seed] <= MAZE_STATES);
        pupil_destroy(&sharing);
        pupil_destroy(&making);
    }
    assert_near(gait_estimate_of(routes, 100).median, 18, 2);
}

static void check_gains(const char *problem, int count, const char *const *states,
                        const double gains[][2])
{
    enum {
        TRIALS = 100000
    };
    pupil student = pupil_create(problem, "ps-table", "", 1);
    run_trials_at_random(&student, TRIALS);
    for (int i = 0; i < count; i++)
        for (int choice = A; choice <= B; choice++)
            assert_near(pupil_worth(&student, states[i], choice) / TRIALS, gains[i][choice], 0.4);
    pupil_destroy(&student);
}

static void profit_sharing_survives_type_1_but_not_type_2(void **state)
{
    (void)state;
    check_gains("confusion-1", 3, (const char *[]){"1a", "2", "3"},
                (const double[][2]){{107.843, 9.804}, {21.569, 1.961}, {53.595, 3.922}});
    check_gains("confusion-2", 2, (const char *[]){"S", "1a"},
                (const double[][2]){{18.605, 6.202}, {35.659, 69.767}});
    for (int seed = 0; seed < 20; seed++) {
        pupil first = pupil_create("confusion-1", "ps-table", "", seed);
        pupil second = pupil_create("confusion-2", "ps-table", "", seed);
        run_trials_at_random(&first, 500);
        run_trials_at_random(&second, 500);
        assert_near(pupil_steps(&first), 4, 1e-9);
        assert_true(isinf(pupil_steps(&second)));
        pupil_destroy(&first);
        pupil_destroy(&second);
    }
}

static void rpm_keeps_the_last_choices(void **state)
{
    (void)state;
    pupil student = pupil_create("confusion-2", "rpm", "", 1);
    force_all(&student, "abbaaa");
    assert_true(pupil_chance(&student, "S", B) == 1 && pupil_chance(&student, "1a", B) == 1);
    assert_true(pupil_chance(&student, "2", A) == 1 && pupil_chance(&student, "3", A) == 1 &&
                pupil_chance(&student, "4", A) == 1);
    pupil_destroy(&student);
}

static double mean_starts(const char *problem, int seeds)
{
    double starts = seeds;
    for (int seed = 0; seed < seeds; seed++) {
        pupil student = pupil_create(problem, "rpm", "improve=off", seed);
        for (int trials = 0; trials < 2;) {
            trials += pupil_step(&student).reward > 0;
            if (student.type->wants_reset(student.learner)) {
                starts++;
                trials = 0;
            }
        }
        assert_near(pupil_steps(&student), 4, 1e-9);
        pupil_destroy(&student);
    }
    return starts / seeds;
}

static void rpm_starts_again_until_it_is_rational(void **state)
{
    (void)state;
    assert_near(mean_starts("confusion-1", 50), 1, 0);
    assert_near(mean_starts("confusion-2", 2000), 3, 0.2);
    assert_near(steps_after("maze", "rpm", 1, 100000), 14, 1e-9);
    for (int i = 0; i < 2; i++) {
        pupil student = pupil_create(i ? "confusion-4" : "confusion-3", "rpm", "", 1);
        pupil_run(&student, 20000);
        char *remark = student.type->remark(student.learner);
        assert_contains(remark, "None of");
        free(remark);
        pupil_destroy(&student);
    }
}

static void ps_r_takes_its_steps(void **state)
{
    (void)state;
    static const char *const problems[] = {"confusion-1", "confusion-3", "confusion-4"};
    static const char *const odds[] = {"odds=2", "odds=4", "odds=10"};
    static const double steps[][3] = {
        {9.1875, 20.625, 12}, {6.1133, 20.3906, 15}, {4.7531, 30.261, 26.4}};
    for (int i = 0; i < 9; i++) {
        pupil student = pupil_create(problems[i % 3], "ps-r", odds[i / 3], 1);
        pupil_run_trials(&student, 100);
        assert_near(pupil_steps(&student), steps[i / 3][i % 3], 5e-5);
        pupil_destroy(&student);
    }
}

static void chi_square_has_its_values(void **state)
{
    (void)state;
    const gait_contingency unlike = {{{200, 100}, {30, 0}}, 2}, alike = {{{200, 100}, {20, 10}}, 2};
    assert_near(gait_chi_square(&unlike), 14.3478, 5e-5);
    assert_near(gait_chi_square(&alike), 0, 1e-12);
    assert_true(gait_rows_differ(&unlike));
    assert_false(gait_rows_differ(&alike));
    assert_false(gait_rows_differ(&(gait_contingency){{{200}, {30}}, 1}));
}

static void ps_r_star_and_sharp_cope_with_all_confusion(void **state)
{
    (void)state;
    for (int seed = 0; seed < 100; seed++) {
        const char *learner = seed % 2 ? "ps-r-star" : "ps-r-sharp";
        assert_near(steps_after("confusion-1", learner, seed, 6000), seed % 2 ? 7 : 4, 1e-9);
        assert_near(fabs(steps_after("confusion-2", learner, seed, 6000) - 7), 3, 1e-9); // 4 or 10
        assert_near(steps_after("confusion-3", learner, seed, 6000), 11, 1e-9);
        assert_near(steps_after("confusion-4", learner, seed, 6000), 12, 1e-9);
    }
}

static void parp_marks_all_that_leads_to_a_penalty(void **state)
{
    (void)state;
    static const bool marked[][2] = {{true, false}, {true, true}, {true, true}, {false, true}};
    for (int seed = 0; seed < 20; seed++) {
        pupil student = pupil_create("penalty", "parp", "", seed);
        run_trials_at_random(&student, 200);
        for (int rule = 0; rule < 8; rule++)
            assert_int_equal(student.type->avoids(student.learner, rule / 2, rule % 2),
                             marked[rule / 2][rule % 2]);
        assert_true(pupil_chance(&student, "A", B) == 1 && pupil_chance(&student, "D", A) == 1);
        assert_near(pupil_steps(&student), 2, 1e-9);
        pupil_destroy(&student);
    }
}

static void parp_stops_being_punished(void **state)
{
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        pupil student = pupil_create("penalty", "parp", "", seed);
        int penalties = 0;
        for (int i = 0; i < 5000; i++)
            penalties += pupil_step(&student).ending == GAIT_FALLEN;
        assert_true(penalties <= 2); // one for each rule that can be punished
        assert_near(pupil_steps(&student), 2, 1e-9);
        pupil_destroy(&student);
    }
}

static bool shuns_one_failure_in_ten(const char *settings)
{
    pupil student = pupil_create("penalty", "parp-prob", settings, 1);
    for (int use = 0; use < 10; use++)
        pupil_show(&student, 3, B, use == 4 ? PENALTY : NOTHING, 0);
    const bool shuns = student.type->avoids(student.learner, 3, B);
    pupil_destroy(&student);
    return shuns;
}

static void probabilistic_parp_heeds_its_threshold(void **state)
{
    (void)state;
    assert_true(shuns_one_failure_in_ten("threshold=0.05"));
    assert_false(shuns_one_failure_in_ten("threshold=0.2"));

    pupil student = pupil_create("penalty", "parp-prob", "", 1);
    pupil_show(&student, 2, A, PENALTY, 2);
    pupil_show(&student, 1, A, NOTHING, 2);
    assert_false(student.type->avoids(student.learner, 1, A));
    pupil_show(&student, 2, B, PENALTY, 2);
    pupil_show(&student, 1, A, NOTHING, 2);
    assert_true(student.type->avoids(student.learner, 1, A));
    pupil_destroy(&student);

    for (int seed = 0; seed < 20; seed++)
        assert_near(steps_after("penalty", "parp-prob", seed, 5000), 2, 1e-9);
}

static void the_hybrid_without_an_explorer_starts_as_profit_sharing(void **state)
{
    (void)state;
    // A high floor keeps the roulette wide enough to try every rule in the end.
    pupil hybrid = pupil_create("maze", "hybrid", "exploring=0 floor=1000", 1);
    pupil sharing = pupil_create("maze", "ps-table", "floor=1000", 1);
    bool tried[4 * MAZE_STATES] = {false};
    for (int untried = GAIT_COUNT(tried), steps = 0; untried > 0; steps++) {
        assert_true(steps < 100000);
        const int cell = (int)hybrid.observation;
        pupil_step(&hybrid);
        pupil_step(&sharing);
        assert_true(hybrid.action == sharing.action);
        untried -= !tried[4 * cell + (int)hybrid.action];
        tried[4 * cell + (int)hybrid.action] = true;
    }
    assert_near(pupil_steps(&hybrid), 14, 1e-9);
    assert_near(pupil_value(&hybrid, "3,1"), 32.9585, 5e-5);
    pupil_destroy(&hybrid);
    pupil_destroy(&sharing);
}

// Random moves take several thousand steps to try all 184 rules.
static void the_explorer_soon_tries_every_rule(void **state)
{
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        pupil student = pupil_create("maze", "hybrid", "exploring=1", seed);
        pupil_run(&student, 500);
        assert_near(pupil_value(&student, "3,1"), 32.9585, 5e-5);
        pupil_destroy(&student);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(geometric_credit_suppresses_a_detour),
        cmocka_unit_test(one_trial_leaves_the_last_move_in_each_cell),
        cmocka_unit_test(profit_sharing_survives_type_1_but_not_type_2),
        cmocka_unit_test(rpm_keeps_the_last_choices),
        cmocka_unit_test(rpm_starts_again_until_it_is_rational),
        cmocka_unit_test(ps_r_takes_its_steps),
        cmocka_unit_test(chi_square_has_its_values),
        cmocka_unit_test(ps_r_star_and_sharp_cope_with_all_confusion),
        cmocka_unit_test(parp_marks_all_that_leads_to_a_penalty),
        cmocka_unit_test(parp_stops_being_punished),
        cmocka_unit_test(probabilistic_parp_heeds_its_threshold),
        cmocka_unit_test(the_hybrid_without_an_explorer_starts_as_profit_sharing),
        cmocka_unit_test(the_explorer_soon_tries_every_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
