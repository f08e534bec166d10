// The footfall diagram: a row for each part that meets the ground, with a bar while it does.
#include "viewer/panels/panels.h"

enum {
    MOST_ROWS = 24
};

static const double LEAST_ROW = 5, NAMED_ROW = 10.5, WIDEST_NAME = 84; // points

static bool is_tip(const gait_robot *robot, int link)
{
    for (int i = link + 1; i < robot->link_count; i++)
        if (robot->links[i].parent == link)
            return false;
    return true;
}

static bool has_touched(const gait_tape *tape, int link)
{
    for (int age = 0; age < tape->count; age++)
        if (gait_tape_sample(tape, age, link)->down)
            return true;
    return false;
}

static int choose_rows(const gait_tape *tape, int room, int links[MOST_ROWS])
{
    int count = 0;
    for (int link = 0; link < tape->robot->link_count && count < room; link++)
        if (!tape->robot->links[link].prop &&
            (is_tip(tape->robot, link) || has_touched(tape, link)))
            links[count++] = link;
    return count;
}

static void draw_bars(gait_canvas *canvas, const gait_chart *chart, const gait_tape *tape, int link,
                      gait_rect row, bool slips, gait_colour colour)
{
    int lifted = 0; // the age at which the present bar ends
    for (int age = 0; age <= tape->count; age++) {
        const gait_link_sample *sample =
            age < tape->count ? gait_tape_sample(tape, age, link) : NULL;
        if (sample && (slips ? sample->slipping : sample->down))
            continue;
        const double left = gait_chart_point(chart, gait_tape_time(tape, age), 0).x;
        const double right = gait_chart_point(chart, gait_tape_time(tape, lifted), 0).x;
        if (age > lifted)
            gait_draw_box(canvas, (gait_rect){left, row.y, right - left, row.height}, 0, colour);
        lifted = age + 1;
    }
}

void gait_draw_feet_panel(gait_ui *ui, gait_session *session, gait_rect heading, gait_rect body)
{
    const gait_lane *lane = gait_session_lane(session);
    const gait_tape *tape = &lane->tape;
    const gait_type type = gait_aligned(GAIT_SMALL, GAIT_ALIGN_RIGHT);
    const gait_colour grip = gait_blend(GAIT_INK, GAIT_PAPER, 0.25);
    gait_draw_key(ui->canvas, &heading, GAIT_ALARM, "slips");
    gait_draw_key(ui->canvas, &heading, grip, "grips");

    int links[MOST_ROWS];
    const int rows = choose_rows(tape, (int)fmin(body.height / LEAST_ROW, MOST_ROWS), links);
    double widest = 30;
    for (int i = 0; i < rows; i++)
        widest = fmax(widest, gait_text_width(ui->canvas, type, tape->robot->links[links[i]].name));
    const gait_rect names = gait_cut_left(&body, fmin(widest, WIDEST_NAME));
    gait_cut_left(&body, 6);
    const gait_chart chart = gait_chart_draw(
        ui->canvas, body, (gait_axis){-tape->span, 0, "time (s)"}, (gait_axis){0, 1, NULL});
    gait_rect left = chart.area;
    for (int i = 0; i < rows; i++) {
        const gait_rect row = gait_cut_top(&left, chart.area.height / rows);
        const gait_rect bar =
            gait_rect_around(gait_rect_centre(row), 0, fmin(0.7 * row.height, 16));
        if (i % (int)ceil(NAMED_ROW / row.height) == 0)
            gait_draw_text(ui->canvas, (gait_rect){names.x, row.y, names.width, row.height}, type,
                           "%s", tape->robot->links[links[i]].name);
        draw_bars(ui->canvas, &chart, tape, links[i], bar, false, grip);
        draw_bars(ui->canvas, &chart, tape, links[i], bar, true, GAIT_ALARM);
    }
}
