#include "learners/network.h"

#include "tests/support/test.h"

enum {
    INPUTS = 3,
    OUTPUTS = 2,
    ROWS = 5
};

static void draw(float *values, int count, gait_rng *rng)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)gait_rng_normal(rng);
}

static gait_network *random_network(int depth, bool biased, gait_rng *rng)
{
    gait_error error;
    const gait_network_def def = {.inputs = INPUTS,
                                  .outputs = OUTPUTS,
                                  .depth = depth,
                                  .width = 7,
                                  .biased = biased,
                                  .batch = ROWS,
                                  .output_gain = 1};
    gait_network *network = gait_network_create(&def, rng, &error);
    assert_non_null(network);
    for (int i = 0; i < network->weights.count; i++)
        network->weights.values[i] += (float)gait_rng_uniform(rng, -0.2, 0.2);
    return network;
}

// A loss whose derivative by each output is its slope, worked out one sample at a time.
static double loss(const gait_network *network, const float *inputs, const float *slopes)
{
    double sum = 0;
    for (ptrdiff_t row = 0; row < ROWS; row++) {
        float output[OUTPUTS];
        gait_network_apply(network, inputs + row * INPUTS, output);
        for (int o = 0; o < OUTPUTS; o++)
            sum += (double)output[o] * slopes[row * OUTPUTS + o];
    }
    return sum;
}

static void check_gradient(gait_network *network, gait_rng *rng)
{
    float inputs[ROWS * INPUTS];
    float slopes[ROWS * OUTPUTS];
    draw(inputs, ROWS * INPUTS, rng);
    draw(slopes, ROWS * OUTPUTS, rng);
    const float *outputs = gait_network_forward(network, inputs, ROWS);
    double batched = 0;
    for (int i = 0; i < ROWS * OUTPUTS; i++)
        batched += (double)outputs[i] * slopes[i];
    assert_near(batched, loss(network, inputs, slopes), 1e-5);

    gait_network_backward(network, inputs, slopes, ROWS);
    const float nudge = 0.004F;
    for (int i = 0; i < network->weights.count; i++) {
        const float value = network->weights.values[i];
        network->weights.values[i] = value + nudge;
        const double above = loss(network, inputs, slopes);
        network->weights.values[i] = value - nudge;
        const double below = loss(network, inputs, slopes);
        network->weights.values[i] = value;
        assert_near(network->weights.gradient[i], (above - below) / (2 * nudge), 2e-3);
    }
}

static void gradients_match_finite_differences(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(1, 0);
    for (int shape = 0; shape < 8; shape++) {
        gait_network *network = random_network(shape / 2, shape % 2, &rng);
        check_gradient(network, &rng);
        gait_network_destroy(network);
    }
}

static void sgd_clips_and_adam_first_moves_by_its_rate(void **state)
{
    (void)state;
    gait_weights weights = gait_weights_create(2);
    weights.gradient[0] = 3;
    weights.gradient[1] = -4;
    gait_weights_sgd(&weights, 0.5F, INFINITY);
    assert_near(weights.values[0], -1.5F, 1e-6F);
    gait_weights_sgd(&weights, 0.5F, 1);
    assert_near(weights.values[1], 2.4F, 1e-6F);
    gait_weights_adam(&weights, 0.1F, INFINITY);
    assert_near(weights.values[0], -1.9F, 1e-5F);
    assert_near(weights.values[1], 2.5F, 1e-5F);
    gait_weights_free(&weights);
}

static void a_gradient_that_is_not_finite_changes_nothing(void **state)
{
    (void)state;
    gait_weights weights = gait_weights_create(2);
    weights.gradient[0] = 1;
    weights.gradient[1] = NAN;
    gait_weights_adam(&weights, 0.1F, 1);
    weights.gradient[1] = INFINITY;
    gait_weights_sgd(&weights, 0.1F, 1);
    assert_true(weights.values[0] == 0 && weights.values[1] == 0 && weights.mean[1] == 0);
    gait_weights_free(&weights);
}

static void an_oversized_network_is_refused(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(1, 0);
    gait_error error;
    const gait_network_def def = {.inputs = GAIT_MAX_WIDTH + 1, .outputs = 1, .batch = 1};
    assert_null(gait_network_create(&def, &rng, &error));
    assert_int_equal(error.status, GAIT_BAD_INPUT);
    assert_contains(error.message, "too large");
}

static void a_mirrored_network_stays_mirrored_as_it_learns(void **state)
{
    (void)state;
    const gait_reflection input_mirror[INPUTS] = {{1, -1}, {0, -1}, {2, 1}};
    const gait_reflection output_mirror[OUTPUTS] = {{1, 1}, {0, 1}};
    const gait_network_def def = {INPUTS,       OUTPUTS,      2, 7, true, ROWS, 1,
                                  input_mirror, output_mirror};
    gait_rng rng = gait_rng_seeded(9, 0);
    gait_error error;
    gait_network *network = gait_network_create(&def, &rng, &error);
    assert_ok(network, error);
    float inputs[ROWS * INPUTS], slopes[ROWS * OUTPUTS];
    for (int step = 0; step < 20; step++) {
        draw(inputs, ROWS * INPUTS, &rng);
        draw(slopes, ROWS * OUTPUTS, &rng);
        gait_network_forward(network, inputs, ROWS);
        gait_network_backward(network, inputs, slopes, ROWS);
        gait_weights_adam(&network->weights, 0.05F, INFINITY);
    }
    float output[OUTPUTS], image[OUTPUTS];
    gait_network_apply(network, (float[]){0.3F, -0.8F, 0.5F}, output);
    gait_network_apply(network, (float[]){0.8F, -0.3F, 0.5F}, image);
    assert_true(fabsf(output[0] - output[1]) > 0.01F);
    assert_near(image[0], output[1], 1e-5);
    assert_near(image[1], output[0], 1e-5);
    gait_network_destroy(network);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirrored_network_stays_mirrored_as_it_learns),
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(sgd_clips_and_adam_first_moves_by_its_rate),
        cmocka_unit_test(a_gradient_that_is_not_finite_changes_nothing),
        cmocka_unit_test(an_oversized_network_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
