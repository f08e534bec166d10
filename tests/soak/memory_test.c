#include "tests/support/training.h"

#include <malloc.h>

static double megabytes_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

// Decisions of one physics step, in episodes of 50, reach both counts within minutes.
static void check_flat(const char *flags, int64_t steps)
{
    gait_error error;
    gait_trainer *trainer = start_trainer(
        "crawler-a", options_of("%s period=10ms episode=0.5s friction=0.4..1.2", flags));
    assert_ok(gait_trainer_attach(trainer, scratch_path(flags), &error), error);
    train_to(trainer, steps / 10);
    const double early = megabytes_in_use();
    train_to(trainer, steps);
    print_message("%s: %.2f MB after a tenth, %.2f MB at the end\n", flags, early,
                  megabytes_in_use());
    assert_true(gait_trainer_status(trainer)->episodes >= steps / 100);
    assert_near(megabytes_in_use(), early, 1);
    gait_trainer_destroy(trainer);
}

static void ten_million_decisions_and_100000_resets(void **state)
{
    (void)state;
    check_flat("learner=ac", 10000000);
    check_flat("learner=ps", 3000000);
    check_flat("learner=ppo epochs=1", 3000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ten_million_decisions_and_100000_resets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
