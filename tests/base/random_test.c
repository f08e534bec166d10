#include "base/random.h"

#include "tests/support/test.h"

#include <math.h>

enum {
    DRAWS = 2000000
};

static void bits_match_the_published_generator(void **state)
{
    (void)state;
    gait_rng rng = {{1, 2, 3, 4}};
    assert_int_equal(gait_rng_bits(&rng), 41943041);
    assert_int_equal(gait_rng_bits(&rng), 58720359);
    assert_int_equal(gait_rng_bits(&rng), 3588806011781223);
}

static void seeds_and_streams_do_not_collide(void **state)
{
    (void)state;
    uint64_t first[256];
    for (uint64_t i = 0; i < 256; i++) {
        gait_rng rng = gait_rng_seeded(i / 16, i % 16);
        first[i] = gait_rng_bits(&rng);
        for (uint64_t j = 0; j < i; j++)
            assert_int_not_equal(first[i], first[j]);
    }
}

static void assert_share(int hits, double chance)
{
    assert_near((double)hits / DRAWS, chance, 4.5 * sqrt(chance * (1 - chance) / DRAWS));
}

static void normals_follow_the_bell_curve_into_the_tails(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(1, 0);
    int below[33] = {0}; // -4 to 4 in quarters
    for (int i = 0; i < DRAWS; i++) {
        const double x = gait_rng_normal(&rng);
        for (int k = 0; k < 33; k++)
            below[k] += x < k * 0.25 - 4;
    }
    for (int k = 0; k < 33; k++)
        assert_share(below[k], erfc((4 - k * 0.25) / M_SQRT2) / 2);
}

static void roulette_follows_the_weights(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(2, 0);
    int weighted[4] = {0}, even[4] = {0};
    for (int i = 0; i < DRAWS; i++) {
        weighted[gait_rng_roulette(&rng, (double[]){0, 3, 1, 0}, 4)]++;
        even[gait_rng_roulette(&rng, (double[]){0, 0, 0, 0}, 4)]++;
    }
    assert_int_equal(weighted[0] + weighted[3], 0);
    assert_share(weighted[1], 0.75);
    for (int k = 0; k < 4; k++)
        assert_share(even[k], 0.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_match_the_published_generator),
        cmocka_unit_test(seeds_and_streams_do_not_collide),
        cmocka_unit_test(normals_follow_the_bell_curve_into_the_tails),
        cmocka_unit_test(roulette_follows_the_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
