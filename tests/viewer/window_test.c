// Drives the real window under Xvfb. Every step waits for its effect, never for a fixed time.
#include "tests/support/training.h"

#include "base/clock.h"
#include "base/memory.h"
#include "viewer/panels/layout.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIZE "--width 640 --height 400 --quality low"

static const double PATIENCE = 120; // s
static const double SCALE = 0.8;    // pixels per point in a window of that size

static pid_t server, viewer;
static long window;

static pid_t launch(const char *command)
{
    char *line = gait_format("cd '%s' && exec %s", scratch_path(""), command);
    pid_t pid = 0;
    assert_int_equal(
        posix_spawnp(&pid, "sh", NULL, NULL, (char *[]){"sh", "-c", line, NULL}, environ), 0);
    free(line);
    return pid;
}

// Repeats a shell command until what it prints contains `part`, and returns that.
static const char *await(const char *command, const char *part)
{
    for (const double deadline = gait_clock_now() + PATIENCE;; gait_clock_sleep(0.05)) {
        const char *printed = run_shell("%s", command).out;
        if (strstr(printed, part))
            return printed;
        if (gait_clock_now() > deadline)
            fail_msg("waited in vain for '%s' from %s, which says '%s'", part, command, printed);
    }
}

static const char *await_title(const char *part)
{
    char command[64];
    snprintf(command, sizeof command, "xdotool getwindowname %ld", window);
    return await(command, part);
}

static void xdotool(const char *words)
{
    assert_int_equal(run_shell("xdotool %s", words).status, 0);
}

static int start_server(void **state)
{
    (void)state;
    server = launch("Xvfb -displayfd 1 -screen 0 640x400x24 -nolisten tcp -noreset >display");
    char name[16];
    snprintf(name, sizeof name, ":%ld", strtol(await("cat display", "\n"), NULL, 10));
    return setenv("DISPLAY", name, 1);
}

static int end(pid_t *process, int signal)
{
    if (*process) {
        kill(*process, signal);
        waitpid(*process, NULL, 0);
    }
    *process = 0;
    return 0;
}

static int stop_server(void **state)
{
    (void)state;
    return end(&server, SIGTERM);
}

static int stop_viewer(void **state)
{
    (void)state;
    return end(&viewer, SIGKILL);
}

static void open_window(const char *arguments)
{
    char *command = gait_format("'" GAIT_PROGRAM "' watch %s " SIZE " >out 2>err", arguments);
    viewer = launch(command);
    free(command);
    window = strtol(await("xdotool search --onlyvisible --name ' - gaitlab'", "\n"), NULL, 10);
    assert_int_equal(run_shell("xdotool windowfocus --sync %ld", window).status, 0);
}

static void quit(void)
{
    xdotool("key q");
    int status = 0;
    for (const double deadline = gait_clock_now() + PATIENCE; !waitpid(viewer, &status, WNOHANG);
         gait_clock_sleep(0.02))
        assert_true(gait_clock_now() < deadline);
    viewer = 0;
    if (status)
        fail_msg("watch ended badly: %s", file_text(scratch_path("err")));
}

static void drag(gait_point from, gait_point to)
{
    assert_int_equal(run_shell("xdotool mousemove -w %ld %.0f %.0f mousedown 1 "
                               "mousemove -w %ld %.0f %.0f mouseup 1",
                               window, from.x * SCALE, from.y * SCALE, window, to.x * SCALE,
                               to.y * SCALE)
                         .status,
                     0);
}

static void pause_holds_time_and_a_step_adds_one_time_step(void **state)
{
    (void)state;
    open_window("crawler-a --learner ac --timestep 4ms --tempo real --out stepped");
    await_title("crawler-a, real time");
    xdotool("key space");
    const double paused = strtod(strstr(await_title("paused at "), "at ") + 3, NULL);
    for (int steps = 1; steps <= 3; steps++) {
        char expected[32];
        snprintf(expected, sizeof expected, "paused at %.3f s", paused + 0.004 * steps);
        xdotool("key period");
        await_title(expected);
    }
    xdotool("key s");
    await_title("slow motion");
    xdotool("key bracketleft");
    await_title("replay");
    quit();

    // Learning took the trials that were shown, and no more.
    gait_run *run = open_run(scratch_path("stepped"));
    assert_in_range(run->steps, 1, 1000);
    gait_run_close(run);
}

// Where things are is asked of the same code that lays them out.
static gait_layout layout_with_world_panel(void)
{
    gait_error error;
    const gait_race_def def = {(const char *[]){"quad"}, 1, .learners = "", .gait = ""};
    gait_session session = {.race = gait_race_create(&def, &error), .openings = 1};
    assert_ok(session.race, error);
    session.opened[GAIT_PANEL_WORLD] = 1;
    const gait_layout layout = gait_lay_out(&session, (gait_rect){0, 0, 640 / SCALE, 400 / SCALE});
    gait_race_destroy(session.race);
    return layout;
}

static void a_slider_a_push_and_a_jam_are_recorded_and_a_swap_saves_them(void **state)
{
    (void)state;
    const gait_layout layout = layout_with_world_panel();
    const gait_rect card = layout.cards[GAIT_PANEL_WORLD];
    const gait_point middle = gait_rect_centre(layout.frame);
    const gait_point robot = {middle.x, layout.frame.y + 0.55 * layout.frame.height};
    open_window("quad --learner ac --tempo slow --panels world --out meddled");
    xdotool("key space");
    await_title("paused");
    const gait_point friction = {card.x + card.width / 2, card.y + 58};
    drag(friction, (gait_point){card.x + card.width + 5, friction.y});
    drag(robot, (gait_point){robot.x + 100, robot.y});
    xdotool("key 4 8"); // the dials take the world's place
    drag(friction, (gait_point){card.x - 5, friction.y});
    xdotool("key j k n");
    await_title("caterpillar");
    await("test -d runs/caterpillar-ac-1 && echo there", "there");
    quit();

    gait_error error;
    gait_run *run = open_run(scratch_path("meddled"));
    assert_ok(gait_run_refresh(run, &error), error);
    const gait_event *events = run->history.events;
    assert_int_equal(run->history.event_count, 3);
    assert_int_equal(events[0].change.type, GAIT_SET_FRICTION);
    assert_near(events[0].change.value, 2, 1e-12);
    assert_int_equal(events[1].change.type, GAIT_PUSH_LINK);
    assert_true(events[1].change.impulse.x > 0); // the camera sees +x on its right
    assert_int_equal(events[2].change.type, GAIT_JAM_JOINT);
    assert_int_equal(events[2].change.link, run->setup->robot->actuators[1].link);
    assert_int_equal(run->history.tuning_count, 1);
    assert_string_equal(run->history.tunings[0].dial, "rate");
    assert_near(run->history.tunings[0].value, 0, 0);
    assert_contains(file_text(scratch_path("out")), "Saved meddled");
    gait_run_close(run);
}

static void a_broken_file_shows_its_error_until_it_is_mended(void **state)
{
    (void)state;
    run_shell("cp '" GAIT_SOURCE_DIR "/assets/robots/crawler-a.xml' mine.xml");
    open_window("mine.xml --learner ps --tempo slow --out first");
    run_shell(
        "sed -i 's/<worldbody>/<worldbod>/; s/model=\"crawler-a\"/model=\"mended\"/' mine.xml");
    await_title("crawler-a, slow motion, error");
    run_shell("sed -i 's/<worldbod>/<worldbody>/' mine.xml");
    await_title("mended, slow motion - ");
    quit();
    assert_true(gait_run_exists(scratch_path("first")));
}

static const char *hash_in(command_result result)
{
    assert_int_equal(result.status, 0);
    char *hash = strstr(result.out, "\"state_hash\"");
    assert_non_null(hash);
    hash[strcspn(hash, ",\n")] = '\0';
    return hash;
}

static void a_watched_run_ends_as_it_does_headless(void **state)
{
    (void)state;
    const char *flags = "crawler-a --learner ac --seed 5 --json";
    assert_string_equal(
        hash_in(run_gaitlab("watch %s --steps 300 --out seen --close " SIZE, flags)),
        hash_in(run_gaitlab("train %s --steps 300 --out unseen", flags)));
    assert_int_equal(run_gaitlab("watch seen --steps 600 --close").status, 2); // would not learn
    assert_string_equal(
        hash_in(run_gaitlab("watch --resume seen --steps 600 --json --close " SIZE)),
        hash_in(run_gaitlab("train --resume unseen --steps 600 --json")));
    assert_int_equal(run_shell("cmp seen/policy.bin unseen/policy.bin && "
                               "cmp seen/checkpoint.bin unseen/checkpoint.bin")
                         .status,
                     0);
}

// Each window closes after a few decisions, in place of the thousands that the class watches.
static void the_class_exercise_runs(void **state)
{
    (void)state;
    char *page = gait_format("%s", file_text(GAIT_SOURCE_DIR "/docs/classroom.md"));
    int commands = 0;
    for (char *rest = page; rest;) {
        char *line = strsep(&rest, "\n");
        if (strncmp(line, "gaitlab ", strlen("gaitlab ")) != 0)
            continue;
        char *limit = strstr(line, " --steps "); // which comes last
        if (limit)
            *limit = '\0';
        const command_result result =
            run_gaitlab("%s %s", line + strlen("gaitlab "),
                        strstr(line, "gaitlab watch") ? "--steps 2 --close " SIZE : "");
        if (result.status != 0)
            fail_msg("%s: %s", line, result.err);
        commands++;
    }
    assert_true(commands >= 6);
    free(page);
}

static void without_a_window_it_names_what_works(void **state)
{
    (void)state;
    static const char *const lacks[][2] = {
        {"-u DISPLAY -u WAYLAND_DISPLAY", "no display"},
        {"MESA_GL_VERSION_OVERRIDE=2.1 LIBGL_ALWAYS_SOFTWARE=1", "no OpenGL 3.3"},
    };
    for (int i = 0; i < GAIT_COUNT(lacks); i++) {
        const command_result result = run_shell(
            "env %s '" GAIT_PROGRAM "' watch quad --steps 1 --close --out never", lacks[i][0]);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, lacks[i][1]);
        assert_contains(result.err, "gaitlab train");
        assert_contains(result.err, "gaitlab record");
        assert_false(gait_run_exists(scratch_path("never")));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(pause_holds_time_and_a_step_adds_one_time_step, stop_viewer),
        cmocka_unit_test_teardown(a_slider_a_push_and_a_jam_are_recorded_and_a_swap_saves_them,
                                  stop_viewer),
        cmocka_unit_test_teardown(a_broken_file_shows_its_error_until_it_is_mended, stop_viewer),
        cmocka_unit_test(a_watched_run_ends_as_it_does_headless),
        cmocka_unit_test(the_class_exercise_runs),
        cmocka_unit_test(without_a_window_it_names_what_works),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
