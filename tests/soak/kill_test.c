#include "tests/support/training.h"

static void two_hundred_kills_change_nothing(void **state)
{
    (void)state;
    check_kills("quad", "ac", 3000, 50);
    check_kills("quad", "ps", 3000, 50);
    check_kills("quad", "ppo", 30000, 50);
    check_kills("maze", "dqn", 5000, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_hundred_kills_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
