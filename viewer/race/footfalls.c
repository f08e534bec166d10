#include "viewer/race/footfalls.h"

#include "viewer/draw/chart.h"

enum {
    MOST_ROWS = 24
};

static const double LEAST_ROW = 5, NAMED_ROW = 10.5, WIDEST_NAME = 84; // points

static bool has_touched(const gait_tape *tape, int foot)
{
    for (int age = 0; age < tape->count; age++)
        if (gait_tape_footing(tape, age, foot) != GAIT_FOOT_UP)
            return true;
    return false;
}

// The feet that it stands on, and as room allows whatever else has touched the ground, all in the
// order of its anatomy.
static int choose_rows(const gait_tape *tape, int room, int feet[MOST_ROWS])
{
    const gait_robot *robot = tape->robot;
    int spare = room, count = 0;
    for (int i = 0; i < robot->foot_count; i++)
        spare -= robot->feet[i].expected;
    for (int i = 0; i < robot->foot_count && count < room; i++) {
        const bool extra = !robot->feet[i].expected && spare > 0 && has_touched(tape, i);
        spare -= extra;
        if (robot->feet[i].expected || extra)
            feet[count++] = i;
    }
    return count;
}

static gait_colour colour_of(gait_footing footing)
{
    return footing == GAIT_FOOT_SLIPS ? gait_blend(GAIT_ALARM, GAIT_PAPER, 0.25)
                                      : gait_blend(GAIT_INK, GAIT_PAPER, 0.15);
}

static void draw_bars(gait_canvas *canvas, const gait_chart *chart, const gait_tape *tape, int foot,
                      gait_rect row)
{
    for (int newest = 0, age = 1; age <= tape->count; age++) {
        const gait_footing footing = gait_tape_footing(tape, newest, foot);
        if (age < tape->count && gait_tape_footing(tape, age, foot) == footing)
            continue;
        row.x = gait_chart_point(chart, chart->x.high + gait_tape_time(tape, age), 0).x;
        row.width =
            gait_chart_point(chart, chart->x.high + gait_tape_time(tape, newest), 0).x - row.x;
        if (footing != GAIT_FOOT_UP && row.width > 0)
            gait_draw_box(canvas, row, 0, colour_of(footing));
        newest = age;
    }
}

void gait_draw_footfalls(gait_canvas *canvas, gait_rect heading, gait_rect body,
                         const gait_tape *tape, double seconds, double now)
{
    const gait_type type = gait_aligned(GAIT_SMALL, GAIT_ALIGN_RIGHT);
    gait_draw_key(canvas, &heading, colour_of(GAIT_FOOT_SLIPS), "slips");
    gait_draw_key(canvas, &heading, colour_of(GAIT_FOOT_GRIPS), "grips");

    int feet[MOST_ROWS];
    const int rows = choose_rows(tape, (int)fmin(body.height / LEAST_ROW, MOST_ROWS), feet);
    double widest = 30;
    for (int i = 0; i < rows; i++)
        widest = fmax(widest, gait_text_width(canvas, type, tape->robot->feet[feet[i]].name));
    const gait_rect names = gait_cut_left(&body, fmin(widest, WIDEST_NAME));
    gait_cut_left(&body, 6);
    const gait_chart chart = gait_chart_draw(
        canvas, body, (gait_axis){now - seconds, now, "time (s)"}, (gait_axis){0, 1, NULL});
    gait_rect left = chart.area;
    for (int i = 0; i < rows; i++) {
        const gait_rect row = gait_cut_top(&left, chart.area.height / rows);
        const gait_rect bar =
            gait_rect_around(gait_rect_centre(row), 0, fmin(0.7 * row.height, 16));
        if (i % (int)ceil(NAMED_ROW / row.height) == 0)
            gait_draw_text(canvas, (gait_rect){names.x, row.y, names.width, row.height}, type, "%s",
                           tape->robot->feet[feet[i]].name);
        draw_bars(canvas, &chart, tape, feet[i], bar);
    }
}
