#include "viewer/race/board.h"

#include "base/memory.h"
#include "viewer/draw/theme.h"
#include "viewer/race/regulator.h"

#include <stdlib.h>

enum {
    ARC_POINTS = 49
};

static const double LARGEST_TILE = 120, LARGEST_PLACE = 220; // points, in a maze and in a graph
static const double ROOMY_TILE = 44;                         // points that a tile needs for words
static const double NODE = 0.19;                             // radius, as a share of its place

typedef struct {
    gait_canvas *canvas;
    const gait_problem *problem;
    const gait_player *player;
    gait_point corner;
    double size;      // points, of a cell
    double low, high; // of the values
    double *chances;  // one per choice
} board;

static gait_point centre_of(const board *b, int cell)
{
    const int row = cell / b->problem->columns, column = cell % b->problem->columns;
    return (gait_point){b->corner.x + b->size * (column + 0.5),
                        b->corner.y + b->size * (row + 0.5)};
}

static double value_of(const board *b, int state)
{
    const float observation = (float)b->problem->states[state].observation;
    return b->player->type->value ? b->player->type->value(b->player->learner, &observation) : 0;
}

static void read_chances(const board *b, int state)
{
    b->player->type->policy(b->player->learner, b->problem->states[state].observation, b->chances);
}

static gait_colour colour_of(const board *b, gait_cell cell)
{
    if (cell.kind == GAIT_CELL_WALL)
        return GAIT_RGB(0x46566A);
    if (cell.kind != GAIT_CELL_STATE)
        return cell.kind == GAIT_CELL_GOAL ? GAIT_FORCE : GAIT_ALARM;
    // The root lets the faint values far from a goal be seen as they arrive.
    const double span = b->high - b->low;
    return gait_heat_colour(span > 0 ? sqrt((value_of(b, cell.state) - b->low) / span) : 0);
}

static void draw_ending(const board *b, gait_rect rect, gait_cell_kind kind)
{
    const gait_type type = {rect.width / 2.6, GAIT_PAPER, GAIT_ALIGN_CENTRE, true};
    if (kind != GAIT_CELL_WALL)
        gait_draw_text(b->canvas, rect, type, kind == GAIT_CELL_GOAL ? "★" : "✕");
}

static void draw_value(const board *b, gait_rect rect, int state)
{
    const double value = value_of(b, state);
    if (b->player->type->value)
        gait_draw_text(b->canvas, rect, gait_aligned(GAIT_BODY, GAIT_ALIGN_CENTRE),
                       fabs(value) < 10 ? "%.2f" : "%.0f", value);
}

// Arrows grow with the chance of their direction.
static void draw_directions(const board *b, gait_point centre, int state)
{
    read_chances(b, state);
    for (int i = 0; i < b->problem->mdp.choices; i++) {
        const gait_problem_choice *way = &b->problem->choices[i];
        const double reach = b->size * (0.11 + 0.09 * b->chances[i]), back = reach * b->chances[i];
        if (b->chances[i] > 0.05)
            gait_draw_arrow(
                b->canvas, (gait_point){centre.x - back * way->right, centre.y - back * way->down},
                (gait_point){centre.x + reach * way->right, centre.y + reach * way->down},
                fmax(b->size / 30, 1), gait_faded(GAIT_INK, 0.8 * b->chances[i]));
    }
}

static void draw_tile(const board *b, int index, int agent)
{
    const gait_cell cell = b->problem->cells[index];
    const gait_point centre = centre_of(b, index);
    gait_rect tile = gait_rect_around(centre, 0.95 * b->size, 0.95 * b->size);
    gait_draw_box(b->canvas, tile, b->size > 14 ? b->size / 14 : 0, colour_of(b, cell));
    if (cell.kind != GAIT_CELL_STATE) {
        draw_ending(b, tile, cell.kind);
        return;
    }
    if (b->size >= ROOMY_TILE) {
        tile = gait_rect_inset(tile, 3, 2);
        if (b->problem->states[cell.state].is_start)
            gait_draw_text(b->canvas, gait_cut_top(&tile, 14), GAIT_SMALL, "start");
        draw_value(b, gait_cut_bottom(&tile, 14), cell.state);
    }
    if (b->size > 12)
        draw_directions(b, centre, cell.state);
    if (cell.state == agent) {
        gait_draw_disc(b->canvas, centre, 0.17 * b->size + 2, GAIT_PAPER);
        gait_draw_disc(b->canvas, centre, 0.17 * b->size, gait_series_colour(1));
    }
}

static void draw_node(const board *b, int index, int agent)
{
    const gait_cell cell = b->problem->cells[index];
    const gait_point centre = centre_of(b, index);
    const double radius = NODE * b->size;
    if (cell.kind == GAIT_CELL_WALL)
        return;
    const bool here = cell.kind == GAIT_CELL_STATE && cell.state == agent;
    gait_draw_disc(b->canvas, centre, radius + (here ? 4 : 1),
                   here ? gait_series_colour(1) : GAIT_QUIET);
    gait_draw_disc(b->canvas, centre, radius, colour_of(b, cell));
    gait_rect words = gait_rect_around(centre, 2 * radius, 30);
    if (cell.kind != GAIT_CELL_STATE) {
        draw_ending(b, words, cell.kind);
        return;
    }
    if (b->player->type->value && radius > 18)
        draw_value(b, gait_cut_bottom(&words, 15), cell.state);
    gait_draw_text(b->canvas, words, gait_aligned(GAIT_HEADING, GAIT_ALIGN_CENTRE), "%s",
                   b->problem->states[cell.state].name);
}

static int cell_of(const gait_problem *problem, int state, bool at_goal)
{
    const gait_cell_kind ending = at_goal ? GAIT_CELL_GOAL : GAIT_CELL_PIT;
    for (int i = 0; i < problem->rows * problem->columns; i++) {
        const gait_cell cell = problem->cells[i];
        if (state == GAIT_MDP_END ? cell.kind == ending
                                  : cell.kind == GAIT_CELL_STATE && cell.state == state)
            return i;
    }
    return 0;
}

// A curve between two nodes that bows to its left, the more so for a later choice or a longer way.
// A long slant passes between the nodes if it stays straight. From a node to itself it is a loop.
static gait_point along_arc(const board *b, gait_point from, gait_point to, int choice, double t)
{
    const double length = hypot(to.x - from.x, to.y - from.y);
    if (length == 0) {
        const double loop = (0.15 + 0.05 * choice) * b->size, angle = 2 * GAIT_PI * t;
        return (gait_point){from.x - 0.65 * loop * sin(angle),
                            from.y - 1.1 * loop * (1 - cos(angle))};
    }
    const bool is_long = length > 1.5 * b->size;
    const double bow = (0.14 + 0.28 * choice) * b->size / length + (is_long ? 0.24 : 0);
    const double aside = is_long && from.y != to.y ? 0 : 2 * t * (1 - t) * bow;
    return (gait_point){from.x + t * (to.x - from.x) + aside * (to.y - from.y),
                        from.y + t * (to.y - from.y) - aside * (to.x - from.x)};
}

// A branch is as bold as the chance that the policy makes its choice.
static void draw_branch(const board *b, const gait_branch *branch)
{
    const gait_point from = centre_of(b, cell_of(b->problem, branch->state, false));
    const gait_point to = centre_of(b, cell_of(b->problem, branch->next, branch->at_goal));
    gait_point points[ARC_POINTS];
    int count = 0;
    for (int i = 0; i < ARC_POINTS; i++) {
        const gait_point p = along_arc(b, from, to, branch->choice, i / (ARC_POINTS - 1.0));
        points[count] = p;
        count += fmin(hypot(p.x - from.x, p.y - from.y), hypot(p.x - to.x, p.y - to.y)) >
                 NODE * b->size + 3;
    }
    int neck = count - 1;
    while (neck > 0 &&
           hypot(points[neck].x - points[count - 1].x, points[neck].y - points[count - 1].y) < 13)
        neck--;
    if (neck <= 0)
        return;
    read_chances(b, branch->state);
    const double chance = b->chances[branch->choice];
    const double width = 1 + 1.6 * chance * branch->probability;
    const gait_colour colour = gait_blend(GAIT_RGB(0xAFBBC9), GAIT_INK, chance);
    gait_draw_path(b->canvas, points, neck + 1, width, colour);
    gait_draw_arrow(b->canvas, points[neck], points[count - 1], width, colour);
    if (b->problem->mdp.choices == 1)
        return;
    const gait_rect label = gait_rect_around(points[neck / 2], 22, 16);
    gait_draw_box(b->canvas, gait_rect_inset(label, 2, 0), 8, GAIT_HAZE);
    gait_draw_text(b->canvas, label,
                   gait_coloured(gait_aligned(GAIT_BODY, GAIT_ALIGN_CENTRE),
                                 gait_blend(GAIT_QUIET, GAIT_INK, chance)),
                   "%s", b->problem->choices[branch->choice].name);
}

// A maze is drawn as tiles, and any other problem as a graph of its states.
static void draw_states(gait_canvas *canvas, gait_rect rect, const gait_racer *racer)
{
    const gait_problem *problem = racer->feed->setup->problem;
    const double rows = problem->rows + (problem->maze ? 0 : 0.7); // arcs pass above and below
    board b = {canvas, problem, racer->feed->replay->player,
               .size = fmin(problem->maze ? LARGEST_TILE : LARGEST_PLACE,
                            fmin(rect.width / problem->columns, rect.height / rows)),
               .chances = GAIT_NEW(double, problem->mdp.choices)};
    rect =
        gait_rect_around(gait_rect_centre(rect), b.size * problem->columns, b.size * problem->rows);
    b.corner = (gait_point){rect.x, rect.y};
    for (int state = 0; state < problem->mdp.states; state++) {
        b.low = fmin(b.low, value_of(&b, state));
        b.high = fmax(b.high, value_of(&b, state));
    }
    for (int i = 0; !problem->maze && i < problem->mdp.branch_count; i++)
        draw_branch(&b, &problem->mdp.branches[i]);
    for (int i = 0; i < problem->rows * problem->columns; i++)
        (problem->maze ? draw_tile : draw_node)(&b, i, racer->now.state);
    free(b.chances);
}

void gait_draw_board(gait_canvas *canvas, gait_rect rect, const gait_racer *racer)
{
    if (racer->feed->setup->problem->rows)
        draw_states(canvas, rect, racer);
    else
        gait_draw_regulator(canvas, rect, racer);
}
