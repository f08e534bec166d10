// libgaitlab, through its public header alone.
#include "tests/support/test.h"

#include <gaitlab.h>

#include <math.h>

static gaitlab_env *open_crawler(const char *seed)
{
    gaitlab_env *env = gaitlab_open("crawler-a", (const char *[]){"task=classic", seed, NULL});
    assert_non_null(env);
    assert_int_equal(gaitlab_shape_of(env).observations, 2);
    assert_int_equal(gaitlab_shape_of(env).actions, 2);
    return env;
}

static double distance_in_strokes(const char *seed, float reach)
{
    gaitlab_env *env = open_crawler(seed);
    float angles[2];
    double metres = 0;
    gaitlab_reset(env, angles);
    for (int step = 0; step < 10; step++)
        metres += gaitlab_step(env, (float[]){step % 2 ? reach : -reach, reach}, angles).progress;
    gaitlab_close(env);
    return metres;
}

static void a_seed_repeats_and_actions_are_clipped(void **state)
{
    (void)state;
    assert_true(distance_in_strokes("seed=3", 1) == distance_in_strokes("seed=3", 50));
    assert_true(distance_in_strokes("seed=3", 1) != distance_in_strokes("seed=4", 1));
}

static void an_action_that_is_no_number_ends_only_its_episode(void **state)
{
    (void)state;
    gaitlab_env *env = open_crawler("seed=1");
    float angles[2];
    gaitlab_reset(env, angles);
    assert_int_equal(gaitlab_step(env, (float[]){NAN, 0}, angles).ending, GAITLAB_DIVERGED);
    gaitlab_reset(env, angles);
    assert_int_equal(gaitlab_step(env, (float[]){0, 0}, angles).ending, GAITLAB_RUNNING);
    gaitlab_close(env);
}

static void numbered_choices_are_refused(void **state)
{
    (void)state;
    assert_null(gaitlab_open("maze", NULL));
    assert_contains(gaitlab_error(), "name a robot");
    assert_null(gaitlab_open("crawler-a", (const char *[]){"learner=q", NULL}));
    assert_contains(gaitlab_error(), "no learner but");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_repeats_and_actions_are_clipped),
        cmocka_unit_test(an_action_that_is_no_number_ends_only_its_episode),
        cmocka_unit_test(numbered_choices_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
