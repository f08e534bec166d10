#include "viewer/draw/chart.h"

#include "train/report/ticks.h"

static const double LINE = 15;                      // points for a line of small type
static const double X_SPACING = 62, Y_SPACING = 30; // points between ticks, roughly

gait_axis gait_axis_over(double low, double high, const char *title)
{
    const gait_ticks ticks = gait_ticks_over(low, high, 4);
    return (gait_axis){ticks.low, ticks.high, title};
}

static double share_along(gait_axis axis, double value)
{
    return gait_clamp((value - axis.low) / (axis.high - axis.low), 0, 1);
}

gait_point gait_chart_point(const gait_chart *chart, double x, double y)
{
    return (gait_point){chart->area.x + share_along(chart->x, x) * chart->area.width,
                        chart->area.y + (1 - share_along(chart->y, y)) * chart->area.height};
}

static void draw_ticks(gait_canvas *canvas, const gait_chart *chart, bool upright)
{
    const gait_axis axis = upright ? chart->y : chart->x;
    const gait_rect area = chart->area;
    const double wanted = upright ? area.height / Y_SPACING : area.width / X_SPACING;
    const gait_ticks ticks = gait_ticks_over(axis.low, axis.high, (int)fmax(round(wanted), 3));
    for (int i = 0; i <= ticks.steps; i++) {
        const double value = ticks.low + i * ticks.step;
        if (fabs(gait_clamp(value, axis.low, axis.high) - value) > 1e-6 * ticks.step)
            continue;
        char text[24];
        gait_tick_text(ticks, i, text);
        const gait_point at = gait_chart_point(chart, value, value);
        gait_draw_box(canvas,
                      upright ? (gait_rect){area.x, at.y - 0.5, area.width, 1}
                              : (gait_rect){at.x - 0.5, area.y, 1, area.height},
                      0, gait_faded(GAIT_RULE, 0.75));
        if (upright)
            gait_draw_text(canvas, (gait_rect){area.x - 55, at.y, 50, 0},
                           gait_aligned(GAIT_SMALL, GAIT_ALIGN_RIGHT), "%s", text);
        else
            gait_draw_text(canvas, (gait_rect){at.x - 25, area.y + area.height + 3, 50, LINE},
                           gait_aligned(GAIT_SMALL, GAIT_ALIGN_CENTRE), "%s", text);
    }
}

gait_chart gait_chart_draw(gait_canvas *canvas, gait_rect rect, gait_axis x, gait_axis y)
{
    gait_cut_right(&rect, 8); // for the last label, which is centred on the edge
    if (y.title && *y.title)
        gait_draw_text(canvas, gait_cut_top(&rect, LINE), GAIT_SMALL, "%s", y.title);
    if (y.title) {
        gait_cut_top(&rect, 7);
        gait_cut_left(&rect, GAIT_TICK_WIDTH);
    }
    if (x.title) {
        gait_draw_text(canvas, gait_cut_bottom(&rect, *x.title ? LINE - 2 : 0),
                       gait_aligned(GAIT_SMALL, GAIT_ALIGN_CENTRE), "%s", x.title);
        gait_cut_bottom(&rect, LINE + 2);
    }
    const gait_chart chart = {rect, x, y};
    if (x.title)
        draw_ticks(canvas, &chart, false);
    if (y.title)
        draw_ticks(canvas, &chart, true);
    return chart;
}

double gait_key_width(gait_canvas *canvas, const char *name)
{
    return gait_text_width(canvas, GAIT_SMALL, name) + 19;
}

void gait_draw_key(gait_canvas *canvas, gait_rect *row, gait_colour colour, const char *name)
{
    const gait_type type = gait_aligned(GAIT_SMALL, GAIT_ALIGN_RIGHT);
    if (row->width < fmin(gait_key_width(canvas, name), 50))
        return;
    const gait_rect words =
        gait_cut_right(row, fmin(gait_text_width(canvas, type, name), row->width - 14));
    gait_draw_text(canvas, words, type, "%s", name);
    gait_draw_disc(canvas, gait_rect_centre(gait_cut_right(row, 14)), 3.5, colour);
    gait_cut_right(row, 5);
}
