// Runs in format version 1, as tests/fixtures/make-runs.sh made them. Never make them anew: if one
// stops working, so have users' runs.
#include "base/memory.h"
#include "sim/task/walker.h"
#include "tests/support/training.h"

#include <string.h>

#define FIXTURES GAIT_SOURCE_DIR "/tests/fixtures/runs-v1"

static void every_learners_run_opens_plays_and_resumes(void **state)
{
    (void)state;
    assert_int_equal(run_shell("cp -r '" FIXTURES "'/* .").status, 0);
    for (const gait_learner_type *const *learner = gait_learners; *learner; learner++) {
        if (strcmp((*learner)->name, "ps-classic") == 0) // it is newer than the format
            continue;
        const char *folder = scratch_path((*learner)->name);
        gait_error error;
        gait_run *run = open_run(folder);
        assert_ok(gait_run_refresh(run, &error), error);
        assert_ptr_equal(run->setup->settings.learner, *learner);
        const gait_assessment seen = assess_policy(run->setup, &run->best, 2);
        assert_int_equal(seen.divergences, 0);
        if (run->setup->robot) // it still moves as it did when it was saved
            assert_near(seen.speed, run->best.speed, 0.01 + 0.3 * fabs(run->best.speed));
        finish_trainer(resume_trainer(folder, options_of("steps=%d", (int)run->steps + 10)));
        gait_run_close(run);
    }
}

// They store `auto`, so a policy means what it did only while the rules give these again.
static void automatic_timing_is_what_the_runs_were_made_with(void **state)
{
    (void)state;
    static const struct {
        const char *folder;
        double period, timestep; // s
        int stride;              // decisions to a turn of the clock sensor; 0 without one
    } runs[] = {{FIXTURES "/ac", 0.2, 0.005, 0}, {FIXTURES "/ppo", 0.04, 0.01, 7}};
    for (int i = 0; i < GAIT_COUNT(runs); i++) {
        gait_error error;
        gait_run *run = open_run(runs[i].folder);
        gait_env *env = gait_setup_env(run->setup, &error);
        assert_ok(env, error);
        const gait_wiring *wiring = run->setup->wiring;
        assert_near(env->spec.period, runs[i].period, 1e-12);
        assert_near(gait_world_timestep(gait_walker_world(env)), runs[i].timestep, 1e-12);
        assert_int_equal(wiring->has_clock ? wiring->control.ticks : 0, runs[i].stride);
        env->type->destroy(env);
        gait_run_close(run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_learners_run_opens_plays_and_resumes),
        cmocka_unit_test(automatic_timing_is_what_the_runs_were_made_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
