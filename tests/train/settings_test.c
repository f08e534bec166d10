#include "tests/support/training.h"

#include "base/memory.h"
#include "train/run/shell.h"
#include "train/setup/grid.h"

#include <stdlib.h>

static void no_name_means_two_things(void **state)
{
    (void)state;
    gait_section section;
    for (int i = 0; gait_section_at(i, &section); i++)
        for (const gait_param *param = section.params; param->name; param++)
            if (gait_group_of(param->name) != section.group)
                fail_msg("--%s of %s is hidden by another flag", param->name, section.name);
}

static void flags_override_the_task_file_in_any_order(void **state)
{
    (void)state;
    const char *task = scratch_file("slow.task", "period = 0.5s\ngoal = backward\n");
    gait_error error;
    gait_setup *setup =
        gait_setup_create("crawler-a", options_of("period=0.25 task=%s learner=ac", task), &error);
    assert_ok(setup, error);
    assert_near(setup->settings.task.wiring.period, 0.25, 0);
    assert_string_equal(gait_task_goal(&setup->settings.task)->name, "backward");
    gait_setup_destroy(setup);
}

static void defaults_follow_the_subject_and_the_learner(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"quad", "seed=1", "ppo", "walk"},
        {"quad", "learner=ps", "ps", "classic"},
        {"maze", "seed=1", "q", ""},
    };
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        gait_error error;
        gait_setup *setup = gait_setup_create(cases[i][0], options_of("%s", cases[i][1]), &error);
        assert_ok(setup, error);
        assert_string_equal(setup->settings.learner->name, cases[i][2]);
        assert_string_equal(setup->settings.train.task, cases[i][3]);
        gait_setup_destroy(setup);
    }
}

static void refusals_name_the_remedy(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"quad", "backlsh=1deg", "did you mean 'backlash'"},
        {"quad", "learner=ac epochs=3", "is a flag of ppo, not of ac"},
        {"quad", "learner=ac levels=3", "only to a discrete learner"},
        {"quad", "learner=ac trace=0.6", "now called trace-decay"},
        {"maze", "friction=1", "only to a robot"},
        {"maze", "task=walk", "only to a robot"},
        {"maze", "fail=knee@5", "only to a robot"},
        {"mace", "seed=1", "did you mean 'maze'"},
        {"qaud", "seed=1", "did you mean 'quad'"},
        {"crawler-a", "fail=elbow", "JOINT@STEP"},
        {"crawler-a", "fail=elbo@10", "did you mean 'elbow'"},
        {"crawler-a", "fail=elbow@10:cutt", "did you mean 'cut'"},
    };
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        gait_error error;
        assert_null(gait_trainer_start(cases[i][0], options_of("%s", cases[i][1]), &error));
        assert_int_equal(error.status, GAIT_BAD_INPUT);
        assert_contains(error.message, cases[i][2]);
    }
}

static void a_grid_holds_every_combination(void **state)
{
    (void)state;
    gait_error error;
    gait_grid grid = {0};
    assert_ok(gait_grid_add(&grid, "learner", "ac, ps", &error), error);
    assert_ok(gait_grid_vary(&grid, "backlash=0deg,1deg,3deg", &error), error);
    assert_false(gait_grid_vary(&grid, "backlash=2deg", &error));
    assert_false(gait_grid_vary(&grid, "friction=1,,2", &error));
    assert_false(gait_grid_vary(&grid, "friction", &error));
    assert_int_equal(gait_grid_size(&grid), 6);

    gait_options cell = {0};
    gait_grid_pick(&grid, 4, &cell);
    assert_string_equal(gait_options_find(&cell, "learner"), "ps");
    assert_string_equal(gait_options_find(&cell, "backlash"), "1deg");
    gait_options_free(&cell);
    gait_grid_free(&grid);
}

static void a_shell_reads_quoted_words_back(void **state)
{
    (void)state;
    char *line = gait_format("printf '<%%s>'");
    static const char *const words[] = {"plain", "", "it's $HOME `pwd`", "歩く *"};
    for (int i = 0; i < GAIT_COUNT(words); i++)
        gait_shell_append(&line, words[i]);
    assert_string_equal(run_shell("%s", line).out, "<plain><><it's $HOME `pwd`><歩く *>");
    free(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_name_means_two_things),
        cmocka_unit_test(flags_override_the_task_file_in_any_order),
        cmocka_unit_test(defaults_follow_the_subject_and_the_learner),
        cmocka_unit_test(refusals_name_the_remedy),
        cmocka_unit_test(a_grid_holds_every_combination),
        cmocka_unit_test(a_shell_reads_quoted_words_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
