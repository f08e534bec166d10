// The textbook problems and their solver, against answers worked out by other means.
#include "sim/problems/answer.h"

#include "base/memory.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static gait_problem *problem_named(const char *name)
{
    gait_error error;
    gait_problem *problem = gait_problem_read(name, &error);
    assert_ok(problem, error);
    return problem;
}

// `context` holds the chance of the first of two choices, for each observation.
static void first_with_chance(const void *context, int observation, double *probabilities)
{
    probabilities[0] = ((const double *)context)[observation];
    probabilities[1] = 1 - probabilities[0];
}

// NULL chances are the random policy.
static void check_values(const char *name, const double *chances, double discount,
                         const double *expected)
{
    gait_problem *problem = problem_named(name);
    gait_answer answer =
        gait_answer_for(problem, chances ? first_with_chance : NULL, chances, discount);
    for (int i = 0; i < problem->mdp.states; i++)
        assert_near(answer.values[i], expected[i], 5e-5);
    gait_answer_free(&answer);
    gait_problem_destroy(problem);
}

static double mean_steps(const char *name, const double *chances)
{
    gait_problem *problem = problem_named(name);
    gait_answer answer = gait_answer_for(problem, chances ? first_with_chance : NULL, chances, 0.9);
    const double steps = answer.steps;
    gait_answer_free(&answer);
    gait_problem_destroy(problem);
    return steps;
}

#define LIST(...) ((const double[]){__VA_ARGS__})

static void two_state_policies_have_their_values(void **state)
{
    (void)state;
    check_values("two-state", LIST(1, 1), 0.9, LIST(10, 20));
    check_values("two-state", LIST(1, 0), 0.9, LIST(10, 9));
    check_values("two-state", LIST(0, 0), 0.9, LIST(0, 0));
    check_values("two-state", NULL, 0.9, LIST(6.9780, 7.5275));
    check_values("two-state", LIST(0, 1), 0.9, LIST(17.5610, 20));
    check_values("two-state", LIST(0, 0.9), 0.9, LIST(14.2418, 16.2198));

    gait_problem *problem = problem_named("two-state");
    gait_answer best;
    assert_true(gait_answer_best(problem, 0.9, &best));
    assert_near(best.values[0], 17.5610, 5e-5);
    assert_memory_equal(best.policy, LIST(0, 1, 1, 0), 4 * sizeof(double));
    gait_answer_free(&best);
    assert_false(gait_answer_best(problem, 1, &best));
    gait_answer_free(&best);
    gait_problem_destroy(problem);
}

static void walks_have_their_values(void **state)
{
    (void)state;
    const double sixths[] = {100.0 / 6, 200.0 / 6, 50, 400.0 / 6, 500.0 / 6};
    check_values("line-maze", NULL, 0.9, LIST(72.9, 81, 90, 100));
    check_values("random-walk", NULL, 1, sixths);
    check_values("random-walk", NULL, 0.9, LIST(6.5501, 14.5558, 25.7962, 42.7690, 69.2461));
    check_values("biased-walk", NULL, 1, sixths);
    check_values("biased-walk", LIST(0, 0, 0, 0, 0), 1,
                 LIST(66.7582, 89.0110, 96.4286, 98.9011, 99.7253));
    check_values("biased-walk", LIST(1, 1, 1, 1, 1), 1,
                 LIST(0.2747, 1.0989, 3.5714, 10.9890, 33.2418));
}

static void confusion_problems_take_their_steps(void **state)
{
    (void)state;
    assert_near(mean_steps("confusion-1", NULL), 20, 1e-9);
    assert_near(mean_steps("confusion-2", NULL), 14, 1e-9);
    assert_near(mean_steps("confusion-3", NULL), 30, 1e-9);
    assert_near(mean_steps("confusion-4", NULL), 12, 1e-9);
    assert_near(mean_steps("confusion-4", LIST(2 - sqrt(2))), 11.657, 5e-4);
    assert_near(mean_steps("confusion-4", LIST(0.3)), (4 - 0.6) / (0.3 * 0.7), 1e-9);
    for (int bits = 0; bits < 8; bits++) {
        const double fixed[] = {bits & 1, bits >> 1 & 1, bits >> 2};
        assert_true(isinf(mean_steps("confusion-3", fixed)));
        assert_true(isinf(mean_steps("confusion-4", fixed)));
    }
}

static void the_maze_has_its_optimum(void **state)
{
    (void)state;
    assert_near(mean_steps("maze", NULL), 868.7254, 5e-5);
    gait_problem *maze = problem_named("maze");
    assert_int_equal(maze->mdp.states, 46);
    gait_answer best;
    assert_true(gait_answer_best(maze, 0.9, &best));
    assert_near(best.steps, 14, 1e-9);
    assert_near(best.start_value, 32.9585, 5e-5);
    gait_answer_free(&best);

    for (int i = 0; i < maze->mdp.branch_count; i++)
        if (maze->mdp.branches[i].reward > 0)
            maze->mdp.branches[i].next = GAIT_MDP_END;
    assert_true(gait_answer_best(maze, 0.9, &best));
    assert_near(best.start_value, 25.4187, 5e-5);
    gait_answer_free(&best);
    gait_problem_destroy(maze);
}

static void the_regulator_has_its_gain(void **state)
{
    (void)state;
    assert_near(gait_regulator_best_gain(0.9), -0.5884, 5e-5);
}

// With one choice, value iteration is V <- R + discount P V.
static void solving_agrees_with_iterating(void **state)
{
    (void)state;
    enum {
        STATES = 12
    };
    gait_rng rng = gait_rng_seeded(1, 0);
    for (int trial = 0; trial < 100; trial++) {
        gait_branch branches[2 * STATES];
        double policy[STATES], solved[STATES], iterated[STATES] = {0}, worths[STATES];
        for (int i = 0; i < 2 * STATES; i++) {
            branches[i] = (gait_branch){.state = i / 2, .probability = i % 2 ? 0.3 : 0.7};
            branches[i].next = gait_rng_below(&rng, STATES + 1) + GAIT_MDP_END;
            branches[i].reward = gait_rng_normal(&rng);
            policy[i / 2] = 1;
        }
        const gait_mdp mdp = {STATES, 1, branches, 2 * STATES};
        gait_mdp_evaluate(&mdp, policy, 0.95, solved);
        assert_true(gait_mdp_optimise(&mdp, 0.95, iterated, worths));
        for (int i = 0; i < STATES; i++)
            assert_near(solved[i], iterated[i], 1e-9);
    }
}

static void check_same_maze(const gait_problem *clean, gait_problem *other)
{
    assert_int_equal(other->rows, clean->rows);
    assert_int_equal(other->columns, clean->columns);
    assert_memory_equal(other->cells, clean->cells,
                        (size_t)(clean->rows * clean->columns) * sizeof(gait_cell));
    gait_problem_destroy(other);
}

static void a_maze_reads_the_same_however_it_is_saved(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "\xef\xbb\xbfS.#G\r\n.X#.\r\n....\r\n",
        "s.#g\n.x#.\n....",
        "My first maze\n\n# drawn on Monday\nS.#G  \n\n.X#.\n....\n\nThe end\n",
        "  S . # G\n  . X # .\n  . . . .\n",
        "S,.,#,G\n.,X,#,.\n\".\",.,.,.\n,,,\n",
        "S\t.\t#\tG\n.\tX\t#\t.\n.\t.\t.\t.\n",
    };
    gait_problem *clean = problem_named(scratch_file("clean.txt", "S.#G\n.X#.\n....\n"));
    assert_int_equal(clean->mdp.states, 8);
    for (int i = 0; i < GAIT_COUNT(texts); i++)
        check_same_maze(clean, problem_named(scratch_file("other.txt", texts[i])));

    gait_archive saved = {0};
    gait_problem_save(clean, &saved);
    gait_archive reader = gait_archive_reader(&saved);
    check_same_maze(clean, gait_problem_load(&reader));
    gait_archive_free(&saved);
    gait_problem_destroy(clean);

    clean = problem_named(scratch_file("dots.txt", "#####\n#S.G.\n#####\n"));
    check_same_maze(clean, problem_named(scratch_file("spaces.txt", "#####  \n#S G\n#####\n")));
    gait_problem_destroy(clean);
}

static void check_refused(const char *text, const char *message)
{
    gait_error error;
    assert_null(gait_problem_read(scratch_file("bad.txt", text), &error));
    assert_int_equal(error.status, GAIT_BAD_INPUT);
    assert_contains(error.message, message);
}

static void a_bad_maze_is_refused_with_its_line(void **state)
{
    (void)state;
    check_refused("", "bad.txt: the maze has no start");
    check_refused("..o.\nS..G\n", "bad.txt:1: cell 3 is not a maze symbol");
    check_refused("S,,G\n#,,#\n", "bad.txt:1: cell 2 is empty");
    check_refused("S #\n   \n# G\n", "bad.txt:2: this line is blank");
    check_refused("S #\n\n# G\n", "bad.txt:2: this line is blank");
    check_refused("S G\n# #\n   \n", "bad.txt:3: this line is blank");
    check_refused("S,.,#\n,,\n#,.,G\n", "bad.txt:2: this line is blank");
    check_refused("S..G\n.... the bottom row\n", "bad.txt:2: this row has words");
    check_refused("S..G\n...\n", "bad.txt:2: this row has 3 cells");
    check_refused("S..G\n.S..\n", "bad.txt:2: a second start");
    check_refused("..#.\nS.XG\n", "bad.txt:2: no path leads");
    check_refused("S...\nlevel two\n...G\n", "bad.txt:2: this line is no row");

    char text[60 * 61 + 1] = "";
    memset(text, '.', sizeof text - 1);
    check_refused(text, "at most 200 columns");
    for (int row = 1; row <= 60; row++)
        text[row * 61 - 1] = '\n';
    text[0] = 'S';
    check_refused(text, "at most 2500");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_state_policies_have_their_values),
        cmocka_unit_test(walks_have_their_values),
        cmocka_unit_test(confusion_problems_take_their_steps),
        cmocka_unit_test(the_maze_has_its_optimum),
        cmocka_unit_test(the_regulator_has_its_gain),
        cmocka_unit_test(solving_agrees_with_iterating),
        cmocka_unit_test(a_maze_reads_the_same_however_it_is_saved),
        cmocka_unit_test(a_bad_maze_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
