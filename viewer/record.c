#include "viewer/record.h"

#include "viewer/draw/theme.h"
#include "viewer/draw/words.h"
#include "viewer/output/movie.h"
#include "viewer/output/offscreen.h"
#include "viewer/race/arena.h"
#include "viewer/race/footfalls.h"
#include "viewer/race/steering.h"
#include "viewer/race/tags.h"

enum {
    STAGES = 3, // of --progress
    STRIP_MOMENTS = 8,
    MAX_PIXELS = 8192,
};

static const double TICK = 0.02;           // s between moves of the camera, at most
static const double TILE_GAP = 2;          // points
static const double FOOTFALL_SHARE = 0.28; // of a strip's height
// Type grows with a tile of more pixels than the first, and shrinks with one of fewer than the
// second.
static const double LARGE_TILE = 520, SMALL_TILE = 200;

#define FIELD(name) offsetof(gait_record_def, name)

const gait_param gait_record_params[] = {
    {"out", GAIT_PARAM_TEXT, .offset = FIELD(out), .initial = "",
     .help = "the .png, .gif or .mp4 file to write"},
    {"gait", GAIT_PARAM_TEXT, .offset = FIELD(gait), .initial = "",
     .help = "a written gait for the robot to play"},
    {"drive", GAIT_PARAM_TEXT, .offset = FIELD(drive), .initial = "",
     .help = "a controller's commands: tour, forward, stop, backward, turn, curve, sideways or "
             "SPEED,TURN[,SIDE], or a list of SECONDS:COMMAND; a film shows the tour if left out"},
    {"strip", GAIT_PARAM_SWITCH, .offset = FIELD(strip), .initial = "off",
     .help = "show one stride in a PNG of stills, with the footfalls under them"},
    {"progress", GAIT_PARAM_SWITCH, .offset = FIELD(progress), .initial = "off",
     .help = "show a run's early, midway and final policies side by side"},
    {"start", GAIT_PARAM_REAL, GAIT_UNIT_TIME, FIELD(start), "auto", 0, 3600,
     .help = "simulated time before the first frame; auto is 2 s for a PNG, otherwise 0"},
    {"time", GAIT_PARAM_REAL, GAIT_UNIT_TIME, FIELD(time), "auto", 0.001, 3600,
     .help = "simulated time to cover; auto is the drive, a controller's stride in a PNG, or else "
             "1 s for a PNG and 6 s"},
    {"moments", GAIT_PARAM_INT, GAIT_UNIT_NONE, FIELD(moments), "1", 1, 64,
     .help = "how many moments a PNG shows, as a contact sheet"},
    {"fps", GAIT_PARAM_INT, GAIT_UNIT_NONE, FIELD(fps), "25", 1, 50, .help = "frames per second"},
    {"width", GAIT_PARAM_INT, GAIT_UNIT_NONE, FIELD(width), "0", 0, MAX_PIXELS,
     .help = "pixels across; 0 suits the format"},
    {"height", GAIT_PARAM_INT, GAIT_UNIT_NONE, FIELD(height), "0", 0, MAX_PIXELS,
     .help = "pixels down; 0 suits the width"},
    {"yaw", GAIT_PARAM_REAL, GAIT_UNIT_ANGLE, FIELD(yaw), "auto", -2 * GAIT_PI, 2 * GAIT_PI,
     .help = "the way that the camera faces: 0 is from behind, 90deg from the right"},
    {"pitch", GAIT_PARAM_REAL, GAIT_UNIT_ANGLE, FIELD(pitch), "auto", 0, GAIT_PI / 2,
     .help = "how far the camera looks down"},
    {"zoom", GAIT_PARAM_REAL, GAIT_UNIT_NONE, FIELD(zoom), "1", 0.05, 3.5,
     .help = "how large the robot appears"},
    {"forces", GAIT_PARAM_SWITCH, .offset = FIELD(forces), .initial = "off",
     .help = "draw contact forces and slipping feet"},
    {"captions", GAIT_PARAM_SWITCH, .offset = FIELD(captions), .initial = "on",
     .help = "name what is shown, with its speed"},
    {0},
};

typedef struct {
    gait_record_def def; // with nothing left to choose
    bool still;
    int columns, rows; // of tiles
    gait_race *races[STAGES];
    int race_count;
    gait_offscreen *offscreen;
    gait_arena arena;
    gait_movie *movie;
} studio;

// Returns how many there are.
static int arrange_tiles(studio *s)
{
    const gait_record_def *def = &s->def;
    s->race_count = def->progress ? STAGES : 1;
    const int tiles = s->race_count * def->moments;
    s->columns = def->progress ? STAGES : (int)ceil(sqrt(tiles));
    while (tiles % s->columns && (s->columns + 1) * (s->columns + 1) <= 2 * tiles)
        s->columns++; // a full last row, if that does not take too wide a sheet
    s->rows = (tiles + s->columns - 1) / s->columns;
    return tiles;
}

static bool lay_out(studio *s, gait_error *error)
{
    gait_record_def *def = &s->def;
    gait_movie_format format = GAIT_MOVIE_PNG;
    if (!*def->out)
        return gait_reject(error, "say which file to write, such as -o walk.gif");
    if (!gait_movie_format_of(def->out, &format, error))
        return false;
    s->still = format == GAIT_MOVIE_PNG;
    if (!s->still && def->moments > 1)
        return gait_reject(error, "--moments makes a contact sheet; write it to a .png");
    if (def->strip && (!s->still || def->progress))
        return gait_reject(error, "--strip makes a contact sheet of one policy; write it to a "
                                  ".png, without --progress");
    def->moments = def->strip && def->moments == 1 ? STRIP_MOMENTS : def->moments;
    const int tiles = arrange_tiles(s);
    const double shape =
        (tiles > 1 ? 0.8 : 9.0 / 16) * s->rows / s->columns / (def->strip ? 1 - FOOTFALL_SHARE : 1);
    if (!def->width && def->height)
        def->width = (int)fmin(round(def->height / shape), MAX_PIXELS);
    if (!def->width)
        def->width = format != GAIT_MOVIE_GIF ? 1280 : tiles > 1 ? 900 : 640;
    if (!def->height)
        def->height = (int)fmin(round(def->width * shape), MAX_PIXELS);
    return (def->width >= 32 * s->columns && def->height >= 32 * s->rows) ||
           gait_reject(error, "%d by %d pixels is too small; give at least %d by %d", def->width,
                       def->height, 32 * s->columns, 32 * s->rows);
}

// The kept policy in a span of decisions whose speed is nearest to a share of the best.
// Learning is so uneven that a share of the decisions would often show the final gait twice.
static int64_t milestone(const gait_run *run, double share, int64_t after, int spare)
{
    const gait_policy *kept = run->history.kept;
    const double wanted = share * run->best.speed;
    const gait_policy *nearest = NULL;
    for (int i = 0; i + spare < run->history.kept_count; i++)
        if (!isnan(kept[i].speed) && kept[i].steps > after &&
            kept[i + spare].steps < run->best.steps &&
            (!nearest || fabs(kept[i].speed - wanted) < fabs(nearest->speed - wanted)))
            nearest = &kept[i];
    return nearest ? nearest->steps : after + 1;
}

static bool rewind_stages(const studio *s, gait_error *error)
{
    for (int racer = 0; racer < s->races[0]->count; racer++) {
        gait_feed *early = s->races[0]->racers[racer]->feed,
                  *midway = s->races[1]->racers[racer]->feed;
        if (!early->run || !early->run->history.kept_count)
            return gait_reject(error, "--progress needs a run; make one with `gaitlab train`");
        gait_feed_rewind(early, milestone(early->run, 0.15, -1, 1));
        gait_feed_rewind(midway, milestone(midway->run, 0.55, early->shown_steps, 0));
    }
    return true;
}

static void aim(gait_camera *camera, const gait_record_def *def)
{
    if (def->strip) { // from low down, to see how far the feet lift
        *camera = (gait_camera){camera->subject, .yaw = 105 * GAIT_DEGREE, .pitch = 9 * GAIT_DEGREE,
                                .zoom = 1.2};
    }
    gait_camera_orbit(camera, isnan(def->yaw) ? 0 : def->yaw - camera->yaw,
                      isnan(def->pitch) ? 0 : def->pitch - camera->pitch);
    gait_camera_zoom(camera, 1.15 * def->zoom); // no panels take up room here
}

static bool plan_drives(const studio *s, gait_error *error)
{
    const char *script = *s->def.drive ? s->def.drive : s->still ? "forward" : "tour";
    bool driven = false;
    for (int i = 0; i < s->race_count; i++) {
        for (int k = 0; k < s->races[i]->count; k++) {
            gait_racer *racer = s->races[i]->racers[k];
            if (!gait_racer_can_be_steered(racer))
                continue;
            if (!gait_drive_read(&racer->drive, script, gait_racer_top_command(racer), error))
                return false;
            // Its episode began under a random command, which the first frame would show.
            gait_replay_steer(racer->feed->replay, gait_drive_command(&racer->drive, 0));
            gait_replay_restart(racer->feed->replay);
            gait_feed_take(racer->feed, &racer->now);
            driven = true;
        }
    }
    return driven || !*s->def.drive ||
           gait_reject(error, "--drive needs the run of a controller, as `gaitlab train ROBOT` "
                              "makes; this follows no commands");
}

// A film covers a whole drive. A sheet has a moment late in each equal part of it, or in each
// part of a stride if the command never changes.
static void plan_times(gait_record_def *def, bool still, const gait_racer *first)
{
    double time = still ? 1 : 6, start = still ? 2 : 0;
    if (first->drive.count && !still) {
        time = gait_drive_seconds(&first->drive);
    } else if (first->drive.count > 1 && !def->strip) {
        time = gait_drive_seconds(&first->drive);
        start = 0.8 * time / def->moments;
    } else if (first->drive.count) {
        const gait_wiring *wiring = first->feed->setup->wiring;
        time = wiring->control.ticks > 1 ? wiring->control.ticks * wiring->period : time;
    }
    def->time = isnan(def->time) ? time : def->time;
    def->start = isnan(def->start) ? start : def->start;
}

static bool set_up(studio *s, const gait_race_def *entrants, gait_error *error)
{
    const gait_record_def *def = &s->def;
    if (!lay_out(s, error) ||
        !(s->offscreen = gait_offscreen_create(def->width, def->height, error)) ||
        !gait_arena_init(&s->arena, error))
        return false;
    s->arena.forces = def->forces;
    for (int i = 0; i < s->race_count; i++) {
        if (!(s->races[i] = gait_race_create(entrants, error)))
            return false;
        s->races[i]->selected = GAIT_NO_INDEX;
        aim(&s->races[i]->camera, def);
    }
    if (def->strip && !s->races[0]->of_robots)
        return gait_reject(error, "--strip shows a robot's stride; use --moments for a problem");
    if ((def->progress && !rewind_stages(s, error)) || !plan_drives(s, error))
        return false;
    plan_times(&s->def, s->still, s->races[0]->racers[0]);
    s->movie = gait_movie_open(def->out, def->width, def->height, def->fps, error);
    return s->movie;
}

static void advance(const studio *s, double seconds)
{
    const int ticks = (int)fmax(ceil(seconds / TICK), 1);
    for (int i = 0; i < s->race_count; i++) {
        for (int tick = 0; tick < ticks; tick++) {
            gait_race_advance(s->races[i], seconds / ticks);
            gait_race_follow(s->races[i], seconds / ticks);
        }
    }
}

static void draw_caption(const studio *s, int stage, int moment, gait_rect tile)
{
    static const char *const stages[STAGES] = {"Early", "Midway", "Learned"};
    gait_canvas *canvas = s->arena.canvas;
    const gait_race *race = s->races[stage];
    const gait_racer *racer = race->racers[0];
    const gait_feed *feed = racer->feed;
    const gait_type title = {15, GAIT_INK, .bold = true};
    tile = gait_rect_inset(tile, 12, 8);
    gait_rect first = gait_cut_top(&tile, 22);
    const gait_rect second = gait_cut_top(&tile, 16);
    if (s->def.moments > 1)
        gait_draw_text(canvas, gait_cut_bottom(&tile, 16), GAIT_BODY, "%.2f s", racer->seconds);
    if (s->def.strip && moment > 0)
        return;
    if (race->count == 1 && racer->drive.count && !s->def.strip)
        gait_draw_dashboard(canvas, &tile, racer);
    if (race->count == 1 || s->def.progress)
        gait_cut_left(&first, 8 + gait_draw_text(canvas, first, title, "%s",
                                                 s->def.progress ? stages[stage]
                                                                 : gait_setup_name(feed->setup)));
    if (race->count > 1)
        return;
    if (feed->run)
        gait_draw_text(canvas, second, GAIT_BODY, "%s after %s decisions", racer->label,
                       gait_count_words(feed->shown_steps).text);
    else
        gait_draw_text(canvas, second, GAIT_BODY, "%s", racer->label);
    if (moment == 0 && !s->def.strip)
        gait_draw_text(canvas, gait_cut_top(&tile, 15), GAIT_SMALL, "%s",
                       gait_brief_priors(&feed->priors).text);
    const gait_words speed = gait_speed_words(gait_tape_speed(&racer->tape));
    if (race->of_robots && (feed->run || feed->script.rows) && !racer->drive.count &&
        gait_text_width(canvas, title, speed.text) <= first.width)
        gait_draw_text(canvas, first, gait_aligned(title, GAIT_ALIGN_RIGHT), "%s", speed.text);
}

static gait_screen screen_of(const studio *s)
{
    const double tile_pixels =
        fmin(s->def.height / (double)s->rows, s->def.width / (double)s->columns);
    return gait_offscreen_screen(
        s->offscreen, fmax(tile_pixels / LARGE_TILE, fmin(sqrt(tile_pixels / SMALL_TILE), 1)));
}

// The stills cover only the last of the strides that the diagram shows.
static void draw_footfalls(const studio *s)
{
    const gait_screen screen = screen_of(s);
    const gait_racer *racer = s->races[0]->racers[0];
    gait_canvas *canvas = s->arena.canvas;
    gait_rect whole = gait_screen_area(&screen);
    gait_canvas_begin(canvas, &screen, whole);
    gait_rect body = gait_rect_inset(gait_cut_bottom(&whole, FOOTFALL_SHARE * whole.height), 12, 4);
    gait_rect heading = gait_cut_top(&body, 20);
    gait_cut_left(&heading, 12 + gait_draw_text(canvas, heading, GAIT_HEADING, "Footfalls"));
    if (racer->drive.count)
        gait_cut_left(&heading,
                      12 + gait_draw_text(canvas, heading, GAIT_BODY, "asked %s, made %s",
                                          gait_speed_words(racer->now.asked.axes[GAIT_SPEED]).text,
                                          gait_speed_words(racer->now.made.axes[GAIT_SPEED]).text));
    gait_cut_left(&heading, gait_draw_text(canvas, heading, GAIT_SMALL, "%s",
                                           gait_brief_priors(&racer->feed->priors).text));
    gait_draw_footfalls(canvas, heading, body, &racer->tape,
                        fmin(fmin(3 * s->def.time, racer->tape.span), racer->seconds),
                        racer->seconds);
    gait_canvas_flush(canvas);
}

static void draw_moment(const studio *s, int moment)
{
    const gait_screen screen = screen_of(s);
    gait_rect whole = gait_screen_area(&screen);
    gait_cut_bottom(&whole, s->def.strip ? FOOTFALL_SHARE * whole.height : 0);
    const double width = (whole.width + TILE_GAP) / s->columns;
    const double height = (whole.height + TILE_GAP) / s->rows;
    for (int stage = 0; stage < s->race_count; stage++) {
        const int place = moment * s->race_count + stage;
        const int row = place / s->columns, column = place % s->columns;
        const gait_rect tile = {column * width, row * height, width - TILE_GAP, height - TILE_GAP};
        gait_rect frame = tile;
        gait_cut_top(&frame, s->def.captions && !s->races[stage]->of_robots ? 44 : 0);
        if (s->def.captions && s->races[stage]->racers[0]->drive.count && !s->def.strip)
            gait_cut_bottom(&frame, fmin(GAIT_DASHBOARD_HEIGHT, frame.height / 5));
        gait_arena_draw(&s->arena, s->races[stage], &screen, tile, frame);
        if (s->def.captions)
            draw_caption(s, stage, moment, tile);
        gait_canvas_flush(s->arena.canvas);
    }
}

static bool shoot(const studio *s, gait_record_listener *listen, void *context, gait_error *error)
{
    const gait_record_def *def = &s->def;
    const int shots = s->still ? def->moments : (int)fmax(round(def->time * def->fps), 1);
    glBindFramebuffer(GL_FRAMEBUFFER, gait_offscreen_screen(s->offscreen, 1).framebuffer);
    glClearColor(1, 1, 1, 1); // shows between the tiles
    glClear(GL_COLOR_BUFFER_BIT);
    for (int shot = 0; shot < shots; shot++) {
        advance(s, shot == 0 ? def->start : s->still ? def->time / shots : 1.0 / def->fps);
        draw_moment(s, s->still ? shot : 0);
        if (def->strip && shot == shots - 1)
            draw_footfalls(s);
        if ((!s->still || shot == shots - 1) &&
            !gait_movie_add(s->movie, gait_offscreen_read(s->offscreen), error))
            return false;
        if (!listen(context, (shot + 1.0) / shots))
            return gait_fail(error, "stopped; %s was not written", def->out);
    }
    return true;
}

bool gait_record(const gait_record_def *def, const char *const *subjects, int count,
                 const gait_options *options, gait_record_listener *listen, void *context,
                 gait_error *error)
{
    studio s = {.def = *def};
    const gait_race_def entrants = {subjects, count, options, .learners = "", .gait = def->gait};
    bool ok = set_up(&s, &entrants, error) && shoot(&s, listen, context, error);
    if (ok)
        ok = gait_movie_finish(s.movie, error);
    else
        gait_movie_abandon(s.movie);
    for (int i = 0; i < s.race_count; i++)
        gait_race_destroy(s.races[i]);
    gait_arena_free(&s.arena);
    gait_offscreen_destroy(s.offscreen);
    return ok;
}
