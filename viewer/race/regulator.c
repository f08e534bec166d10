#include "viewer/race/regulator.h"

#include "viewer/draw/chart.h"

enum {
    CURVE_POINTS = 161
};

static const double REACH = 4; // of the state, either way

static void draw_function(gait_canvas *canvas, gait_rect rect, const char *title,
                          const double values[CURVE_POINTS], gait_colour colour)
{
    double low = 0, high = 0;
    for (int i = 0; i < CURVE_POINTS; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    const gait_chart chart = gait_chart_draw(canvas, rect, (gait_axis){-REACH, REACH, "state"},
                                             gait_axis_over(low, high, title));
    gait_point points[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++) {
        points[i] = gait_chart_point(&chart, 0, values[i]);
        points[i].x = chart.area.x + chart.area.width * i / (CURVE_POINTS - 1);
    }
    gait_draw_path(canvas, points, CURVE_POINTS, 2, colour);
}

void gait_draw_regulator(gait_canvas *canvas, gait_rect rect, const gait_racer *racer)
{
    const gait_player *player = racer->feed->replay->player;
    double actions[CURVE_POINTS], values[CURVE_POINTS];
    gait_rng rng = player->rng;
    for (int i = 0; i < CURVE_POINTS; i++) {
        const float state = (float)(REACH * (2.0 * i / (CURVE_POINTS - 1) - 1));
        float action = 0;
        player->type->act(player->learner, &state, GAIT_PERFORM, &rng, &action);
        actions[i] = action;
        values[i] = player->type->value ? player->type->value(player->learner, &state) : 0;
    }
    gait_draw_box(canvas, rect, 10, GAIT_PAPER);
    rect = gait_rect_inset(rect, 12, 10);
    if (player->type->value)
        draw_function(canvas, gait_cut_bottom(&rect, rect.height / 2), "value", values,
                      racer->colour);
    draw_function(canvas, rect, "action", actions, racer->colour);
}
