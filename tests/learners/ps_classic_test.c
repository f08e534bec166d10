// Classic basis-function Profit Sharing, fed by hand with one observation and one action.
#include "learners/bases.h"
#include "tests/support/pupil.h"

static void a_basis_has_the_shape_of_its_transition(void **state)
{
    (void)state;
    gait_bases bases = gait_bases_create(2, 1, 1);
    gait_bases_add(&bases, (float[]){0, 0}, (float[]){1}, (float[]){0.3F, 0.4F});
    assert_near(gait_bases_activation(&bases, 0, (float[]){0, 0}), 1, 5e-7);
    assert_near(gait_bases_activation(&bases, 0, (float[]){0.06F, 0.08F}), 0.835270, 5e-7);
    assert_near(gait_bases_activation(&bases, 0, (float[]){-0.08F, 0.06F}), 0.697676, 5e-7);
    assert_near(gait_bases_activation(&bases, 0, (float[]){0.3F, 0.4F}), 0.011109, 5e-7);
    gait_bases_free(&bases);
}

static void teach(pupil *student, float seen, float action, gait_ending ending)
{
    pupil_show(student, seen, action, (gait_outcome){.ending = ending}, seen + 1);
}

static double weight_of(const pupil *student, int index)
{
    gait_basis basis;
    return student->type->basis(student->learner, index, &basis) ? basis.weight : -1;
}

static float choice(const pupil *student, float seen, gait_manner manner, gait_rng *rng)
{
    float action = 0;
    student->type->act(student->learner, &seen, manner, rng, &action);
    return action;
}

static void a_detour_taken_twice_still_loses(void **state)
{
    (void)state;
    pupil student = pupil_create("lqr", "ps-classic", "", 1);
    teach(&student, 0, -1, GAIT_RUNNING);
    teach(&student, 0, -1, GAIT_RUNNING);
    teach(&student, 0, 1, GAIT_AT_GOAL);
    assert_near(weight_of(&student, 0), 75, 1e-9);
    assert_near(weight_of(&student, 1), 100, 1e-9);
    assert_true(choice(&student, 0, GAIT_PERFORM, NULL) == 1);
    pupil_destroy(&student);
}

static void only_a_milestone_pays_and_only_what_paid_is_kept(void **state)
{
    (void)state;
    pupil student = pupil_create("lqr", "ps-classic", "milestone=2.5 patience=4 rules=2", 1);
    for (int step = 0; step < 4; step++)
        pupil_show(&student, (float)step, 1, (gait_outcome){.reward = step % 2 ? -1 : 1},
                   (float)step + 1);
    assert_true(weight_of(&student, 0) < 0);
    for (int step = 0; step < 3; step++) {
        assert_true(weight_of(&student, 0) <= 0);
        pupil_show(&student, (float)step, 1, (gait_outcome){.reward = 1}, (float)step + 1);
    }
    assert_near(weight_of(&student, 0) + weight_of(&student, 1), 100 + 50, 1e-9);
    assert_true(weight_of(&student, 2) < 0);
    pupil_destroy(&student);
}

static void a_rule_that_falls_is_shunned_however_well_it_pays(void **state)
{
    (void)state;
    pupil student = pupil_create("lqr", "ps-classic", "curiosity=0", 1);
    teach(&student, 0, -1, GAIT_AT_GOAL);
    teach(&student, 0, 1, GAIT_AT_GOAL);
    teach(&student, 0, 1, GAIT_AT_GOAL);
    assert_true(choice(&student, 0, GAIT_PERFORM, NULL) == 1);
    teach(&student, 0, 1, GAIT_FALLEN);
    for (int draw = 0; draw < 50; draw++)
        assert_true(choice(&student, 0, draw ? GAIT_EXPLORE : GAIT_PERFORM, &student.rng) == -1);

    // Once every action at 0 falls, so does the rule that leads there.
    teach(&student, 0, -1, GAIT_FALLEN);
    teach(&student, -1, 1, GAIT_RUNNING);
    teach(&student, 5, 1, GAIT_AT_GOAL);
    assert_true(weight_of(&student, 2) == 0 && weight_of(&student, 3) == 100);
    pupil_destroy(&student);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_basis_has_the_shape_of_its_transition),
        cmocka_unit_test(a_detour_taken_twice_still_loses),
        cmocka_unit_test(only_a_milestone_pays_and_only_what_paid_is_kept),
        cmocka_unit_test(a_rule_that_falls_is_shunned_however_well_it_pays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
