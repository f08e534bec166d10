// The frame and the commands train, eval, play and list, as a user runs them.
#include "tests/support/training.h"

#include "base/clock.h"
#include "base/memory.h"
#include "cli/command.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static double number_in(command_result result, const char *key)
{
    assert_int_equal(result.status, 0);
    json_t *json = json_loads(result.out, 0, NULL);
    assert_true(json_is_number(json_object_get(json, key)));
    const double number = json_number_value(json_object_get(json, key));
    json_decref(json);
    return number;
}

static void every_example_parses(void **state)
{
    (void)state;
    for (const gait_subcommand *const *command = gait_subcommands; *command; command++) {
        assert_contains(run_gaitlab("%s --help", (*command)->name).out, (*command)->examples[0]);
        for (const char *const *example = (*command)->examples; *example; example++) {
            char *line = gait_format("%s", strstr(*example, "gaitlab "));
            const char *words[32];
            int count = 0;
            for (char *rest = line; rest;)
                words[count++] = strsep(&rest, " ");
            gait_call call;
            gait_error error;
            assert_ok(gait_call_parse(&call, *command, count - 2, words + 2, &error), error);
            gait_call_free(&call);
            free(line);
        }
    }
}

static void bad_usage_exits_2_and_leaves_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"trian quad", "did you mean 'train'"},
        {"train quad --stesp 10", "did you mean 'steps'"},
        {"train quad --gamma 0.9", "gaitlab list LEARNER"},
        {"train quad --learner pop", "did you mean 'ppo'"},
        {"train quad --steps", "--steps needs a value"},
        {"train quad --steps -1", "steps must be from 0 to"},
        {"export x -o y", "export does not take --out"},
        {"sweep quad --vary scale=1 --vary scale=2", "in one list"},
        {"lesson td --out td.png", "end the name in .svg"},
        {"lesson td --friction 1", "applies only to a robot"},
        {"lesson backlash --backlash 2deg", "sets --backlash itself"},
        {"train quad --out --json", "--out needs a value"},
        {"train quad --backlash 2", "deg or rad"},
        {"train quad crawler-a", "did not expect 'crawler-a'"},
        {"train", "needs a robot"},
        {"train quad --resume x", "--from"},
        {"train --resume x --seed 2", "cannot take --seed"},
        {"eval", "eval needs RUN"},
        {"eval nowhere", "nowhere: no such run"},
        {"eval x --learner ac", "does not take --learner"},
        {"list robtos", "did you mean 'robots'"},
    };
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        const command_result result = run_gaitlab("%s", cases[i][0]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, cases[i][1]);
        assert_string_equal(result.out, "");
    }
    assert_string_equal(run_shell("ls").out, "");
    assert_contains(run_gaitlab("list --json=off").err, "takes no value");
    assert_contains(run_gaitlab("eval nowhere --json").out, "\"error\": \"nowhere");
}

static void runs_get_names_of_their_own(void **state)
{
    (void)state;
    assert_near(number_in(run_gaitlab("train maze --steps=10 --json"), "steps"), 10, 0);
    assert_near(number_in(run_gaitlab("train maze --steps 20 --json"), "steps"), 20, 0);
    assert_string_equal(run_shell("ls -A runs").out, "maze-q-1\nmaze-q-2\n");
    assert_contains(run_gaitlab("list runs").out, "20 steps");
    assert_near(number_in(run_gaitlab("train --resume runs/maze-q-2 --steps 5 --json"), "steps"),
                20, 0);
}

static void eval_agrees_with_its_trace(void **state)
{
    (void)state;
    assert_int_equal(run_gaitlab("train crawler-a --learner ac --steps 1500 -o crawl").status, 0);
    const command_result once = run_gaitlab("eval crawl --episodes 1 --trace t.csv --json");
    const double speed = number_in(once, "speed");
    assert_contains(file_text(scratch_path("t.csv")),
                    "time,x,y,z,qw,qx,qy,qz,shoulder,elbow,shoulder_target,shoulder_torque,elbow_"
                    "target,elbow_torque,tip_contact,sled_contact\n0,");
    const command_result travel =
        run_shell("awk -F, 'NR == 2 { x = $2 } END { print ($2 - x) / $1, NR - 2 }' t.csv");
    char *rest = NULL;
    assert_near(strtod(travel.out, &rest), speed, 0.05 * speed);
    assert_near(strtod(rest, NULL), 20 / number_in(once, "timestep"), 1e-6);
    assert_near(
        number_in(once, "quarter_step_speed"),
        number_in(run_gaitlab("eval crawl --episodes 1 --replay off --json --timestep %.17g",
                              number_in(once, "timestep") / 4),
                  "speed"),
        0);

    const command_result table = run_gaitlab("eval crawl --episodes 1 --vary strength=1,0.001");
    assert_contains(table.out, "walks\n0.001");
    assert_contains(table.out, "stands still\n");
    assert_int_equal(run_gaitlab("eval crawl --episodes 1 --robot crawler-b").status, 0);
    assert_contains(run_gaitlab("eval crawl --robot quad").err, "as many actuators");
}

static void a_trace_follows_a_free_fall(void **state)
{
    (void)state;
    scratch_file("ball.xml", "<mujoco><worldbody><body pos='0 0 9'><freejoint/><geom size='.1'/>"
                             "</body></worldbody></mujoco>");
    assert_int_equal(run_gaitlab("play ball.xml --time 0.5 --timestep 1ms --trace f.csv").status,
                     0);
    assert_string_equal(run_shell("wc -l < f.csv").out, "502\n");
    const double height = strtod(run_shell("tail -1 f.csv | cut -d, -f4").out, NULL);
    const double start = strtod(run_shell("sed -n 2p f.csv | cut -d, -f4").out, NULL);
    assert_near(start - height, GAIT_EARTH_GRAVITY / 8, 0.005);
    assert_int_equal(run_gaitlab("play ball.xml --trace /dev/full").status, 1);
}

static void a_trace_never_replaces_a_file_being_played(void **state)
{
    (void)state;
    const char *gait = "seconds,elbow\n1,0.1\n", *path = scratch_file("mine.csv", gait);
    assert_int_equal(run_gaitlab("play crawler-a --gait mine.csv --trace ./mine.csv").status, 2);
    assert_string_equal(file_text(path), gait);
    scratch_file("my.servo", "stall-torque = 1\nno-load-speed = 5\n");
    assert_int_equal(run_gaitlab("play crawler-a --servo my.servo --trace my.servo").status, 2);
}

static void no_output_replaces_part_of_a_run(void **state)
{
    (void)state;
    assert_int_equal(run_gaitlab("train crawler-a --learner ac --steps 260 -o kept").status, 0);
    const char *before = run_shell("ln -s kept/checkpoint.bin link.csv; cksum kept/*").out;
    static const char *const slips[] = {
        "eval kept --trace kept/policy.bin",   "play quad --trace link.csv",
        "report kept -o kept/metrics.csv",     "report kept --curves kept/run.json",
        "export kept --gait kept/metrics.csv",
    };
    for (int i = 0; i < GAIT_COUNT(slips); i++) {
        const command_result refused = run_gaitlab("%s", slips[i]);
        assert_int_equal(refused.status, 2);
        assert_contains(refused.err, "is part of a run");
    }
    assert_string_equal(run_shell("cksum kept/*").out, before);

    scratch_file("kept/mine.csv", "");
    assert_int_equal(run_gaitlab("play quad --time 0.1 --trace kept/mine.csv").status, 0);
    scratch_file("metrics.csv", "");
    assert_int_equal(run_gaitlab("play quad --time 0.1 --trace metrics.csv").status, 0);
}

static void no_output_replaces_part_of_a_study(void **state)
{
    (void)state;
    assert_int_equal(run_gaitlab("sweep crawler-a --learner ac --steps 1 --seeds 1 -o grid").status,
                     0);
    assert_int_equal(run_gaitlab("report grid --curves grid/study.bin").status, 2);
    assert_int_equal(run_gaitlab("report grid --curves grid/1-*/seed-1.score").status, 2);
    assert_int_equal(run_gaitlab("report grid --curves grid/curves.csv").status, 0);
}

static void world_flags_reach_check_and_export(void **state)
{
    (void)state;
    assert_int_equal(run_gaitlab("check quad --period 0.1s --delay 40ms").status, 0);
    assert_int_equal(run_gaitlab("train crawler-a --learner ps --steps 600 --out sled").status, 0);
    assert_true(number_in(run_gaitlab("export sled --gait g.csv --json"), "gait_speed") > 0.02);
    assert_near(
        number_in(run_gaitlab("export sled --gait g.csv --json --friction 0"), "gait_speed"), 0,
        0.005);
}

static void world_flags_reach_every_case_of_a_lesson(void **state)
{
    (void)state;
    const command_result ice = run_gaitlab("lesson backward --seeds 1 --friction 0 --period 50ms");
    assert_contains(ice.out, "Changed here by --friction 0 --period 50ms.");
    assert_contains(ice.out, "forward  | 0.000");
    assert_contains(ice.out, "backward | 0.000");
}

static void ctrl_c_saves_and_says_how_to_resume(void **state)
{
    (void)state;
    const char *folder = scratch_path("cut short");
    const pid_t child =
        spawn_gaitlab((const char *[]){"train", "maze", "--time", "60s", "--out", folder, NULL});
    for (int wait = 0; wait < 3000 && !gait_run_exists(folder); wait++)
        gait_clock_sleep(0.01);
    kill(child, SIGINT);
    int status = 0;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);

    gait_run *run = open_run(folder);
    char *expected = gait_format("Interrupted at %lld steps", (long long)run->steps);
    assert_contains(file_text(scratch_path("messages")), expected);
    assert_contains(file_text(scratch_path("messages")), "gaitlab train --resume '");
    free(expected);
    gait_run_close(run);
}

static void locale_and_odd_paths_change_nothing(void **state)
{
    (void)state;
    scratch_file("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                              "END LC_NUMERIC\n");
    const char *comma = "export LOCPATH=\"$PWD\" LC_ALL=comma";
    run_shell("localedef -c -i comma.def ./comma");
    if (strcmp(run_shell("%s; env printf %%.1f 1", comma).out, "1,0") != 0)
        skip();

    const char *script = "%s; g='" GAIT_PROGRAM "'; mkdir '%s' && d='%s' &&"
                         "cp '" GAIT_SOURCE_DIR "/assets/robots/crawler-a.xml' \"$d/$d.xml\" &&"
                         "\"$g\" train \"$d/$d.xml\" --learner ac --steps 260 --friction 0.5..0.9 "
                         "--backlash 1.5deg --out \"$d/run\" &&"
                         "\"$g\" eval \"$d/run\" --episodes 1 --trace \"$d/t.csv\" --json &&"
                         "cat \"$d/t.csv\" \"$d/run/metrics.csv\"";
    const command_result plain = run_shell(script, "export LC_ALL=C", "plain", "plain");
    const command_result odd = run_shell(script, comma, "歩く ロボット", "歩く ロボット");
    assert_int_equal(plain.status, 0);
    assert_true(strcmp(plain.out, odd.out) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_parses),
        cmocka_unit_test(bad_usage_exits_2_and_leaves_nothing),
        cmocka_unit_test(runs_get_names_of_their_own),
        cmocka_unit_test(eval_agrees_with_its_trace),
        cmocka_unit_test(a_trace_follows_a_free_fall),
        cmocka_unit_test(a_trace_never_replaces_a_file_being_played),
        cmocka_unit_test(no_output_replaces_part_of_a_run),
        cmocka_unit_test(no_output_replaces_part_of_a_study),
        cmocka_unit_test(world_flags_reach_check_and_export),
        cmocka_unit_test(world_flags_reach_every_case_of_a_lesson),
        cmocka_unit_test(ctrl_c_saves_and_says_how_to_resume),
        cmocka_unit_test(locale_and_odd_paths_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
