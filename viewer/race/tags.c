#include "viewer/race/tags.h"

#include "viewer/draw/theme.h"
#include "viewer/draw/words.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_BESIDE = 4 // racers whose tags stay beside them
};

static const double TAG_HEIGHT = 22, PRIORS_HEIGHT = 12, WIDEST_TAG = 220; // points

gait_priors gait_brief_priors(const gait_priors *priors)
{
    gait_priors brief = {""};
    for (const char *name = priors->text; *name; name += strspn(name, ", ")) {
        const size_t used = strlen(brief.text);
        snprintf(brief.text + used, sizeof brief.text - used, "%s%.*s",
                 used ? ", " : "priors: ", (int)strcspn(name, " ,"), name);
        name += strcspn(name, ",");
    }
    return brief;
}

typedef struct {
    const gait_racer *racer;
    gait_words speed;
    gait_priors priors;
    double name_width;
    gait_rect rect;
} tag;

static tag measure_tag(gait_canvas *canvas, const gait_racer *racer)
{
    tag made = {racer, .priors = gait_brief_priors(&racer->feed->priors)};
    if (racer->actor.robot)
        made.speed = gait_speed_words(gait_tape_speed(&racer->tape));
    made.name_width = fmin(gait_text_width(canvas, GAIT_HEADING, racer->label), WIDEST_TAG);
    const double speed =
        racer->actor.robot ? 7 + gait_text_width(canvas, GAIT_BODY, made.speed.text) : 0;
    made.rect.width =
        20 + fmax(made.name_width + speed, gait_text_width(canvas, GAIT_SMALL, made.priors.text));
    made.rect.height = TAG_HEIGHT + (*made.priors.text ? PRIORS_HEIGHT : 0);
    return made;
}

static void draw_tag(gait_canvas *canvas, const tag *drawn, bool selected)
{
    const gait_racer *racer = drawn->racer;
    const gait_type type = gait_coloured(GAIT_BODY, selected ? GAIT_PAPER : GAIT_INK);
    gait_draw_box(canvas, drawn->rect, TAG_HEIGHT / 2, selected ? racer->colour : GAIT_PAPER);
    gait_rect rest = gait_rect_inset(drawn->rect, 10, 0);
    gait_rect row = gait_cut_top(&rest, TAG_HEIGHT);
    gait_draw_text(canvas, gait_cut_left(&row, drawn->name_width),
                   gait_coloured(GAIT_HEADING, selected ? GAIT_PAPER : racer->colour), "%s",
                   racer->label);
    gait_draw_text(canvas, row, gait_aligned(type, GAIT_ALIGN_RIGHT), "%s", drawn->speed.text);
    rest.y -= 4;
    gait_draw_text(canvas, rest, selected ? gait_coloured(GAIT_SMALL, GAIT_PAPER) : GAIT_SMALL,
                   "%s", drawn->priors.text);
    gait_canvas_flush(canvas);
}

// Keeps a tag inside the frame, and above those of nearer racers that it would cover.
static void place_tag(tag *tags, int rank, gait_rect frame)
{
    gait_rect *rect = &tags[rank].rect;
    rect->x = fmax(fmin(rect->x, frame.x + frame.width - rect->width - 4), frame.x + 4);
    rect->y = fmin(rect->y, frame.y + frame.height - rect->height);
    for (int i = 0; i < rank; i++) {
        const gait_rect other = tags[i].rect;
        if (rect->x < other.x + other.width && other.x < rect->x + rect->width)
            rect->y = fmin(rect->y, other.y - rect->height - 3);
    }
}

// In a crowd they would hide the robots, so they stand in rows above, and colour tells them apart.
static void draw_legend(gait_canvas *canvas, const gait_race *race, gait_rect frame)
{
    tag tags[GAIT_MAX_ACTORS];
    gait_rect cell = {0};
    for (int i = 0; i < race->count; i++) {
        tags[i] = measure_tag(canvas, race->racers[i]);
        cell.width = fmax(cell.width, 10 * ceil(tags[i].rect.width / 10) + 4);
        cell.height = fmax(cell.height, tags[i].rect.height + 4);
    }
    const int columns = (int)gait_clamp(floor((frame.width - 4) / cell.width), 1, race->count);
    for (int i = 0; i < race->count; i++) {
        const int row = i / columns, column = i % columns;
        tags[i].rect = (gait_rect){
            frame.x + (frame.width + 4 - columns * cell.width) / 2 + column * cell.width,
            frame.y + 2 + row * cell.height, cell.width - 4, cell.height - 4};
        draw_tag(canvas, &tags[i], i == race->selected);
    }
}

// Each tag goes where it hides no other robot: the nearest one's below it, the furthest one's
// above, and the rest to the side away from the one in front.
void gait_draw_tags(gait_canvas *canvas, const gait_view *view, const gait_race *race,
                    gait_rect frame)
{
    if (race->count > MOST_BESIDE) {
        draw_legend(canvas, race, frame);
        return;
    }
    tag tags[GAIT_MAX_ACTORS];
    double nearer = 0; // x of the robot before
    for (int rank = 0; rank < race->count; rank++) {
        const int i = view->ahead.y < 0 ? race->count - 1 - rank : rank;
        const gait_actor *actor = &race->racers[i]->actor;
        const gait_sphere subject = gait_actor_subject(actor);
        gait_point at;
        tags[rank] = (tag){0};
        if (!gait_view_project(view, subject.centre, &at))
            continue;
        tags[rank] = measure_tag(canvas, race->racers[i]);
        const gait_rect size = tags[rank].rect;
        const double scale = view->focal / gait_view_depth(view, subject.centre);
        const double height =
            subject.centre.z - gait_actor_ground(actor, subject.centre.x, subject.centre.y);
        const double clearance = scale * (height + 0.3 * subject.radius) + 0.7 * size.height;
        const double own = at.x;
        if (rank > 0 && rank < race->count - 1)
            at.x += copysign(scale * subject.radius + size.width / 2, at.x - nearer);
        else
            at.y += rank ? -clearance : clearance;
        nearer = own;
        tags[rank].rect = gait_rect_around(at, size.width, size.height);
        place_tag(tags, rank, frame);
        draw_tag(canvas, &tags[rank], i == race->selected);
    }
}

void gait_draw_tag_over(gait_canvas *canvas, gait_rect *place, const gait_racer *racer,
                        bool selected)
{
    tag name = measure_tag(canvas, racer);
    name.rect = gait_rect_around(gait_rect_centre(gait_cut_top(place, name.rect.height + 8)),
                                 name.rect.width, name.rect.height);
    draw_tag(canvas, &name, selected);
}
