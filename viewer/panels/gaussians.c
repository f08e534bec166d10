#include "viewer/panels/why.h"

enum {
    BELL_POINTS = 17
};

static const double REACH = 1.7; // of an action, either way, at least; the robot clips it at 1
static const double KEY_HEIGHT = 16, NAME_HEIGHT = 12, AXIS_HEIGHT = 7, GAP = 10; // points
static const double SHORTEST_ARROW = 7, LONGEST_ARROW = 24;                       // likewise

// The axis widens for a mean that has wandered far past what the robot can do.
static double reach_of(const gait_gaussian *joint)
{
    const double needed = fabs((double)joint->mean) + joint->deviation;
    return needed < REACH ? REACH : ceil(needed + joint->deviation);
}

static double x_of(gait_rect rect, const gait_gaussian *joint, double action)
{
    return rect.x + rect.width * gait_clamp(0.5 + action / (2 * reach_of(joint)), 0, 1);
}

static double height_of(const gait_gaussian *joint, double action)
{
    const double z = (action - joint->mean) / joint->deviation;
    return exp(-z * z / 2);
}

static void draw_bell(gait_canvas *canvas, gait_rect rect, const gait_gaussian *joint,
                      gait_colour colour)
{
    gait_point points[BELL_POINTS];
    int count = 0;
    const double low = fmax(joint->mean - 3 * joint->deviation, -reach_of(joint));
    const double high = fmin(joint->mean + 3 * joint->deviation, reach_of(joint));
    for (; low < high && count < BELL_POINTS; count++) {
        const double action = low + (high - low) * count / (BELL_POINTS - 1);
        points[count] = (gait_point){x_of(rect, joint, action),
                                     rect.y + rect.height * (1 - height_of(joint, action))};
    }
    gait_draw_path(canvas, points, count, 1.5, colour);
}

// `move` is the mean's, as a share of the largest among the joints.
static void draw_joint(gait_canvas *canvas, gait_rect rect, const gait_gaussian *joint, double move,
                       gait_colour colour)
{
    gait_cut_top(&rect, 2); // clear of the name
    gait_cut_bottom(&rect, AXIS_HEIGHT);
    const double base = rect.y + rect.height, left = x_of(rect, joint, -1);
    gait_draw_box(canvas, (gait_rect){left, rect.y, x_of(rect, joint, 1) - left, rect.height}, 0,
                  gait_blend(GAIT_WELL, GAIT_PAPER, 0.3));
    gait_draw_box(canvas, (gait_rect){rect.x, base, rect.width, 1}, 0, GAIT_RULE);
    const gait_point mean = {x_of(rect, joint, joint->mean), rect.y + 0.6 * rect.height};
    gait_draw_box(canvas, (gait_rect){mean.x - 0.5, rect.y, 1, rect.height}, 0, colour);
    draw_bell(canvas, rect, joint, colour);
    if (move != 0) {
        const double length = SHORTEST_ARROW + fabs(move) * fmin(LONGEST_ARROW, rect.width / 5);
        const double tip =
            gait_clamp(mean.x + copysign(length, move), rect.x - 4, rect.x + rect.width + 4);
        gait_draw_arrow(canvas, mean, (gait_point){tip, mean.y}, 2, GAIT_INK);
    }
    gait_draw_disc(canvas, (gait_point){x_of(rect, joint, joint->action), base}, 4, GAIT_DRAWN);
}

void gait_draw_gaussians(gait_canvas *canvas, gait_rect rect, const gait_racer *racer,
                         const gait_explanation *why)
{
    gait_rect keys = gait_cut_bottom(&rect, KEY_HEIGHT);
    gait_draw_key(canvas, &keys, GAIT_INK, "mean moves");
    gait_draw_key(canvas, &keys, GAIT_DRAWN, "action drawn");
    gait_draw_key(canvas, &keys, racer->colour, "policy");

    const int count = why->joint_count;
    const int columns = count <= 3 ? 1 : count <= 8 ? 2 : count <= 18 ? 3 : 4;
    const int rows = (count + columns - 1) / columns;
    const double width = (rect.width + GAP) / columns, height = rect.height / rows;
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fabs((double)why->joints[i].mean_after - why->joints[i].mean));
    for (int i = 0; i < count; i++) {
        const gait_gaussian *joint = &why->joints[i];
        const int row = i / columns, column = i % columns;
        gait_rect cell = {rect.x + width * column, rect.y + height * row, width - GAP, height};
        if (height > 2.5 * NAME_HEIGHT) {
            const gait_rect words = gait_cut_top(&cell, NAME_HEIGHT + (columns == 1 ? 4 : 0));
            const gait_wiring *wiring = racer->feed->setup->wiring;
            gait_draw_fitted(canvas, words, GAIT_SMALL,
                             wiring ? wiring->outputs[i].name : "action");
            if (columns == 1)
                gait_draw_text(canvas, words, gait_aligned(GAIT_SMALL, GAIT_ALIGN_RIGHT),
                               "μ %.2f   σ %.2f   a %.2f", joint->mean, joint->deviation,
                               joint->action);
        }
        draw_joint(canvas, cell, joint,
                   largest > 0 ? (joint->mean_after - joint->mean) / largest : 0, racer->colour);
    }
}
