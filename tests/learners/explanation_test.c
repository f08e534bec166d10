// What a learner says of its last update is what it did, and its dials take effect.
#include "tests/support/pupil.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool skip_over(const char **text, const char *sign)
{
    *text += strspn(*text, " ");
    const bool found = strncmp(*text, sign, strlen(sign)) == 0;
    *text += found ? strlen(sign) : 0;
    return found;
}

// Works a pattern out as a reader would. Brackets in patterns hold a sum of plain terms.
typedef struct {
    const char *text;
    const double *terms;
} reader;

static double read_term(reader *self)
{
    if (skip_over(&self->text, "#"))
        return *self->terms++;
    assert_true(skip_over(&self->text, "1"));
    return 1;
}

static double read_factor(reader *self)
{
    if (!skip_over(&self->text, "("))
        return read_term(self);
    double sum = read_term(self);
    while (!skip_over(&self->text, ")")) {
        const bool adds = skip_over(&self->text, "+");
        assert_true(adds || skip_over(&self->text, "−"));
        sum += adds ? read_term(self) : -read_term(self);
    }
    return sum;
}

static double work_out(const gait_equation *equation)
{
    reader self = {equation->pattern, equation->terms};
    double sum = 0, product = read_factor(&self);
    while (*self.text) {
        if (skip_over(&self.text, "×")) {
            product *= read_factor(&self);
        } else if (skip_over(&self.text, "/")) {
            product /= read_factor(&self);
        } else {
            const bool adds = skip_over(&self.text, "+");
            assert_true(adds || skip_over(&self.text, "−"));
            sum += product;
            product = adds ? read_factor(&self) : -read_factor(&self);
        }
    }
    return sum + product;
}

static gait_explanation explained(const pupil *student)
{
    gait_explanation why;
    student->type->explain(student->learner, &why);
    return why;
}

static pupil any_pupil(const gait_learner_type *type, const char *settings)
{
    return pupil_create(type->kind == GAIT_LEARNS_CONTINUOUS ? "lqr" : "penalty", type->name,
                        settings, 1);
}

// The regulator only ever costs, so it is given a wage that lets a sparse reward come, and falls.
static gait_outcome step_with_wage(pupil *student)
{
    if (student->type->kind != GAIT_LEARNS_CONTINUOUS)
        return pupil_step(student);
    const float seen = student->observation;
    student->type->act(student->learner, &seen, GAIT_EXPLORE, &student->rng, &student->action);
    gait_outcome outcome = student->env->type->step(student->env, &student->action, &student->rng,
                                                    &student->observation);
    outcome.reward += 5;
    outcome.ending = gait_rng_below(&student->rng, 4) ? GAIT_RUNNING : GAIT_FALLEN;
    pupil_show(student, seen, student->action, outcome, student->observation);
    return outcome;
}

static void check_wheel(const gait_explanation *why)
{
    double chances = 0;
    bool has_drawn = why->drawn == GAIT_NO_RULE || why->slice_count == 0;
    for (const gait_slice *slice = why->slices; slice < why->slices + why->slice_count; slice++) {
        const gait_slice *first = why->slices;
        chances += slice->chance;
        has_drawn = has_drawn || (slice->rule == why->drawn && slice->chance > 0);
        assert_true(slice == first || slice->chance <= slice[-1].chance);
        const double odds = (double)first->weight * first->activation;
        if (odds > 1e-20)
            assert_near(slice->chance / first->chance, slice->weight / odds * slice->activation,
                        1e-3);
    }
    assert_true(has_drawn && chances < 1 + 1e-5);
}

static void every_equation_adds_up_and_every_wheel_is_fair(void **state)
{
    (void)state;
    for (const gait_learner_type *const *type = gait_learners; *type; type++) {
        if (!(*type)->explain)
            continue;
        pupil student = any_pupil(*type, "");
        assert_int_equal(explained(&student).kind, GAIT_WHY_NOTHING);
        int said = 0;
        for (int step = 0; step < 1000; step++) {
            const gait_outcome outcome = step_with_wage(&student);
            const gait_explanation why = explained(&student);
            assert_true(why.reward == outcome.reward);
            for (const gait_equation *line = why.equations;
                 line < why.equations + why.equation_count; line++)
                assert_near(work_out(line), line->result, 1e-6 * (1 + fabs(line->result)));
            check_wheel(&why);
            said += why.note || why.equation_count > 0;
        }
        assert_true(said > 990);
        pupil_destroy(&student);
    }
}

static void q_shows_the_textbook_update(void **state)
{
    (void)state;
    pupil student = pupil_create("line-maze", "q", "halving=0", 1);
    pupil_run(&student, 7);
    const gait_explanation why = explained(&student);
    char text[100];
    gait_equation_text(&why.equations[0], text, sizeof text);
    assert_string_equal(text, "0 + 0.9 × 50 − 0 = 45");
    gait_equation_text(&why.equations[1], text, sizeof text);
    assert_string_equal(text, "0 + 0.5 × 45 = 22.5");
    assert_near(pupil_worth(&student, "3", 0), 22.5, 1e-12);
    assert_true(why.state == 2 && why.choice == 0 && why.next == 3);
    pupil_destroy(&student);
}

static void a_gaussians_numbers_are_those_of_its_policy_and_critic(void **state)
{
    (void)state;
    pupil student = pupil_create("lqr", "ac-linear", "", 1);
    for (int step = 0; step < 300; step++) {
        const float seen = student.observation;
        const double value = student.type->value(student.learner, &seen);
        float before, after;
        student.type->act(student.learner, &seen, GAIT_PERFORM, NULL, &before);
        pupil_step(&student);
        student.type->act(student.learner, &seen, GAIT_PERFORM, NULL, &after);
        const gait_explanation why = explained(&student);
        assert_near(why.value, value, 1e-5);
        assert_near(why.joints[0].mean, before, 1e-5);
        assert_near(why.joints[0].mean_after, after, 1e-5);
        assert_true(why.joints[0].action == student.action);
    }
    pupil_destroy(&student);
}

static void retune(pupil *student, const char *dial, const char *value)
{
    gait_error error;
    void *def = gait_alloc(1, student->type->def_size);
    gait_params_reset(student->type->params, def);
    assert_ok(gait_param_set(gait_params_find(student->type->params, dial), def, value, &error),
              error);
    student->type->retune(student->learner, def);
    free(def);
}

static void the_trail_shows_what_each_rule_gained(void **state)
{
    (void)state;
    pupil student = pupil_create("line-maze", "ps-table", "ratio=0.5", 1);
    pupil_run(&student, 4);
    const gait_explanation why = explained(&student);
    assert_int_equal(why.trail_count, 4);
    for (int age = 0; age < 4; age++) {
        assert_int_equal(why.trail[age].rule, 3 - age);
        assert_near(why.trail[age].credit, 100 * pow(0.5, age), 1e-9);
        assert_near(student.type->worth(student.learner, 3 - age, 0), why.trail[age].credit, 1e-9);
    }
    pupil_run(&student, 2);
    assert_int_equal(explained(&student).trail_count, 2);
    retune(&student, "ratio", "0.1"); // holds for the steps from here on
    pupil_run(&student, 2);
    assert_near(pupil_worth(&student, "1", 0), 12.5 + 100 * 0.1 * 0.1 * 0.5, 1e-9);
    pupil_destroy(&student);
}

static uint64_t hash_after_training(pupil *student)
{
    for (int step = 0; step < 600; step++)
        step_with_wage(student);
    gait_archive saved = pupil_save(student);
    const uint64_t hash = gait_archive_hash(&saved);
    gait_archive_free(&saved);
    pupil_destroy(student);
    return hash;
}

static void every_dial_works_as_its_flag_does(void **state)
{
    (void)state;
    for (const gait_learner_type *const *type = gait_learners; *type; type++) {
        for (const gait_dial *dial = (*type)->dials; dial && dial->name; dial++) {
            const gait_param *param = gait_params_find((*type)->params, dial->name);
            assert_true(param && param->type == GAIT_PARAM_REAL);
            assert_true(param->min <= dial->low && dial->high <= param->max);
            char *flag = gait_format("%s=%g", dial->name, 0.37 * dial->high);
            pupil flagged = any_pupil(*type, flag), turned = any_pupil(*type, "");
            pupil plain = any_pupil(*type, "");
            retune(&turned, dial->name, strchr(flag, '=') + 1);
            const uint64_t hash = hash_after_training(&turned);
            const bool is_as_flagged = hash == hash_after_training(&flagged);
            // A dial for the noise also moves the noise of the moment, which its flag leaves alone.
            if (hash == hash_after_training(&plain) ||
                (!is_as_flagged && strcmp(dial->name, "settled-sigma") != 0))
                fail_msg("the dial %s of %s does not work", dial->name, (*type)->name);
            free(flag);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_equation_adds_up_and_every_wheel_is_fair),
        cmocka_unit_test(q_shows_the_textbook_update),
        cmocka_unit_test(a_gaussians_numbers_are_those_of_its_policy_and_critic),
        cmocka_unit_test(the_trail_shows_what_each_rule_gained),
        cmocka_unit_test(every_dial_works_as_its_flag_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
