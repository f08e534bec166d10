// A user's own reward, from the command line to the verdict.
#include "tests/support/training.h"

#include "train/study/identity.h"

static void a_formula_is_saved_logged_and_judged(void **state)
{
    (void)state;
    const command_result trained = run_gaitlab(
        "train quad --reward '-height' --terms 'calm = -0.001 * power' --steps 12000 --out low");
    assert_int_equal(trained.status, 0);
    assert_contains(trained.err, "reward per decision");
    assert_contains(file_text(scratch_path("low/run.json")), "\"task\": \"sprint\"");
    assert_contains(file_text(scratch_path("low/metrics.csv")), ",forfeit-cost,formula,calm\n");
    const char *said = run_gaitlab("eval low --episodes 1 --replay off").out;
    assert_contains(said, "calm");
    assert_contains(said, "Verdict: it earns more reward than doing nothing.");
    said = run_gaitlab("eval low --episodes 1 --replay off --reward height").out;
    assert_contains(said, "Verdict: it earns no more reward than doing nothing.");
    said = run_gaitlab("eval low --episodes 1 --vary 'succeed-when=min(time,1)==1,0'").out;
    assert_contains(said, " succeeds\n");
    assert_contains(said, " often fails to succeed\n");
}

static void a_value_that_is_not_finite_ends_the_run_and_keeps_a_policy(void **state)
{
    (void)state;
    // The first arises in training, and the second only in an evaluation's longer episodes.
    const char *const flags[] = {"--terms 'odd = log(3 - time)' --out a",
                                 "--terms 'odd = log(3 - time)' --episode 2s --out b"};
    for (int i = 0; i < 2; i++) {
        const command_result result =
            run_gaitlab("train quad --task sprint --steps 9000 %s", flags[i]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, "the formula of 'odd'");
        assert_int_equal(
            run_gaitlab("eval %c --episodes 1 --replay off --terms ''", 'a' + i).status, 0);
    }
    assert_contains(run_gaitlab("eval a --episodes 1").err, "the formula of 'odd'");
}

static void threads_and_a_resume_change_nothing(void **state)
{
    (void)state;
    const char *const flags =
        "task=target lanes=4 terms=air=sum_feet(contact*air_time)+random(0,1)";
    const uint64_t whole =
        finish_trainer(start_trainer("quad", options_of("%s steps=1536 threads=1", flags)));
    const char *run = make_run("half", "quad", options_of("%s steps=768 threads=2", flags));
    assert_true(finish_trainer(resume_trainer(run, options_of("steps=1536 threads=2"))) == whole);
}

static uint64_t identity_of(const char *flags)
{
    gait_error error;
    gait_setup *setup = gait_setup_create("crawler-a", options_of("%s", flags), &error);
    assert_ok(setup, error);
    const uint64_t identity = gait_setup_identity(setup);
    gait_setup_destroy(setup);
    return identity;
}

static void runs_with_other_formulas_are_other_experiments(void **state)
{
    (void)state;
    assert_true(identity_of("reward=height") == identity_of("reward=HEIGHT seed=2"));
    assert_true(identity_of("reward=height") != identity_of("reward=-height"));
    assert_true(identity_of("terms=a=x;b=y") != identity_of("terms=a=y;b=y"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_formula_is_saved_logged_and_judged),
        cmocka_unit_test(a_value_that_is_not_finite_ends_the_run_and_keeps_a_policy),
        cmocka_unit_test(threads_and_a_resume_change_nothing),
        cmocka_unit_test(runs_with_other_formulas_are_other_experiments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
