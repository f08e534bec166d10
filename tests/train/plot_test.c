#include "train/report/plot.h"

#include "base/file.h"
#include "base/random.h"
#include "tests/support/test.h"
#include "train/report/ticks.h"

#include <libxml/parser.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void the_interval_matches_the_sign_test_tables(void **state)
{
    (void)state;
    static const int ranks[][2] = {{1, 1}, {5, 1}, {8, 1}, {9, 2}, {20, 6}, {100, 40}, {2000, 956}};
    static double values[2000];
    for (size_t k = 0; k < sizeof ranks / sizeof *ranks; k++) {
        const int count = ranks[k][0];
        for (int i = 0; i < count; i++)
            values[i] = count - i;
        const gait_estimate estimate = gait_estimate_of(values, count);
        assert_near(estimate.median, (count + 1) / 2.0, 0);
        assert_near(estimate.low, ranks[k][1], 0);
        assert_near(estimate.high, count + 1 - ranks[k][1], 0);
    }
    assert_near(gait_estimate_of((double[]){NAN, 3, 1}, 3).median, 2, 0);
    assert_true(isnan(gait_estimate_of(values, 0).median));
}

static void ticks_cover_any_span_in_a_few_steps(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(1, 0);
    for (int i = 0; i < 2000; i++) {
        const double size = pow(10, gait_rng_uniform(&rng, -5, 9));
        const double low = size * gait_rng_normal(&rng), high = low + (i % 10 ? size : 0);
        const gait_ticks ticks = gait_ticks_over(low, high, 5);
        assert_true(ticks.low <= low + 1e-6 * ticks.step && ticks.high >= high - 1e-6 * ticks.step);
        assert_in_range(ticks.steps, 2, 9);
    }
    char text[24];
    gait_tick_text(gait_ticks_over(-0.3, 0.3, 6), 3, text);
    assert_string_equal(text, "0");
    gait_tick_text(gait_ticks_over(0, 100000, 5), 1, text);
    assert_string_equal(text, "20k");
}

static void odd_names_and_gaps_in_the_data_leave_well_formed_svg(void **state)
{
    (void)state;
    const char *name = "<b a='1'>膝 & \"hip\"";
    const gait_plot_labels labels = {name, name, name};
    const gait_estimate y[] = {{1, 0, 2}, {NAN, NAN, NAN}};
    gait_text_buffer buffer;
    gait_figure figure = gait_figure_begin(gait_text_open(&buffer), 4);
    gait_plot_curves(&figure, labels, &(gait_curve){name, 2, (double[]){5, 5}, y}, 1);
    gait_plot_curves(&figure, labels, &(gait_curve){0}, 1);
    gait_plot_bars(&figure, labels, (gait_plot_bar[]){{name, name, y[0]}, {NULL, "b", y[1]}}, 2);
    gait_plot_footfalls(&figure, name, &(gait_footfalls){1, 2, &name, (bool[]){0, 1}, 0, 0.1});
    gait_figure_end(&figure);
    char *svg = gait_text_take(&buffer);
    assert_null(strstr(svg, "nan"));
    xmlDoc *document = xmlParseDoc(BAD_CAST svg);
    assert_non_null(document);
    xmlChar *text = xmlNodeGetContent(xmlDocGetRootElement(document));
    assert_contains((char *)text, name);
    xmlFree(text);
    xmlFreeDoc(document);
    free(svg);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_matches_the_sign_test_tables),
        cmocka_unit_test(ticks_cover_any_span_in_a_few_steps),
        cmocka_unit_test(odd_names_and_gaps_in_the_data_leave_well_formed_svg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
