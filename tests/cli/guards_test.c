// No flag is dropped, no input is overwritten, and a lack of memory is reported.
#include "tests/support/test.h"

#include "base/memory.h"

#include <string.h>

#define PLAY "play crawler-a --gait crawler-a --time 1s --json "

static void assert_refused(command_result result, const char *why)
{
    assert_contains(result.err, why);
    assert_int_equal(result.status, 2);
}

static void a_repeated_list_grows(void **state)
{
    (void)state;
    static const char *const cases[][3] = {{"backlash", "shoulder=9deg", "elbow=9deg"},
                                           {"delay", "shoulder=90ms", "elbow=50ms"},
                                           {"resolution", "9deg", "elbow=20deg"}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        const char *flag = cases[i][0], *a = cases[i][1], *b = cases[i][2];
        const command_result twice = run_gaitlab(PLAY "--%s %s --%s %s", flag, a, flag, b);
        assert_int_equal(twice.status, 0);
        assert_string_equal(twice.out, run_gaitlab(PLAY "--%s %s,%s", flag, a, b).out);
        assert_string_not_equal(twice.out, run_gaitlab(PLAY "--%s %s", flag, b).out);
    }
    run_gaitlab("train crawler-a --learner ac --steps 9 --fail shoulder@1 --fail elbow@2 -o hurt");
    assert_contains(file_text(scratch_path("hurt/run.json")), "shoulder@1,elbow@2");
}

static void no_value_replaces_another(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {PLAY "--friction 1 --FRICTION=2", "--friction is given twice, as '1' and as '2'"},
        {PLAY "--time 2s", "--time is given twice"},
        {PLAY "--delay 1ms --delay 2ms", "two values"},
        {PLAY "--delay elbow=1ms --delay elbow=2ms", "gives 'elbow' two values"},
        {PLAY "--delay 'elbow=1ms, elbow=2ms'", "gives 'elbow' two values"},
        {"train quad -o a --out b", "--out is given twice"},
        {"eval run --friction 1 --vary friction=1,2", "both fixed and varied"},
        {"eval run --vary steps=1,2", "eval does not take --steps"},
        {"sweep quad --vary Scale=1,2 --scale 1", "both fixed and varied"},
    };
    for (int i = 0; i < GAIT_COUNT(cases); i++)
        assert_refused(run_gaitlab("%s", cases[i][0]), cases[i][1]);
    assert_int_equal(run_gaitlab(PLAY "--time 1s").status, 0);
}

static void play_floats_a_walker_and_holds_a_rig(void **state)
{
    (void)state;
    run_shell("sed 's/<freejoint[^>]*>//' '" GAIT_SOURCE_DIR
              "/assets/robots/crawler-a.xml' >j.xml");
    const command_result loose = run_gaitlab("play j.xml --gait crawler-a --time 1s --json");
    assert_contains(loose.err, "moves freely");
    assert_string_equal(loose.out, run_gaitlab(PLAY).out);
    assert_contains(run_gaitlab("play j.xml --time 0.2s --base written").out, "went 0.000 m");

    scratch_file("rig.xml", "<mujoco><worldbody><body name='post' pos='0 0 1'><geom size='.02'/>"
                            "<body><joint name='arm' axis='0 1 0'/><geom size='.02' pos='.1 0 0'/>"
                            "</body></body></worldbody>"
                            "<actuator><position joint='arm'/></actuator></mujoco>");
    const command_result rig = run_gaitlab("play rig.xml --time 1s");
    assert_contains(rig.err, "'post' has no joint and is held");
    assert_contains(rig.out, "went 0.000 m");
}

static void no_output_replaces_part_of_a_robot(void **state)
{
    (void)state;
    scratch_file("tip.obj", "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\n"
                            "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    scratch_file("part.inc", "<mujoco><asset><mesh name='tip' file='tip.obj'/></asset></mujoco>");
    scratch_file("whole.xml", "<mujoco><include file='part.inc'/><worldbody><body><freejoint/>"
                              "<geom type='mesh' mesh='tip'/></body></worldbody></mujoco>");
    scratch_file("mine.svg", "period = 0.2s\n");
    const char *sums = "cksum tip.obj part.inc whole.xml mine.svg";
    const char *before = run_shell("ln tip.obj hard.csv; ln -s part.inc soft.csv; %s", sums).out;
    static const char *const slips[] = {
        "play whole.xml --trace tip.obj",
        "play whole.xml --trace ./part.inc",
        "play whole.xml --trace hard.csv",
        "play whole.xml --trace soft.csv",
        "play quad --trace whole.xml",
        "eval run --robot whole.xml --trace part.inc",
        "lesson backward --servo mine.svg -o mine.svg",
    };
    for (int i = 0; i < GAIT_COUNT(slips); i++)
        assert_refused(run_gaitlab("%s", slips[i]), "would overwrite");
    assert_string_equal(run_shell("%s", sums).out, before);
}

// On a copy, which is all that a failure could then spoil.
static void no_output_replaces_a_bundled_file(void **state)
{
    (void)state;
    assert_refused(run_shell("mkdir -p copy/share && cp '" GAIT_PROGRAM "' copy && "
                             "cp -R '" GAIT_SOURCE_DIR
                             "/assets' copy/share/gaitlab && copy/gaitlab "
                             "play quad --gait quad --trace copy/share/gaitlab/gaits/quad.csv"),
                   "comes with gaitlab");
}

static void no_two_outputs_share_a_path(void **state)
{
    (void)state;
    run_shell("ln -s . here; touch old.csv; ln -s old.csv alias.csv");
    static const char *const slips[] = {
        "report run -o a.csv --curves a.csv",
        "report run -o a.csv -o here/./a.csv",
        "report run -o old.csv --curves alias.csv",
    };
    for (int i = 0; i < GAIT_COUNT(slips); i++)
        assert_refused(run_gaitlab("%s", slips[i]), "would both write");
}

static void a_lack_of_memory_is_reported(void **state)
{
    (void)state;
    const char *capped = "ulimit -v 700000; OPENBLAS_NUM_THREADS=1 '" GAIT_PROGRAM "'";
    if (run_shell("%s --version", capped).status != 0)
        skip(); // a sanitizer or an emulator reserves far more than that
    const command_result result =
        run_shell("%s train quad --lanes 256 --horizon 2048 --width 1024 --depth 8 --steps 1 "
                  "--minibatch 16384 --threads 1 --out huge",
                  capped);
    assert_contains(result.err, "ran out of memory");
    assert_int_equal(result.status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_list_grows),
        cmocka_unit_test(no_value_replaces_another),
        cmocka_unit_test(play_floats_a_walker_and_holds_a_rig),
        cmocka_unit_test(no_output_replaces_part_of_a_robot),
        cmocka_unit_test(no_output_replaces_a_bundled_file),
        cmocka_unit_test(no_two_outputs_share_a_path),
        cmocka_unit_test(a_lack_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
