// For a robot with two joints: the plane of their angles, with the gait's loop in it, over what
// the learner believes about each pose.
#include "viewer/panels/panels.h"

#include <stdio.h>

enum {
    VALUE_CELLS = 22, // along each side
    ARROWS = 7,
};

static const double REACH = 1.08;      // the part of the plane that is shown, in units of an action
static const double ARROW_SHARE = 0.1; // of the way to its target that an arrow goes
static const double HEAVY_BASIS = 0.4; // of the largest size: from here on its action is shown

typedef struct {
    gait_canvas *canvas;
    const gait_player *player;
    gait_rect area;
} plane;

static gait_point place(const plane *p, double first, double second)
{
    return (gait_point){p->area.x + p->area.width * gait_clamp(0.5 + first / (2 * REACH), 0, 1),
                        p->area.y + p->area.height * gait_clamp(0.5 - second / (2 * REACH), 0, 1)};
}

// The middle of one of `count` equal steps across the plane.
static float middle(double index, int count)
{
    return (float)(REACH * ((2 * index + 1) / count - 1));
}

static void draw_values(const plane *p)
{
    double values[VALUE_CELLS][VALUE_CELLS], low = INFINITY, high = -INFINITY;
    for (int i = 0; i < VALUE_CELLS; i++) {
        for (int k = 0; k < VALUE_CELLS; k++) {
            const float pose[] = {middle(i, VALUE_CELLS), middle(k, VALUE_CELLS)};
            values[i][k] = p->player->type->value(p->player->learner, pose);
            low = fmin(low, values[i][k]);
            high = fmax(high, values[i][k]);
        }
    }
    const double width = p->area.width / VALUE_CELLS, height = p->area.height / VALUE_CELLS;
    for (int i = 0; i < VALUE_CELLS; i++)
        for (int k = 0; k < VALUE_CELLS; k++)
            gait_draw_box(p->canvas,
                          (gait_rect){p->area.x + i * width,
                                      p->area.y + (VALUE_CELLS - 1 - k) * height, width, height},
                          0,
                          gait_heat_colour(high > low ? (values[i][k] - low) / (high - low) : 0));
}

static void draw_arrow(const plane *p, const float *pose, const float *target, double opacity)
{
    const gait_point from = place(p, pose[0], pose[1]);
    const gait_point goal = place(p, gait_clamp(target[0], -1, 1), gait_clamp(target[1], -1, 1));
    const double length = hypot(goal.x - from.x, goal.y - from.y);
    const double share = ARROW_SHARE * sqrt(p->area.width / fmax(length, 1));
    gait_draw_arrow(
        p->canvas, from,
        (gait_point){from.x + share * (goal.x - from.x), from.y + share * (goal.y - from.y)}, 1.2,
        gait_faded(GAIT_INK, opacity));
}

static void draw_actor(const plane *p)
{
    gait_rng rng = p->player->rng;
    for (int i = 0; i < ARROWS; i++) {
        for (int k = 0; k < ARROWS; k++) {
            const float pose[] = {middle(i, ARROWS), middle(k, ARROWS)};
            float target[2];
            p->player->type->act(p->player->learner, pose, GAIT_PERFORM, &rng, target);
            draw_arrow(p, pose, target, 0.7);
        }
    }
}

static void draw_bases(const plane *p)
{
    const gait_player *player = p->player;
    gait_basis basis;
    double heaviest = 0;
    for (int i = 0; player->type->basis(player->learner, i, &basis); i++)
        heaviest = fmax(heaviest, basis.weight);
    for (int i = 0; player->type->basis(player->learner, i, &basis); i++) {
        const gait_point centre = place(p, basis.centre[0], basis.centre[1]);
        const double weight = 1 / (1 + log(heaviest / basis.weight) / 6); // they span many decades
        gait_draw_disc(p->canvas, centre, 2 + 6 * weight,
                       gait_faded(GAIT_FORCE, 0.25 + 0.25 * weight));
        if (weight > HEAVY_BASIS)
            draw_arrow(p, basis.centre, basis.action, 0.25 + 0.55 * weight);
    }
}

static void draw_loop(gait_canvas *canvas, const gait_chart *chart, const gait_tape *tape,
                      const gait_joint_unit units[2])
{
    const gait_actuator *actuators = tape->robot->actuators;
    gait_point points[GAIT_TAPE_SAMPLES];
    for (int age = 0; age < tape->count; age++)
        points[age] = gait_chart_point(
            chart, units[0].factor * gait_tape_sample(tape, age, actuators[0].link)->angle,
            units[1].factor * gait_tape_sample(tape, age, actuators[1].link)->angle);
    gait_draw_path(canvas, points, tape->count, 2, gait_faded(gait_series_colour(1), 0.9));
    if (tape->count > 0) {
        gait_draw_disc(canvas, points[0], 6, GAIT_PAPER);
        gait_draw_disc(canvas, points[0], 4.5, gait_series_colour(1));
    }
}

void gait_draw_plane_panel(gait_ui *ui, gait_session *session, gait_rect heading, gait_rect body)
{
    const gait_racer *racer = gait_session_racer(session);
    const gait_player *player = racer->feed->replay->player;
    // Beliefs can be laid on the plane only if the two angles are all that the learner sees.
    const bool readable = player && !player->env->spec.states &&
                          player->env->spec.observes_actions && player->env->spec.observations == 2;
    gait_joint_unit units[2];
    gait_axis axes[2];
    char titles[2][GAIT_NAME_SIZE + 8];
    for (int i = 0; i < 2; i++) {
        const gait_actuator *actuator = &racer->actor.robot->actuators[i];
        const gait_joint *joint = &racer->actor.robot->links[actuator->link].joint;
        controller_range range = {
            .centre = (float)(actuator->action_low + actuator->action_high) / 2,
            .span = (float)(actuator->action_high - actuator->action_low) / 2};
        range = readable ? racer->feed->setup->wiring->ranges[i] : range;
        units[i] = gait_unit_of_joint(joint);
        snprintf(titles[i], sizeof titles[i], "%s (%s)", joint->name, units[i].name);
        axes[i] = (gait_axis){units[i].factor * (range.centre - REACH * range.span),
                              units[i].factor * (range.centre + REACH * range.span), titles[i]};
    }
    gait_draw_key(ui->canvas, &heading, gait_series_colour(1), "gait");
    gait_rect keys = readable ? gait_cut_bottom(&body, 17) : (gait_rect){0};
    const gait_chart chart = gait_chart_draw(ui->canvas, body, axes[0], axes[1]);
    const plane beliefs = {ui->canvas, player, chart.area};
    if (readable && player->type->basis) {
        draw_bases(&beliefs);
        gait_draw_key(ui->canvas, &keys, GAIT_FORCE, "rules, by log weight");
    } else if (readable) {
        if (player->type->value)
            draw_values(&beliefs);
        draw_actor(&beliefs);
        gait_draw_key(ui->canvas, &keys, GAIT_INK, "actor");
        gait_draw_key(ui->canvas, &keys, gait_heat_colour(1), "high value");
    }
    draw_loop(ui->canvas, &chart, &racer->tape, units);
}
