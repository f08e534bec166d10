#include "base/pool.h"

#include "base/clock.h"
#include "tests/support/test.h"

#include <stdatomic.h>

static void count_visit(void *visits, int index)
{
    ((int *)visits)[index]++;
}

static void every_job_runs_once_whatever_the_thread_count(void **state)
{
    (void)state;
    for (int threads = 0; threads <= 4; threads++) {
        gait_pool *pool = threads ? gait_pool_create(threads) : NULL;
        int visits[10] = {0};
        for (int round = 0; round < 500; round++)
            gait_pool_run(pool, count_visit, visits, round % 10);
        for (int i = 0; i < 10; i++)
            assert_int_equal(visits[i], 50 * (9 - i));
        gait_pool_destroy(pool);
    }
}

static void meet(void *context, int index)
{
    (void)index;
    atomic_int *arrived = context;
    ++*arrived;
    while (*arrived < 3)
        gait_clock_sleep(0.001);
}

static void sleeping_threads_wake_and_run_side_by_side(void **state)
{
    (void)state;
    gait_pool *pool = gait_pool_create(3);
    gait_clock_sleep(0.02);
    atomic_int arrived = 0;
    gait_pool_run(pool, meet, &arrived, 3);
    assert_int_equal(arrived, 3);
    gait_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_once_whatever_the_thread_count),
        cmocka_unit_test(sleeping_threads_wake_and_run_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
