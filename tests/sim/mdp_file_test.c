// MDPs from text files, against answers worked out by hand.
#include "base/file.h"
#include "base/memory.h"
#include "tests/support/pupil.h"
#include "tests/support/training.h"

#include <stdlib.h>
#include <string.h>

#define HEADER "state action next probability reward\n"

// V(worn) = -2 + V(new) / 2 and V(new) = 3 + (V(new) * 3 / 4 + V(worn) / 4) / 2.
static const char MACHINE[] = "discount = 0.5\n" HEADER "new run new 0.75 3\n"
                              "new run worn 0.25 3\nnew mend new 1 -2\n"
                              "worn run worn 1 0\nworn mend new 1 -2\n";
static const double NEW = 44.0 / 9, WORN = 4.0 / 9;

static gait_problem *read_text(const char *name, const char *text)
{
    gait_error error;
    gait_problem *problem = gait_problem_read(scratch_file(name, text), &error);
    assert_ok(problem, error);
    return problem;
}

static void check_machine(gait_problem *problem)
{
    gait_answer best;
    assert_int_equal(problem->mdp.states, 2);
    assert_true(gait_answer_best(problem, problem->info.discount, &best));
    assert_near(best.values[0], NEW, 1e-9);
    assert_near(best.values[1], WORN, 1e-9);
    assert_near(best.start_value, NEW, 1e-9);
    gait_answer_free(&best);
    gait_problem_destroy(problem);
}

static void a_file_reads_the_same_however_it_is_saved(void **state)
{
    (void)state;
    static const char *const texts[] = {
        MACHINE,
        "\xef\xbb\xbfOne state, one action at a time\r\n\r\nDiscount: 0.5\r\n# a, state, b\r\n"
        "State\t\tAction\tNext\tProb\tReward\r\nNew\t\trun\tnew\t3/4\t3 # mostly\r\n"
        "WORN RUN worn\r\n\r\nworn mend new 1 \u22122\r\nnew mend new 1 -2\r\nnew run worn 25% 3",
        "discount;0,5;;;\n;;;;\nreward;state;action;next state;p;note\n3;as new;run;as new;0,75\n"
        "3;as new;run;worn;0,25;it wears\n-2;as new;mend;as new;;\n;worn;run;worn\n"
        "-2;worn;mend;as new;1\nstart = as new;;\n",
        "state\taction\tnext\tprobability\treward\nnew\trun\tnew\t0.75\t3\nnew\trun\tworn\t0."
        "25\t3\n"
        "new\tmend\tnew\t\t-2\nworn\trun\tworn\nworn\trun\tpit\t0\nworn\tmend\tnew\t\t-2\n"
        "discount=.5\n",
    };
    for (int i = 0; i < GAIT_COUNT(texts); i++)
        check_machine(read_text(i % 2 ? "machine.TXT" : "machine.mdp", texts[i]));

    gait_problem *problem = read_text("machine.mdp", MACHINE);
    gait_archive saved = {0};
    gait_problem_save(problem, &saved);
    scratch_file("machine.mdp", "gone");
    gait_archive reader = gait_archive_reader(&saved);
    check_machine(gait_problem_load(&reader));
    gait_archive_free(&saved);
    gait_problem_destroy(problem);
}

static void check_refused(const char *text, const char *message)
{
    gait_error error;
    assert_null(gait_trainer_start(scratch_file("bad.mdp", text), NULL, &error));
    assert_int_equal(error.status, GAIT_BAD_INPUT);
    assert_contains(error.message, message);
}

static void a_mistake_gets_its_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "bad.mdp:1: no header"},
        {HEADER, "bad.mdp:1: no rows"},
        {"state action next rewrd\nA a A 1\n", ":1: 'rewrd' is not one of the columns"},
        {"state action reward\nA a 1\n", ":1: the header needs a column 'next'"},
        {HEADER "home go hoem\n", ":2: there is no state 'hoem'"},
        {HEADER "A a\n", ":2: this line has no next state"},
        {HEADER "A a A 1 0 7\n", ":2: '7' is under no heading"},
        {HEADER "A a A 0.5\n\nA a goal 0.4\n",
         ":2: the probabilities of action 'a' in state 'A' add up to 0.9 by line 4"},
        {HEADER "A a A 4/3\n", ":2: the probability '4/3'"},
        {HEADER "A a A 0/0\n", ":2: the probability '0/0'"},
        {HEADER "A a A -0.5\n", ":2: probability"},
        {HEADER "A a A 1 #N/A\n", ":2: reward"},
        {HEADER "A a A 1 lots\n", ":2: reward"},
        {HEADER "A a B\nA b B\nB a A\n", ":4: state 'B' has no line for action 'b'"},
        {HEADER "A a goal\ngoal a A\n", ":2: 'goal' can be only one of"},
        {"state action next observation\nA a A x\nA b A y\n", ":3: state 'A' is seen as 'x'"},
        {"strat = A\n" HEADER "A a A\n", ":1: 'strat' is not one of"},
        {"start = B\n" HEADER "A a A\n", ":1: there is no state 'B'"},
        {"start = pit\n" HEADER "A a A\n", ":1: 'pit' ends an episode"},
        {"discount = 1.5\n" HEADER "A a A\n", ":1: discount"},
        {"steps = 9\nsteps = 8\n" HEADER "A a A\n", ":2: steps is set on line 1 too"},
        {"\nlearner = qq\n" HEADER "A a A\n", ":2: there is no learner 'qq'"},
        {"picture = A\n" HEADER "A a B\nB a A\n", ":1: the picture must show 'B'"},
        {"A a B\n" HEADER "B a B\n", ":1: this line belongs under the header"},
    };
    for (int i = 0; i < GAIT_COUNT(cases); i++)
        check_refused(cases[i][0], cases[i][1]);

    gait_text_buffer buffer;
    fputs(HEADER, gait_text_open(&buffer));
    for (int i = 0; i <= 500; i++)
        fprintf(buffer.out, "s%d a goal\n", i);
    char *text = gait_text_take(&buffer);
    check_refused(text, ":502: a problem may have at most 500 states");
    free(text);
}

static void endings_and_observations_are_as_written(void **state)
{
    (void)state;
    const char *path = scratch_file("ends.mdp", "goals = home\npits = cliff sea\n"
                                                "state action next reward observation\n"
                                                "A on B -1 fog\nA off sea 5\n"
                                                "B on home -1 Fog\nB off cliff\n");
    pupil student = pupil_create(path, "q", "", 1);
    assert_int_equal(student.problem->observations, 1);
    assert_string_equal(gait_problem_seen_as(student.problem, 0), "fog");
    assert_int_equal(pupil_force(&student, 1).ending, GAIT_FALLEN);
    assert_int_equal(pupil_force(&student, 0).ending, GAIT_RUNNING);
    assert_int_equal(pupil_force(&student, 0).ending, GAIT_AT_GOAL);
    pupil_destroy(&student);
}

// One throw of a die with 20 faces, and then the face is paid.
static void dp_keeps_every_result_of_a_choice(void **state)
{
    (void)state;
    gait_text_buffer buffer;
    fputs(HEADER, gait_text_open(&buffer));
    for (int face = 1; face <= 20; face++)
        fprintf(buffer.out, "S go f%d 1/20\nf%d go goal 1 %d\n", face, face, face);
    char *text = gait_text_take(&buffer);
    pupil student = pupil_create(scratch_file("die.mdp", text), "dp", "", 1);
    pupil_run(&student, 40000);
    assert_near(pupil_value(&student, "S"), 0.9 * 10.5, 0.12);
    pupil_destroy(&student);
    free(text);
}

static void every_tabular_learner_runs_beside_the_exact_answer(void **state)
{
    (void)state;
    scratch_file("machine.mdp", MACHINE);
    for (const gait_learner_type *const *type = gait_learners; *type; type++) {
        if ((*type)->kind == GAIT_LEARNS_CONTINUOUS)
            continue;
        const command_result result =
            run_gaitlab("train machine.mdp --learner %s --steps 500", (*type)->name);
        assert_int_equal(result.status, 0);
        assert_contains(result.out, "at a discount of 0.5");
        if ((*type)->kind == GAIT_LEARNS_DISCRETE)
            assert_contains(result.out, " 4.89  ");
    }
}

static void every_bundled_file_is_listed(void **state)
{
    (void)state;
    char **names = gait_asset_names((gait_asset_kind){"problems", ".mdp", "problem"});
    assert_non_null(names[0]);
    for (char **name = names; *name; name++)
        assert_true(gait_problem_is_meant(*name));
    gait_asset_names_free(names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_the_same_however_it_is_saved),
        cmocka_unit_test(a_mistake_gets_its_line_and_cause),
        cmocka_unit_test(endings_and_observations_are_as_written),
        cmocka_unit_test(dp_keeps_every_result_of_a_choice),
        cmocka_unit_test(every_tabular_learner_runs_beside_the_exact_answer),
        cmocka_unit_test(every_bundled_file_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
