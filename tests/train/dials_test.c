// Turning a learner's dials while it trains.
#include "tests/support/training.h"

#include "base/memory.h"

static void tune(gait_trainer *trainer, const char *dial, double value)
{
    gait_error error;
    assert_ok(gait_trainer_tune(trainer, dial, value, &error), error);
}

static void a_dial_turned_at_the_start_is_as_good_as_its_flag(void **state)
{
    (void)state;
    gait_trainer *flagged = start_trainer("maze", options_of("learner=q rate=0.25"));
    gait_trainer *tuned = start_trainer("maze", options_of("learner=q"));
    tune(tuned, "rate", 0.25);
    train_to(flagged, 2000);
    train_to(tuned, 2000);
    assert_true(gait_trainer_hash(flagged) == gait_trainer_hash(tuned));

    gait_error error;
    assert_false(gait_trainer_tune(tuned, "rate", 7, &error));
    assert_false(gait_trainer_tune(tuned, "seed", 1, &error));
    assert_int_equal(gait_trainer_history(tuned)->tuning_count, 1);
    gait_trainer_destroy(flagged);
    gait_trainer_destroy(tuned);
}

// Every dial is turned to the middle of its slider.
static void make_tuned_run(const char *subject, const char *learner, const char *folder,
                           bool pauses)
{
    gait_error error;
    gait_trainer *trainer = start_trainer(subject, options_of("learner=%s steps=520", learner));
    assert_ok(gait_trainer_attach(trainer, scratch_path(folder), &error), error);
    const gait_dial *dials = gait_trainer_setup(trainer)->settings.learner->dials;
    train_to(trainer, 100);
    for (const gait_dial *dial = dials; dial->name; dial++)
        tune(trainer, dial->name, (dial->low + dial->high) / 2);
    train_to(trainer, 300);
    if (pauses) {
        assert_ok(gait_trainer_save(trainer, &error), error);
        gait_trainer_destroy(trainer);
        trainer = resume_trainer(scratch_path(folder), options_of("steps=520"));
    }
    assert_near(gait_trainer_dial(trainer, dials->name), (dials->low + dials->high) / 2, 0);
    assert_int_equal(gait_trainer_history(trainer)->tunings[0].steps, 100);
    finish_trainer(trainer);
}

static void turned_dials_survive_a_resume(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"crawler-a", "ac"}, {"crawler-a", "ps"}, {"crawler-a", "ps-classic"}, {"maze", "q"}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        run_shell("rm -rf whole paused");
        make_tuned_run(cases[i][0], cases[i][1], "whole", false);
        make_tuned_run(cases[i][0], cases[i][1], "paused", true);
        assert_string_equal(run_shell("diff -r whole paused").out, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dial_turned_at_the_start_is_as_good_as_its_flag),
        cmocka_unit_test(turned_dials_survive_a_resume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
