// The numbers on the "why" panel, a decision at a time, against the update rules and the scene.
#include "tests/support/training.h"

#include "base/clock.h"
#include "base/memory.h"
#include "viewer/window/keys.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static gait_session session;

static void ignore_saved(void *context, const gait_feed *feed)
{
    (void)context, (void)feed;
}

static const gait_racer *begin(const char *subject, const char *learner)
{
    gait_error error;
    const gait_race_def def = {&subject, 1, NULL, learner, "", "", .learns = true};
    gait_roster *roster = gait_roster_create(&def, ignore_saved, NULL, &error);
    assert_ok(roster, error);
    gait_session_init(&session, roster);
    return gait_session_racer(&session);
}

static int end(void **state)
{
    (void)state;
    gait_error error;
    const bool closed = gait_roster_close(session.roster, &error);
    session = (gait_session){0};
    return !closed;
}

static void next_frame(void)
{
    gait_clock_sleep(1e-4);
    gait_session_advance(&session, 0.1);
}

// Returns what the panel then shows, once the board too has heard of it.
static gait_explanation next_decision(const gait_racer *racer)
{
    const int64_t before = racer->now.reasoning.number;
    gait_press_key(&session, '/');
    do
        next_frame();
    while (!gait_session_is_still(&session) || gait_feed_steps(racer->feed) <= before);
    assert_int_equal(gait_racer_reasoning(racer)->number, before + 1);
    assert_int_equal(gait_feed_steps(racer->feed), before + 1);
    return gait_racer_reasoning(racer)->why;
}

// A value worked out from figures of four digits, and how far off their rounding may leave it.
typedef struct {
    double value, doubt;
} figure;

static bool skip_over(const char **text, const char *sign)
{
    *text += strspn(*text, " ");
    const bool there = strncmp(*text, sign, strlen(sign)) == 0;
    *text += there ? strlen(sign) : 0;
    return there;
}

static figure read_sum(const char **text);

static figure read_number(const char **text) // NOLINT(misc-no-recursion): brackets nest
{
    if (skip_over(text, "(")) {
        const figure inside = read_sum(text);
        assert_true(skip_over(text, ")"));
        return inside;
    }
    char *end = NULL;
    const double value = strtod(*text, &end);
    assert_ptr_not_equal(end, *text);
    *text = end;
    return (figure){value, 6e-4 * fabs(value)};
}

static figure read_product(const char **text) // NOLINT(misc-no-recursion)
{
    figure product = read_number(text);
    for (bool times = false; (times = skip_over(text, "×")) || skip_over(text, "/");) {
        figure next = read_number(text);
        if (!times)
            next = (figure){1 / next.value, next.doubt / (next.value * next.value)};
        product = (figure){product.value * next.value,
                           product.doubt * fabs(next.value) + next.doubt * fabs(product.value)};
    }
    return product;
}

static figure read_sum(const char **text) // NOLINT(misc-no-recursion)
{
    figure sum = read_product(text);
    for (bool plus = false; (plus = skip_over(text, "+")) || skip_over(text, "−");) {
        const figure next = read_product(text);
        sum = (figure){sum.value + (plus ? next.value : -next.value), sum.doubt + next.doubt};
    }
    return sum;
}

// Does the sum as a student would, from the line as it is drawn.
static void check_lines(const gait_explanation *why)
{
    for (int i = 0; i < why->equation_count; i++) {
        char line[160];
        gait_equation_text(&why->equations[i], line, sizeof line);
        const char *text = line;
        const figure left = read_sum(&text);
        assert_true(skip_over(&text, "="));
        const figure right = read_number(&text);
        assert_near(left.value, right.value, left.doubt + right.doubt);
    }
}

static void every_line_adds_up(void **state)
{
    static const char *const cases[][2] = {{"crawler-a", "ac"},
                                           {"quad", "ps"},
                                           {"crawler-a", "ps-classic"},
                                           {"random-walk", "td"},
                                           {"lqr", "ac-linear"}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        const gait_racer *racer = begin(cases[i][0], cases[i][1]);
        int lines = 0;
        for (int decision = 0; decision < 30; decision++) {
            const gait_explanation why = next_decision(racer);
            check_lines(&why);
            lines += why.equation_count;
        }
        assert_true(lines >= 25);
        assert_int_equal(end(state), 0);
    }
}

static void the_actions_drawn_are_those_that_the_robot_on_show_carries_out(void **state)
{
    (void)state;
    const gait_racer *racer = begin("quad", "ac");
    const gait_robot *robot = racer->actor.robot;
    for (int decision = 0; decision < 30; decision++) {
        const gait_explanation why = next_decision(racer);
        assert_near(why.td_error, why.reward + racer->feed->dials[2] * why.next_value - why.value,
                    1e-12);
        assert_int_equal(why.joint_count, 8);
        for (int i = 0; i < why.joint_count; i++) {
            const controller_range range = racer->feed->setup->wiring->ranges[i];
            assert_near(racer->now.links[robot->actuators[i].link].target,
                        range.centre + range.span * gait_clamp(why.joints[i].action, -1, 1), 1e-5);
        }
        if (decision == 10) // the very next decision has it
            gait_session_tune(&session, 2, 0.5);
    }
}

static double board_worth(const gait_racer *racer, int state, int choice)
{
    const gait_player *player = racer->feed->replay->player;
    return player->type->worth(player->learner, state, choice);
}

static void a_maze_changes_by_just_the_update_on_the_panel(void **state)
{
    (void)state;
    const gait_racer *racer = begin("maze", "q");
    while (racer->now.reasoning.number < 4000)
        next_frame();
    gait_press_key(&session, ' ');
    for (int calm = 0; calm < 200; calm++) { // until its last move has been made and heard of
        next_frame();
        calm *= racer->now.reasoning.number == gait_feed_steps(racer->feed);
    }
    const gait_mdp *mdp = &racer->feed->setup->problem->mdp;
    double(*before)[4] = gait_alloc((size_t)mdp->states, sizeof *before), gained = 0;
    for (int decision = 0; decision < 40; decision++) {
        for (int i = 0; i < 4 * mdp->states; i++)
            before[i / 4][i % 4] = board_worth(racer, i / 4, i % 4);
        const int place = racer->now.state;
        const gait_explanation why = next_decision(racer);
        check_lines(&why);
        assert_int_equal(why.state, place);
        double best = 0;
        for (int choice = 0; why.next >= 0 && choice < 4; choice++)
            best = fmax(best, before[why.next][choice]);
        const double old = before[why.state][why.choice], rate = why.equations[1].terms[1];
        assert_near(why.equations[1].result, old + rate * (why.reward + 0.9 * best - old), 1e-9);
        assert_near(board_worth(racer, why.state, why.choice), why.equations[1].result, 1e-9);
        gained += why.equations[1].result - old;
    }
    assert_true(gained > 0);
    free(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_line_adds_up, end),
        cmocka_unit_test_teardown(the_actions_drawn_are_those_that_the_robot_on_show_carries_out,
                                  end),
        cmocka_unit_test_teardown(a_maze_changes_by_just_the_update_on_the_panel, end),
    };
    return chdir(scratch_path("")) || cmocka_run_group_tests(tests, NULL, NULL);
}
