// One joint's target, motor and link angles, and below them the play between the last two.
#include "viewer/panels/panels.h"

#include <stdio.h>

typedef enum {
    TARGET,
    MOTOR,
    LINK,
    PLAY,
} series;

gait_joint_unit gait_unit_of_joint(const gait_joint *joint)
{
    return joint->type == GAIT_JOINT_SLIDE ? (gait_joint_unit){1000, "mm"}
                                           : (gait_joint_unit){1 / GAIT_DEGREE, "°"};
}

static double reading(const gait_tape *tape, int link, series which, int age)
{
    const gait_link_sample *sample = gait_tape_sample(tape, age, link);
    const double values[] = {sample->target, sample->rotor, sample->angle,
                             sample->angle - sample->rotor};
    return values[which] * gait_unit_of_joint(&tape->robot->links[link].joint).factor;
}

static void draw_series(gait_canvas *canvas, const gait_chart *chart, const gait_tape *tape,
                        int link, series which, double width, gait_colour colour)
{
    gait_point points[GAIT_TAPE_SAMPLES];
    int count = 0;
    for (int age = 0; age < tape->count && !isnan(reading(tape, link, which, age)); age++)
        points[count++] =
            gait_chart_point(chart, gait_tape_time(tape, age), reading(tape, link, which, age));
    gait_draw_path(canvas, points, count, width, colour);
}

// The joint's working range, widened if it has been outside that.
static gait_axis angle_axis(const gait_tape *tape, const gait_actuator *actuator, double factor)
{
    gait_axis axis = {factor * actuator->action_low, factor * actuator->action_high, ""};
    const double margin = 0.08 * (axis.high - axis.low);
    axis.low -= margin;
    axis.high += margin;
    for (int age = 0; age < tape->count; age++) {
        axis.low = fmin(axis.low, reading(tape, actuator->link, LINK, age));
        axis.high = fmax(axis.high, reading(tape, actuator->link, LINK, age));
    }
    return axis;
}

static void draw_play(gait_canvas *canvas, gait_rect rect, const gait_racer *racer, int link)
{
    const gait_joint_unit unit = gait_unit_of_joint(&racer->actor.robot->links[link].joint);
    const double gap = racer->now.settings[GAIT_SET_BACKLASH] * unit.factor;
    const double reach = fmax(0.7 * gap, 0.1);
    const gait_rect name = gait_cut_left(&rect, GAIT_TICK_WIDTH);
    const gait_chart chart =
        gait_chart_draw(canvas, rect, (gait_axis){-racer->tape.span, 0, "time (s)"},
                        (gait_axis){-reach, reach, NULL});
    const gait_point top = gait_chart_point(&chart, chart.x.low, gap / 2);
    const gait_point bottom = gait_chart_point(&chart, 0, -gap / 2);
    gait_draw_box(canvas, (gait_rect){top.x, top.y, chart.area.width, bottom.y - top.y}, 0,
                  gait_faded(GAIT_FORCE, 0.12));
    draw_series(canvas, &chart, &racer->tape, link, PLAY, 1.3, GAIT_FORCE);
    gait_draw_text(canvas, (gait_rect){name.x, chart.area.y, name.width - 5, chart.area.height},
                   gait_coloured(gait_aligned(GAIT_SMALL, GAIT_ALIGN_RIGHT), GAIT_FORCE), "play");
}

void gait_draw_joint_panel(gait_ui *ui, gait_session *session, gait_rect heading, gait_rect body)
{
    static const char *const names[] = {"target", "motor", "link"};
    const gait_colour colours[] = {GAIT_RGB(0xA3AFBC), GAIT_RGB(0xF7B267), GAIT_RGB(0x0B4F9E)};
    const gait_racer *racer = gait_session_racer(session);
    const gait_actuator *actuator = gait_session_actuator(session);
    const gait_joint *joint = &racer->actor.robot->links[actuator->link].joint;
    const gait_joint_unit unit = gait_unit_of_joint(joint);
    for (int i = LINK; i >= TARGET; i--)
        gait_draw_key(ui->canvas, &heading, colours[i], names[i]);

    char title[GAIT_NAME_SIZE + 8];
    snprintf(title, sizeof title, "%s (%s)", joint->name, unit.name);
    gait_axis y = angle_axis(&racer->tape, actuator, unit.factor);
    y.title = title;
    draw_play(ui->canvas, gait_cut_bottom(&body, 54), racer, actuator->link);
    gait_cut_bottom(&body, 5);
    const gait_chart chart =
        gait_chart_draw(ui->canvas, body, (gait_axis){-racer->tape.span, 0, NULL}, y);
    for (int i = TARGET; i <= LINK; i++)
        draw_series(ui->canvas, &chart, &racer->tape, actuator->link, (series)i,
                    i == MOTOR ? 3.2 : 1.3, colours[i]);
}
