// What makes two runs the same experiment.
#include "tests/support/test.h"

#include "base/memory.h"
#include "train/study/identity.h"

#include <stdlib.h>
#include <string.h>

// `flags` is "NAME VALUE NAME VALUE ...".
static uint64_t identity_of(const char *subject, const char *flags)
{
    gait_options options = {0};
    char *words = gait_format("%s", flags);
    for (char *rest = words; rest && *rest;) {
        const char *name = strsep(&rest, " ");
        gait_options_add(&options, name, strsep(&rest, " "));
    }
    gait_error error;
    gait_setup *setup = gait_setup_create(subject, &options, &error);
    assert_ok(setup, error);
    const uint64_t identity = gait_setup_identity(setup);
    gait_setup_destroy(setup);
    gait_options_free(&options);
    free(words);
    return identity;
}

static void spelling_and_order_do_not_count(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"friction 0.7 payload 10g", "payload 0.01kg friction .70"},
        {"", "scale 1 learner ppo seed 7 steps 5 threads 1"},
        {"backlash 1deg,elbow=9deg", "backlash elbow=0.15707963267948966rad,1.0DEG"},
        {"delay 0..40ms", "delay 0s..0.04s"},
        {"terrain rough:1cm", "terrain Rough:10mm"},
        {"fail elbow@100,shoulder@5:cut", "fail shoulder@5:CUT,elbow@1e2:jam"},
        {"priors off", "priors no"},
    };
    for (int i = 0; i < GAIT_COUNT(pairs); i++)
        if (identity_of("crawler-a", pairs[i][0]) != identity_of("crawler-a", pairs[i][1]))
            fail_msg("'%s' is not '%s'", pairs[i][0], pairs[i][1]);
}

static void every_value_counts(void **state)
{
    (void)state;
    static const char *const flags[] = {
        "",
        "friction 0.7",
        "friction 0.70001",
        "friction 0.7..0.8",
        "payload 0.7",
        "backlash elbow=1deg,shoulder=2deg",
        "backlash elbow=2deg,shoulder=1deg",
        "fail elbow@5",
        "fail elbow@5:cut",
        "fail elbow@6",
        "terrain rough:1cm",
        "terrain steps:1cm",
        "learner ac",
        "servo sg90",
        "servo mg90s",
        "width 32",
    };
    uint64_t seen[GAIT_COUNT(flags)];
    for (int i = 0; i < GAIT_COUNT(flags); i++) {
        seen[i] = identity_of("crawler-a", flags[i]);
        for (int k = 0; k < i; k++)
            if (seen[k] == seen[i])
                fail_msg("'%s' passes for '%s'", flags[i], flags[k]);
    }
}

static uint64_t with_file(const char *flag, const char *name, const char *text)
{
    const char *path = scratch_file(name, text);
    char *flags = gait_format("%s %s", flag, path);
    const uint64_t identity = flag[0] ? identity_of("crawler-a", flags) : identity_of(path, "");
    free(flags);
    return identity;
}

static void a_file_counts_by_its_contents(void **state)
{
    (void)state;
    const char *robot = file_text(GAIT_SOURCE_DIR "/assets/robots/crawler-a.xml");
    char *edited = gait_format("%s", robot);
    *strstr(edited, "0.0") = '1';
    // The flag, a file's name and text, an equal file's, and an edit of the first.
    const char *const cases[][6] = {
        {"servo", "a.servo", "stall-torque = 1\nno-load-speed = 5\n", "b.servo",
         "# mine\r\nno-load-speed=5.0\r\nstall-torque=1\r\n",
         "stall-torque = 2\nno-load-speed = 5"},
        {"task", "a.task", "period = 0.2s", "b.task", "period=200ms # slow", "period = 0.1s"},
        {"", "a.txt", "S.G\n", "b.maze", "s,.,g\n", "SG.\n"},
        {"", "a.xml", robot, "b.xml", robot, edited},
    };
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        const char *const *with = cases[i];
        const uint64_t first = with_file(with[0], with[1], with[2]);
        assert_int_equal(first, with_file(with[0], with[3], with[4]));
        assert_int_not_equal(first, with_file(with[0], with[1], with[5]));
    }
    free(edited);
}

static gait_run *open_run(const char *name)
{
    gait_error error;
    gait_run *run = gait_run_open(scratch_path(name), &error);
    assert_ok(run && gait_run_refresh(run, &error), error);
    return run;
}

static void a_run_goes_by_its_starting_policy_and_by_changes_made_by_hand(void **state)
{
    (void)state;
    run_gaitlab("train crawler-a --steps 0 --seed 1 -o start");
    run_gaitlab("train crawler-a --from start --steps 0 --seed 1 -o a");
    run_shell("mv start moved");
    run_gaitlab("train crawler-a --from moved --steps 0 --seed 2 -o b");
    run_gaitlab("train crawler-a --steps 0 --seed 2 -o start");
    run_gaitlab("train crawler-a --from start --steps 0 --seed 3 -o c");
    gait_run *a = open_run("a"), *b = open_run("b"), *c = open_run("c");
    assert_int_equal(gait_run_identity(a), gait_run_identity(b));
    assert_int_not_equal(gait_run_identity(a), gait_run_identity(c));

    a->setup->origin = b->setup->origin = c->setup->origin = 0; // as in format 1
    assert_int_equal(gait_run_identity(a), gait_run_identity(b));
    assert_int_not_equal(gait_run_identity(a), gait_run_identity(c));

    *GAIT_APPEND(b->history.events, b->history.event_count) =
        (gait_event){.change = {.type = GAIT_SET_FRICTION, .value = 0.1}};
    assert_int_not_equal(gait_run_identity(a), gait_run_identity(b));
    gait_run_close(a);
    gait_run_close(b);
    gait_run_close(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spelling_and_order_do_not_count),
        cmocka_unit_test(every_value_counts),
        cmocka_unit_test(a_file_counts_by_its_contents),
        cmocka_unit_test(a_run_goes_by_its_starting_policy_and_by_changes_made_by_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
