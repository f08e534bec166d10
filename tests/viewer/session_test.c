// What the window does, without the window.
#include "tests/support/training.h"

#include "base/clock.h"
#include "base/memory.h"
#include "viewer/panels/layout.h"
#include "viewer/window/keys.h"
#include "viewer/window/window.h"

#include <stdlib.h>
#include <unistd.h>

static const double FRAME = 0.04; // s

static gait_options options;
static gait_session session;
static int saved_runs;

static void count_saved(void *context, const gait_feed *feed)
{
    (void)context;
    assert_true(gait_run_exists(feed->folder));
    saved_runs++;
}

static void begin(const char *subject, const char *learners, const char *gait)
{
    gait_error error;
    const gait_race_def def = {&subject, 1, &options, learners, gait, "", .learns = true};
    gait_roster *roster = gait_roster_create(&def, count_saved, NULL, &error);
    assert_ok(roster, error);
    gait_session_init(&session, roster);
    gait_session_advance(&session, 0);
}

static int end(void **state)
{
    (void)state;
    gait_error error;
    const bool closed = gait_roster_close(session.roster, &error);
    gait_options_free(&options);
    options = (gait_options){0};
    session = (gait_session){0};
    saved_runs = 0;
    return !closed;
}

static void next_frame(void)
{
    gait_clock_sleep(0.001);
    gait_session_advance(&session, FRAME);
}

static bool drop(const char *path)
{
    char *own = gait_format("%s", path);
    const bool loaded = gait_roster_load(session.roster, &own, 1, &session.trouble);
    free(own);
    next_frame();
    return loaded;
}

static void a_dropped_file_takes_over_only_if_it_loads(void **state)
{
    (void)state;
    begin("quad", "ac,ps", "");
    assert_string_equal(session.race->racers[1]->label, "ps");
    assert_false(drop(scratch_file("broken.xml", "<mujoco>\n<worldbod/></mujoco>")));
    assert_contains(session.trouble.message, "broken.xml:2:");
    assert_string_equal(gait_session_racer(&session)->actor.robot->name, "quad");
    assert_true(gait_feed_is_learning(gait_session_racer(&session)->feed));

    assert_true(drop(GAIT_SOURCE_DIR "/assets/robots/crawler-b.xml"));
    assert_int_equal(session.trouble.status, GAIT_OK);
    assert_int_equal(session.race->count, 2);
    while (saved_runs < 2)
        next_frame();
    assert_true(drop(GAIT_SOURCE_DIR "/assets/gaits/crawler-b.csv"));
    assert_string_equal(gait_session_racer(&session)->label, "written gait");
}

static void a_mistake_in_one_racer_starts_no_run(void **state)
{
    (void)state;
    gait_error error;
    const gait_race_def def = {
        (const char *[]){"quad"}, 1, NULL, "ac,pss", "", "both", .learns = true};
    assert_null(gait_race_create(&def, &error));
    assert_contains(error.message, "did you mean 'ps'");
    assert_int_not_equal(access("both", F_OK), 0);
}

static void a_run_is_followed_while_it_trains_and_can_be_rewound(void **state)
{
    (void)state;
    gait_error error;
    gait_trainer *trainer = start_trainer("crawler-a", options_of("learner=ps steps=800"));
    assert_ok(gait_trainer_attach(trainer, "followed", &error), error);
    begin("followed", "", "");
    const gait_feed *feed = gait_session_racer(&session)->feed;
    assert_true(gait_feed_is_learning(feed));
    assert_ok(gait_trainer_finish(trainer, &error), error);
    const int64_t best = gait_trainer_best(trainer)->steps;
    gait_trainer_destroy(trainer);
    while (gait_feed_is_learning(feed))
        next_frame();
    assert_int_equal(gait_feed_steps(feed), 800);
    assert_int_equal(feed->shown_steps, best);

    const gait_history *history = gait_feed_history(feed);
    for (int i = history->kept_count - 1; i >= 0; i--) {
        gait_press_key(&session, '[');
        assert_int_equal(feed->shown_steps, history->kept[i].steps);
    }
    gait_session_rewind(&session, history->kept_count);
    assert_int_equal(feed->shown_steps, best);
}

static void the_display_keeps_time_and_measures_what_play_does(void **state)
{
    (void)state;
    begin("quad", "", "quad");
    const gait_racer *racer = gait_session_racer(&session);
    for (int frame = 0; frame < 100; frame++)
        gait_session_advance(&session, FRAME);
    assert_near(racer->seconds, 4, racer->now.seconds);
    gait_press_key(&session, 'S');
    for (int frame = 0; frame < 100; frame++)
        gait_session_advance(&session, FRAME);
    assert_near(racer->seconds, 5, racer->now.seconds);

    gait_error error;
    gait_travel travel;
    const gait_setup *setup = racer->feed->setup;
    gait_world *world =
        gait_script_world(&racer->feed->script, setup->robot, &setup->settings.world, &error);
    assert_ok(world && gait_script_play(&racer->feed->script, world, 5, &travel, &error), error);
    gait_world_destroy(world);
    assert_near(gait_tape_speed(&racer->tape), travel.speed, 0.2 * travel.speed);
    assert_near(gait_actor_subject(&racer->actor).centre.x, travel.displacement, 0.1);
}

static void feet_that_share_a_link_have_a_row_each(void **state)
{
    (void)state;
    const char *table = scratch_file(
        "table.xml",
        "<mujoco><worldbody><geom type='plane' size='0 0 1'/>"
        "<body name='top' pos='0 0 .12'><freejoint/><geom type='box' size='.2 .2 .02'/>"
        "<geom name='a' size='.02' pos='.2 0 -.1'/><geom name='short' size='.02' pos='-.2 0 -.05'/>"
        "<geom name='b' size='.02' pos='-.2 .2 -.1'/><geom name='c' size='.02' pos='-.2 -.2 -.1'/>"
        "</body></worldbody></mujoco>");
    gait_error error;
    gait_race *race =
        gait_race_create(&(gait_race_def){&table, 1, .learners = "", .gait = ""}, &error);
    assert_ok(race, error);
    gait_race_advance(race, 1);
    const gait_tape *tape = &race->racers[0]->tape;
    assert_int_equal(tape->robot->foot_count, 5);
    for (int i = 0; i < tape->robot->foot_count; i++) {
        const bool bears_weight = tape->robot->feet[i].name[1] == '\0';
        assert_int_equal(tape->robot->feet[i].expected, bears_weight);
        assert_int_equal(gait_tape_footing(tape, 0, i),
                         bears_weight ? GAIT_FOOT_GRIPS : GAIT_FOOT_UP);
    }
    gait_race_destroy(race);
}

static void the_arrows_steer_the_display_and_not_the_learner(void **state)
{
    (void)state;
    gait_options_add(&options, "goal", "follow");
    begin("quad", "ppo", "");
    const gait_feed *feed = gait_session_racer(&session)->feed;
    assert_true(feed->on_trial);
    gait_press_key(&session, GAIT_KEY_UP);
    gait_press_key(&session, GAIT_KEY_RIGHT);
    for (int frame = 0; frame < 10; frame++)
        gait_session_advance(&session, FRAME);
    assert_false(feed->on_trial);
    const gait_twist asked = gait_session_steering(&session, gait_session_racer(&session));
    assert_true(asked.axes[GAIT_SPEED] > 0 && asked.axes[GAIT_TURN] < 0);

    const float *commands = gait_walker_inputs(feed->replay->player->env->walker) +
                            feed->setup->wiring->control.readings;
    assert_near(commands[GAIT_SPEED], asked.axes[GAIT_SPEED], 1e-6);
    assert_near(commands[GAIT_TURN], asked.axes[GAIT_TURN], 1e-6);
    assert_int_equal(gait_feed_history(feed)->event_count, 0);
}

static void press(int key, int times)
{
    while (times-- > 0)
        gait_press_key(&session, key);
}

static void steering_keeps_to_what_was_trained_and_outlasts_an_episode(void **state)
{
    (void)state;
    begin(make_run("steered", "quad", options_of("goal=follow episode=1s steps=0")), "", "");
    const gait_racer *racer = gait_session_racer(&session);
    const gait_env *walker = racer->feed->replay->player->env->walker;
    press(GAIT_KEY_DOWN, 9);
    assert_near(gait_session_steering(&session, racer).axes[GAIT_SPEED],
                -0.6 * gait_walker_top_command(walker).axes[GAIT_SPEED], 1e-12);
    press(GAIT_KEY_UP, 3);
    assert_near(gait_session_steering(&session, racer).axes[GAIT_SPEED], 0, 0);
    for (int frame = 0; frame < 50; frame++)
        gait_session_advance(&session, FRAME);
    assert_near(gait_walker_meter(walker)->episode.totals.seconds, 2, 0.1);
}

static void a_gamepad_drives_it_and_stops_it_when_let_go(void **state)
{
    (void)state;
    begin(make_run("padded", "quad", options_of("steps=0")), "", "");
    const gait_racer *racer = gait_session_racer(&session);
    const gait_twist top = gait_racer_top_command(racer);
    gait_session_use_gamepad(&session, (gait_gamepad){{0.1, -0.1}, {-0.1, 0}});
    assert_false(session.steered);
    for (int frame = 0; frame < 50; frame++) {
        gait_session_use_gamepad(&session, (gait_gamepad){.left = {0, -1}, .right = {1, 0}});
        gait_session_advance(&session, FRAME);
    }
    assert_near(racer->now.asked.axes[GAIT_SPEED], top.axes[GAIT_SPEED], 0);
    assert_near(racer->now.asked.axes[GAIT_TURN], -top.axes[GAIT_TURN], 0);
    assert_true(racer->now.made.axes[GAIT_SPEED] > 0 && racer->now.made.axes[GAIT_TURN] < 0);
    gait_session_use_gamepad(&session, (gait_gamepad){0});
    assert_near(gait_session_steering(&session, racer).axes[GAIT_SPEED], 0, 0);
    gait_press_key(&session, GAIT_KEY_UP);
    gait_session_use_gamepad(&session, (gait_gamepad){0}); // at rest, it leaves the keys alone
    assert_true(gait_session_steering(&session, racer).axes[GAIT_SPEED] > 0);

    const gait_twist back_left = gait_gamepad_shares((gait_gamepad){.left = {-1, 1}});
    assert_near(back_left.axes[GAIT_SPEED], -0.6, 1e-12);
    assert_near(back_left.axes[GAIT_SIDE], 1, 1e-12);
}

// Makes a run whose later policies learned on ice, with one joint jammed. Returns that joint's
// link.
static int make_damaged_run(const char *folder)
{
    gait_error error;
    gait_trainer *trainer = start_trainer("crawler-a", options_of("learner=ps steps=1600"));
    const int link = gait_trainer_setup(trainer)->robot->actuators[0].link;
    const gait_change ice = {GAIT_SET_FRICTION, .value = 0.1}, jam = {GAIT_JAM_JOINT, .link = link};
    assert_ok(gait_trainer_attach(trainer, folder, &error), error);
    train_to(trainer, 10);
    assert_ok(gait_trainer_change(trainer, &ice, &error), error);
    assert_ok(gait_trainer_change(trainer, &jam, &error), error);
    finish_trainer(trainer);
    return link;
}

static void a_flag_and_a_mend_outlast_a_rewind(void **state)
{
    (void)state;
    const int link = make_damaged_run("damaged");
    gait_options_add(&options, "friction", "1.5");
    begin("damaged", "", "");
    const gait_racer *racer = gait_session_racer(&session);
    assert_int_equal(gait_feed_damage(racer->feed, link), GAIT_JAM_JOINT);
    gait_press_key(&session, 'm');
    const int kept = gait_feed_history(racer->feed)->kept_count;
    assert_true(kept > 2);
    for (int moment = 0; moment <= kept; moment++) {
        gait_session_rewind(&session, moment);
        gait_session_advance(&session, FRAME);
        assert_near(racer->now.settings[GAIT_SET_FRICTION], 1.5, 0);
        assert_int_equal(gait_feed_damage(racer->feed, link), GAIT_MEND_JOINT);
    }
}

// A policy that still records the jam arrives after the mend, from the round that was under way.
static void a_joint_that_is_mended_during_learning_moves_again(void **state)
{
    (void)state;
    begin("crawler-a", "ppo", "");
    const gait_racer *racer = gait_session_racer(&session);
    const gait_feed *feed = racer->feed;
    gait_press_key(&session, 'f');
    gait_press_key(&session, 'k');
    while (feed->news.policy.changes.count == 0)
        next_frame();
    gait_press_key(&session, 'm');
    while (feed->news.policy.changes.count > 0)
        next_frame();
    const int link = gait_session_joint(&session);
    const double jammed_at = racer->now.links[link].angle;
    gait_world_aim(feed->replay->world, 0, jammed_at + 0.5);
    for (int step = 0; step < 100; step++)
        gait_world_step(feed->replay->world);
    assert_true(gait_world_now(feed->replay->world)->links[link].angle > jammed_at + 0.1);
}

static void back_from_your_own_robot_is_the_last_bundled_one(void **state)
{
    (void)state;
    run_shell("sed s/crawler-a/mine/ '" GAIT_SOURCE_DIR "/assets/robots/crawler-a.xml' >mine.xml");
    begin("mine.xml", "ac", "");
    gait_press_key(&session, 'b');
    next_frame();
    assert_string_equal(gait_session_racer(&session)->actor.robot->name, "quad");
}

static void a_robot_that_does_not_suit_is_passed_over(void **state)
{
    // The biped comes first. It has no written gait, and only ppo can balance it.
    static const char *const cases[][3] = {
        {"", "quad", "caterpillar"}, {"ac,ps", "", "caterpillar"}, {"ppo", "", "biped"}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        begin("quad", cases[i][0], cases[i][1]);
        gait_press_key(&session, 'n');
        next_frame();
        assert_string_equal(gait_session_racer(&session)->actor.robot->name, cases[i][2]);
        assert_int_equal(session.trouble.status, GAIT_OK);
        assert_int_equal(end(state), 0);
    }
}

static void varied_racers_differ_in_that_flag_their_name_and_their_colour(void **state)
{
    (void)state;
    gait_error error;
    gait_grid varied = {0};
    assert_ok(gait_grid_vary(&varied, "rate=0.01,0.2", &error), error);
    const gait_race_def def = {(const char *[]){"crawler-a"},
                               1,
                               NULL,
                               "ac",
                               "",
                               "varied",
                               .learns = true,
                               .varied = &varied};
    gait_race *race = gait_race_create(&def, &error);
    assert_ok(race, error);
    assert_int_equal(race->count, 2);
    assert_string_equal(race->racers[1]->label, "rate=0.2");
    assert_near(race->racers[0]->feed->dials[0], 0.01, 0);
    assert_near(race->racers[1]->feed->dials[0], 0.2, 0);
    assert_contains(race->racers[1]->feed->priors.text, "swing");
    for (int i = 0; i < 2; i++)
        assert_memory_equal(&race->racers[i]->actor.livery, &race->racers[i]->colour,
                            sizeof(gait_colour));
    assert_memory_not_equal(&race->racers[0]->colour, &race->racers[1]->colour,
                            sizeof(gait_colour));
    gait_race_destroy(race);
    gait_grid_free(&varied);
}

static void a_ghost_plays_the_best_policy_of_the_selected_learner(void **state)
{
    (void)state;
    gait_options_add(&options, "steps", "1000");
    begin("crawler-a", "ac,ps", "");
    const gait_race *race = session.race;
    gait_press_key(&session, 'g');
    gait_press_key(&session, 'f');
    gait_press_key(&session, GAIT_KEY_TAB);
    const gait_feed *learner = race->racers[1]->feed;
    while (gait_feed_is_learning(learner))
        next_frame();
    assert_ptr_equal(session.race, race);
    assert_string_equal(race->racers[2]->label, "best of ps");
    assert_true(learner->news.best.steps > 0);
    assert_int_equal(race->racers[2]->feed->shown_steps, learner->news.best.steps);
    gait_press_key(&session, GAIT_KEY_TAB);
    assert_int_equal(race->selected, 0);
    gait_press_key(&session, 'g');
    next_frame();
    assert_int_equal(race->count, 2);
}

static void a_resumed_run_learns_on_when_its_robots_old_file_is_saved(void **state)
{
    (void)state;
    gait_error error;
    run_shell("cp '" GAIT_SOURCE_DIR "/assets/robots/crawler-a.xml' edited.xml");
    const char *folder = make_run("resumed", "edited.xml", options_of("learner=ac steps=0"));
    const gait_race_def def = {&folder, 1, options_of("steps=1000"), "", "", "", .resumes = true};
    gait_roster *roster = gait_roster_create(&def, count_saved, NULL, &error);
    assert_ok(roster, error);
    gait_session_init(&session, roster);
    run_shell("echo >>edited.xml");
    for (int look = 0; look < 3; look++) {
        gait_session_advance(&session, FRAME);
        gait_clock_sleep(0.25); // longer than between two looks at the files
    }
    assert_non_null(gait_session_racer(&session)->feed->live);
}

static bool overlap(gait_rect a, gait_rect b)
{
    return a.x < b.x + b.width - 1e-9 && b.x < a.x + a.width - 1e-9 &&
           a.y < b.y + b.height - 1e-9 && b.y < a.y + a.height - 1e-9;
}

static void cards_never_overlap_in_a_window_of_any_size(void **state)
{
    (void)state;
    begin("crawler-a", "ac", "");
    gait_rng rng = gait_rng_seeded(4, 0);
    for (int trial = 0; trial < 500; trial++) {
        const gait_rect whole = {0, 0, gait_rng_uniform(&rng, 400, 2500),
                                 gait_rng_uniform(&rng, 300, 1400)};
        const int panel = gait_rng_below(&rng, GAIT_PANEL_COUNT);
        gait_session_toggle_panel(&session, panel);
        const gait_layout layout = gait_lay_out(&session, whole);
        gait_rect parts[3 + GAIT_PANEL_COUNT] = {layout.header, layout.transport, layout.frame};
        int count = 3;
        for (int i = 0; i < GAIT_PANEL_COUNT; i++)
            if ((session.in_sight[i] = layout.cards[i].height > 0))
                parts[count++] = layout.cards[i];
        for (int i = 0; i < count; i++) {
            assert_true(parts[i].x + parts[i].width <= whole.width);
            assert_true(parts[i].y + parts[i].height <= whole.height);
            for (int k = 0; k < i; k++)
                assert_false(overlap(parts[i], parts[k]));
        }
        if (whole.width >= 640 && whole.height >= 400)
            assert_int_equal(session.in_sight[panel], session.opened[panel] != 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_dropped_file_takes_over_only_if_it_loads, end),
        cmocka_unit_test(a_mistake_in_one_racer_starts_no_run),
        cmocka_unit_test_teardown(a_run_is_followed_while_it_trains_and_can_be_rewound, end),
        cmocka_unit_test_teardown(the_display_keeps_time_and_measures_what_play_does, end),
        cmocka_unit_test(feet_that_share_a_link_have_a_row_each),
        cmocka_unit_test_teardown(the_arrows_steer_the_display_and_not_the_learner, end),
        cmocka_unit_test_teardown(steering_keeps_to_what_was_trained_and_outlasts_an_episode, end),
        cmocka_unit_test_teardown(a_gamepad_drives_it_and_stops_it_when_let_go, end),
        cmocka_unit_test_teardown(a_flag_and_a_mend_outlast_a_rewind, end),
        cmocka_unit_test_teardown(a_joint_that_is_mended_during_learning_moves_again, end),
        cmocka_unit_test_teardown(back_from_your_own_robot_is_the_last_bundled_one, end),
        cmocka_unit_test_teardown(a_robot_that_does_not_suit_is_passed_over, end),
        cmocka_unit_test(varied_racers_differ_in_that_flag_their_name_and_their_colour),
        cmocka_unit_test_teardown(a_ghost_plays_the_best_policy_of_the_selected_learner, end),
        cmocka_unit_test_teardown(a_resumed_run_learns_on_when_its_robots_old_file_is_saved, end),
        cmocka_unit_test_teardown(cards_never_overlap_in_a_window_of_any_size, end),
    };
    return chdir(scratch_path("")) || cmocka_run_group_tests(tests, NULL, NULL);
}
