// Every learner of the textbook problems saves all that it needs.
#include "tests/support/pupil.h"

#include "base/memory.h"

static void load(pupil *fresh, const pupil *from)
{
    gait_archive saved = pupil_save(from);
    from->env->type->persist(from->env, &saved);
    gait_archive reader = gait_archive_reader(&saved);
    fresh->type->persist_policy(fresh->learner, &reader);
    for (int state = 0; state < fresh->problem->observations; state++) {
        double before[4] = {0}, after[4] = {0};
        from->type->policy(from->learner, state, before);
        fresh->type->policy(fresh->learner, state, after);
        assert_memory_equal(before, after, sizeof before);
    }
    fresh->type->persist_training(fresh->learner, &reader);
    fresh->env->type->persist(fresh->env, &reader);
    assert_false(reader.broken);
    fresh->rng = from->rng;
    fresh->observation = from->observation;
    gait_archive_free(&saved);
}

static uint64_t hash_and_destroy(pupil *student)
{
    gait_archive saved = pupil_save(student);
    const uint64_t hash = gait_archive_hash(&saved);
    gait_archive_free(&saved);
    pupil_destroy(student);
    return hash;
}

static void check_resume(const char *problem, const char *learner)
{
    enum {
        LEGS = 12,
        STEPS = 331
    };
    pupil whole = pupil_create(problem, learner, "", 1);
    pupil relay = pupil_create(problem, learner, "", 1);
    pupil_run(&whole, LEGS * STEPS);
    for (int leg = 0; leg < LEGS; leg++) {
        pupil_run(&relay, STEPS);
        pupil fresh = pupil_create(problem, learner, "", 2);
        load(&fresh, &relay);
        pupil_destroy(&relay);
        relay = fresh;
    }
    if (hash_and_destroy(&whole) != hash_and_destroy(&relay))
        fail_msg("%s on %s does not resume exactly", learner, problem);
}

static void resuming_changes_nothing(void **state)
{
    (void)state;
    static const char *const problems[] = {"maze", "biased-walk", "confusion-3", "penalty"};
    for (const gait_learner_type *const *type = gait_learners; *type; type++)
        for (int i = 0; (*type)->kind != GAIT_LEARNS_CONTINUOUS && i < GAIT_COUNT(problems); i++)
            check_resume(problems[i], (*type)->name);
    check_resume("lqr", "ac-linear");
}

static void a_diverged_step_teaches_nothing(void **state)
{
    (void)state;
    for (const gait_learner_type *const *type = gait_learners; *type; type++) {
        if ((*type)->kind == GAIT_LEARNS_CONTINUOUS)
            continue;
        pupil shown = pupil_create("penalty", (*type)->name, "", 1);
        pupil spared = pupil_create("penalty", (*type)->name, "", 1);
        pupil_show(&shown, 0, 1, (gait_outcome){100, GAIT_DIVERGED, 100}, 3);
        assert_true(hash_and_destroy(&shown) == hash_and_destroy(&spared));
    }
}

static void a_choice_out_of_range_is_refused(void **state)
{
    (void)state;
    gait_archive saved = {0};
    int fixed[] = {0, 2};
    GAIT_PERSIST(&saved, "fixed", fixed);
    pupil student = pupil_create("two-state", "ps-r-sharp", "", 1);
    gait_archive reader = gait_archive_reader(&saved);
    student.type->persist_policy(student.learner, &reader);
    assert_true(reader.broken);
    gait_archive_free(&saved);
    pupil_destroy(&student);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resuming_changes_nothing),
        cmocka_unit_test(a_diverged_step_teaches_nothing),
        cmocka_unit_test(a_choice_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
