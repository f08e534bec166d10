#include "viewer/race/board.h"

#include "base/memory.h"
#include "viewer/draw/chart.h"

#include <stdlib.h>

enum {
    CURVE_POINTS = 49
};

static const double LARGEST_CELL = 120; // points
static const double ROOMY_CELL = 44;    // points that a cell needs to hold words
static const double REGULATOR_REACH = 4;

typedef struct {
    gait_canvas *canvas;
    const gait_problem *problem;
    const gait_player *player;
    double low, high; // of the values
    double *chances;  // one per choice
} board;

static double value_of(const board *b, int state)
{
    const float observation = (float)b->problem->states[state].observation;
    return b->player->type->value ? b->player->type->value(b->player->learner, &observation) : 0;
}

// Arrows grow with the chance of their direction. Other choices are shown by name.
static void draw_policy(const board *b, gait_rect cell, int state)
{
    const gait_problem *problem = b->problem;
    const gait_point centre = gait_rect_centre(cell);
    const double size = fmin(cell.width, cell.height);
    b->player->type->policy(b->player->learner, problem->states[state].observation, b->chances);
    int likeliest = 0;
    for (int i = 0; i < problem->mdp.choices; i++) {
        const gait_problem_choice *choice = &problem->choices[i];
        const double reach = size * (0.08 + 0.27 * b->chances[i]), back = reach * b->chances[i];
        likeliest = b->chances[i] > b->chances[likeliest] ? i : likeliest;
        if (b->chances[i] > 0.05)
            gait_draw_arrow(
                b->canvas,
                (gait_point){centre.x - back * choice->right, centre.y - back * choice->down},
                (gait_point){centre.x + reach * choice->right, centre.y + reach * choice->down},
                fmax(size / 26, 1), gait_faded(GAIT_INK, 0.1 + 0.75 * b->chances[i]));
    }
    const gait_problem_choice *choice = &problem->choices[likeliest];
    if (!choice->right && !choice->down && problem->mdp.choices > 1)
        gait_draw_text(b->canvas, cell, gait_aligned(GAIT_HEADING, GAIT_ALIGN_CENTRE), "%s %.0f%%",
                       choice->name, 100 * b->chances[likeliest]);
}

static void draw_state(const board *b, gait_rect cell, int state)
{
    const double value = value_of(b, state);
    // The root lets the faint values far from a goal be seen as they arrive.
    const double share = b->high > b->low ? sqrt((value - b->low) / (b->high - b->low)) : 0;
    gait_draw_box(b->canvas, cell, cell.width / 14, gait_heat_colour(share));
    if (cell.width >= ROOMY_CELL) {
        const gait_type type = gait_coloured(GAIT_SMALL, GAIT_INK);
        cell = gait_rect_inset(cell, 4, 2);
        const gait_rect top = gait_cut_top(&cell, 13), bottom = gait_cut_bottom(&cell, 13);
        if (!b->problem->maze || b->problem->states[state].is_start)
            gait_draw_text(b->canvas, top, type, "%s",
                           b->problem->maze ? "start" : b->problem->states[state].name);
        if (b->player->type->value)
            gait_draw_text(b->canvas, bottom, gait_aligned(type, GAIT_ALIGN_CENTRE),
                           fabs(value) < 10 ? "%.2f" : "%.0f", value);
        cell = gait_rect_inset(cell, 0, -6);
    }
    if (b->player->type->policy && cell.width > 10)
        draw_policy(b, cell, state);
}

static void draw_cell(const board *b, gait_rect rect, gait_cell cell)
{
    const bool goal = cell.kind == GAIT_CELL_GOAL;
    if (cell.kind == GAIT_CELL_STATE) {
        draw_state(b, rect, cell.state);
    } else if (cell.kind != GAIT_CELL_WALL) {
        const gait_type type = {rect.width / 2.6, GAIT_PAPER, GAIT_ALIGN_CENTRE, true};
        gait_draw_box(b->canvas, rect, rect.width / 14, goal ? GAIT_FORCE : GAIT_ALARM);
        gait_draw_text(b->canvas, rect, type, goal ? "★" : "✕");
    } else if (b->problem->maze) {
        gait_draw_box(b->canvas, rect, rect.width / 14, GAIT_RGB(0x46566A));
    }
}

static void draw_grid(gait_canvas *canvas, gait_rect rect, const gait_lane *lane)
{
    const gait_problem *problem = lane->feed->setup->problem;
    board b = {canvas, problem, lane->feed->replay->player,
               .chances = GAIT_NEW(double, problem->mdp.choices)};
    for (int state = 0; state < problem->mdp.states; state++) {
        b.low = fmin(b.low, value_of(&b, state));
        b.high = fmax(b.high, value_of(&b, state));
    }
    const double size =
        fmin(LARGEST_CELL, fmin(rect.width / problem->columns, rect.height / problem->rows));
    const gait_rect grid =
        gait_rect_around(gait_rect_centre(rect), size * problem->columns, size * problem->rows);
    gait_point agent = {NAN, NAN};
    for (int row = 0; row < problem->rows; row++) {
        for (int column = 0; column < problem->columns; column++) {
            const gait_cell cell = problem->cells[row * problem->columns + column];
            const gait_rect square = {grid.x + size * column, grid.y + size * row, size, size};
            draw_cell(&b, gait_rect_inset(square, size / 40, size / 40), cell);
            if (cell.kind == GAIT_CELL_STATE && cell.state == lane->now.state)
                agent = gait_rect_centre(square);
        }
    }
    if (!isnan(agent.x)) {
        gait_draw_disc(canvas, agent, 0.17 * size + 2, GAIT_PAPER);
        gait_draw_disc(canvas, agent, 0.17 * size, gait_series_colour(1));
    }
    free(b.chances);
}

static void draw_function(gait_canvas *canvas, gait_rect rect, const char *title,
                          const double values[CURVE_POINTS], gait_colour colour)
{
    double low = 0, high = 0;
    for (int i = 0; i < CURVE_POINTS; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    const gait_chart chart =
        gait_chart_draw(canvas, rect, (gait_axis){-REGULATOR_REACH, REGULATOR_REACH, "state"},
                        gait_axis_over(low, high, title));
    gait_point points[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++) {
        points[i] = gait_chart_point(&chart, 0, values[i]);
        points[i].x = chart.area.x + chart.area.width * i / (CURVE_POINTS - 1);
    }
    gait_draw_path(canvas, points, CURVE_POINTS, 2, colour);
}

// The regulator has one continuous state, so its policy and values are curves.
static void draw_regulator(gait_canvas *canvas, gait_rect rect, const gait_lane *lane)
{
    const gait_player *player = lane->feed->replay->player;
    double actions[CURVE_POINTS], values[CURVE_POINTS];
    gait_rng rng = player->rng;
    for (int i = 0; i < CURVE_POINTS; i++) {
        const float state = (float)(REGULATOR_REACH * (2.0 * i / (CURVE_POINTS - 1) - 1));
        float action = 0;
        player->type->act(player->learner, &state, GAIT_PERFORM, &rng, &action);
        actions[i] = action;
        values[i] = player->type->value ? player->type->value(player->learner, &state) : 0;
    }
    gait_draw_box(canvas, rect, 10, GAIT_PAPER);
    rect = gait_rect_inset(rect, 12, 10);
    if (player->type->value)
        draw_function(canvas, gait_cut_bottom(&rect, rect.height / 2), "value", values,
                      lane->colour);
    draw_function(canvas, rect, "action", actions, lane->colour);
}

void gait_draw_board(gait_canvas *canvas, gait_rect rect, const gait_lane *lane)
{
    if (lane->feed->setup->problem->rows)
        draw_grid(canvas, rect, lane);
    else
        draw_regulator(canvas, rect, lane);
}
