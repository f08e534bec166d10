// Lessons, and textbook problems through the program.
#include "train/lessons/lesson.h"

#include "tests/support/test.h"

#include <math.h>
#include <string.h>

static void run(const char *name, int seeds, int threads, gait_finding findings[GAIT_MAX_CASES])
{
    gait_error error;
    const gait_lesson *lesson = gait_lesson_find(name, &error);
    assert_ok(lesson, error);
    memset(findings, 0, GAIT_MAX_CASES * sizeof *findings);
    const gait_lesson_def def = {.seeds = seeds, .threads = threads};
    assert_ok(gait_lesson_run(lesson, &def, findings, &error), error);
}

static void threads_change_no_finding(void **state)
{
    (void)state;
    gait_finding alone[GAIT_MAX_CASES], together[GAIT_MAX_CASES];
    run("td", 3, 1, alone);
    run("td", 3, 3, together);
    assert_memory_equal(alone, together, sizeof alone);
    assert_near(alone[3].columns[1].median, 25.3125, 1e-9); // the fourth pass of the line maze
}

// Runs one seed of one short case in place of a lesson's own.
static gait_finding run_case(const char *name, gait_case only)
{
    gait_error error;
    gait_finding findings[GAIT_MAX_CASES] = {0};
    gait_lesson lesson = *gait_lesson_find(name, &error);
    lesson.cases[0] = only;
    lesson.cases[1].subject = NULL;
    const gait_lesson_def def = {.seeds = 1, .threads = 1};
    assert_ok(gait_lesson_run(&lesson, &def, findings, &error), error);
    assert_ok(gait_lesson_plot(&lesson, findings, scratch_path("plot.svg"), &error), error);
    for (int column = 0; column < gait_lesson_columns(&lesson); column++)
        assert_true(isfinite(findings[0].columns[column].median));
    return findings[0];
}

static void the_robot_lessons_measure_what_they_say(void **state)
{
    (void)state;
    const gait_case crawler = {"crawler-a", "", "learner=ac", 1500};
    gait_finding found = run_case("same-learner", crawler);
    const double learned = found.columns[1].median;
    assert_true(learned > fabs(found.columns[0].median) + 0.02);
    assert_true(learned != found.columns[2].median);

    found = run_case("written-vs-learned", crawler);
    assert_true(found.columns[0].median > 0.02 && found.columns[1].median == learned);

    found = run_case("backlash", crawler);
    assert_true(found.columns[0].median != found.columns[1].median);

    found = run_case("backward", (gait_case){"crawler-a", "", "learner=ac goal=backward", 1500});
    assert_true(found.columns[0].median < -0.02 && found.curve[GAIT_CURVE_POINTS - 1].median < 0);

    // With its shoulder jammed the crawler cannot lift its arm to reach out again.
    found =
        run_case("damage", (gait_case){"crawler-a", "", "learner=ac fail=shoulder@1500:jam", 3000});
    assert_true(found.columns[0].median == learned && found.columns[1].median < 0.8 * learned);
}

static void the_confusion_lesson_prints_and_plots(void **state)
{
    (void)state;
    const command_result result = run_gaitlab("lesson confusion --seeds 1");
    assert_int_equal(result.status, 0);
    assert_contains(result.out,
                    "| at random           | 20.0        | 14.0        | 30.0        | 12.0");
    assert_contains(result.out, "never");
    assert_contains(file_text(scratch_path("lesson-confusion.svg")), "ps-r-sharp");
}

static void profit_sharing_needs_the_fewest_trials(void **state)
{
    (void)state;
    gait_finding findings[GAIT_MAX_CASES];
    run("few-trials", 1, 1, findings);
    for (int rival = 1; rival < 5; rival++)
        assert_true(findings[0].columns[0].median < findings[rival].columns[0].median);
}

static void check_refused(const char *words, const char *message)
{
    const command_result result = run_gaitlab("%s", words);
    assert_int_equal(result.status, 2);
    assert_contains(result.err, message);
}

static void mistakes_are_explained(void **state)
{
    (void)state;
    check_refused("lesson backlsh", "did you mean 'backlash'?");
    check_refused("lesson td --learner q", "leave out --learner");
    check_refused("train maze --learner ac",
                  "numbered choices. Learners that fit: td, dp, ac-table");
    check_refused("train lqr --learner q", "continuous. Learners that fit: ");
    check_refused("train quad --learner q", "256 poses");
    check_refused("train quad --learner ac-linear", "Learners that fit: ppo, ac, ps, ps-classic\n");
    check_refused("train crawler-a --learner td",
                  "Learners that fit: ppo, ac, ps, ps-classic, dp, ac-table, q");
}

static void training_prints_the_exact_answer(void **state)
{
    (void)state;
    command_result result = run_gaitlab("train line-maze --out line");
    assert_contains(result.out, "72.90");

    scratch_file("bend.txt", "S.#\n#.G\n");
    result = run_gaitlab("train bend.txt --steps 2000 --out bend");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "S> v #            S> v #\n # > G             # > G\n");
    assert_contains(result.out, "298.9"); // 100 * 0.9^2 / (1 - 0.9^3)
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_no_finding),
        cmocka_unit_test(the_robot_lessons_measure_what_they_say),
        cmocka_unit_test(the_confusion_lesson_prints_and_plots),
        cmocka_unit_test(profit_sharing_needs_the_fewest_trials),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(training_prints_the_exact_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
