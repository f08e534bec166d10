#include "viewer/watch.h"

#include "base/clock.h"
#include "base/memory.h"
#include "viewer/panels/overlay.h"
#include "viewer/race/arena.h"
#include "viewer/window/governor.h"
#include "viewer/window/keys.h"
#include "viewer/window/mouse.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Without a GPU, every frame beyond need is taken from the learner.
static const double SOFTWARE_FRAME = 1.0 / 33, GPU_FRAME = 1.0 / 125; // s, at the least
static const double IDLE_FRAME = 0.1;                                 // s, while paused
static const double LONGEST_FRAME = 0.2; // s: after a longer one, time is dropped

static const char *const TEMPOS[] = {"auto", "slow", "real", "paced", "flat-out", NULL};
static const char *const QUALITIES[] = {"auto", "low", "medium", "high", "best", NULL};

#define FIELD(name) offsetof(gait_watch_def, name)

const gait_param gait_watch_params[] = {
    {"learner", GAIT_PARAM_TEXT, .offset = FIELD(learner), .initial = "",
     .help = "the learner, or several with commas for a race; as for `train` if left out"},
    {"vary", GAIT_PARAM_TEXT, .offset = FIELD(vary), .initial = "",
     .help = "FLAG=A,B,... races those values of a flag; may be repeated"},
    {"out", GAIT_PARAM_TEXT, .offset = FIELD(out), .initial = "",
     .help =
         "the new run's folder, or one to hold a race's runs; a free name under runs/ if left out"},
    {"resume", GAIT_PARAM_TEXT, .offset = FIELD(resume), .initial = "",
     .help = "a run to go on training"},
    {"gait", GAIT_PARAM_TEXT, .offset = FIELD(gait), .initial = "",
     .help = "a written gait for the robot to play, in place of learning"},
    {"tempo", GAIT_PARAM_CHOICE, .offset = FIELD(tempo), .initial = "auto", .choices = TEMPOS,
     .help = "how time runs at first; auto is flat out for a robot, real for a textbook problem"},
    {"ghost", GAIT_PARAM_SWITCH, .offset = FIELD(ghost), .initial = "off",
     .help = "run the selected learner's best gait so far beside it"},
    {"panels", GAIT_PARAM_TEXT, .offset = FIELD(panels), .initial = "",
     .help = "those to open, of curve, feet, joint, world, plane, why and dials; as many as fit if "
             "left out"},
    {"quality", GAIT_PARAM_CHOICE, .offset = FIELD(quality), .initial = "auto",
     .choices = QUALITIES, .help = "of the picture; auto holds 30 frames a second"},
    {"width", GAIT_PARAM_INT, GAIT_UNIT_NONE, FIELD(width), "1280", 320, 8192,
     .help = "of the window at first"},
    {"height", GAIT_PARAM_INT, GAIT_UNIT_NONE, FIELD(height), "720", 240, 8192,
     .help = "of the window at first"},
    {"close", GAIT_PARAM_SWITCH, .offset = FIELD(close), .initial = "off",
     .help = "close the window when learning ends"},
    {0},
};

typedef struct {
    const gait_watch_def *def;
    const gait_watch_hooks *hooks;
    gait_window *window;
    gait_arena arena;
    gait_session session;
    gait_ui ui;
    gait_governor governor;
    gait_watch_report *report;
} viewer;

static bool is_learning(const gait_race *race)
{
    for (int i = 0; i < race->count; i++)
        if (gait_feed_is_learning(race->racers[i]->feed))
            return true;
    return false;
}

static void announce_robots(const viewer *v)
{
    const gait_race *race = v->session.race;
    const char *last = "";
    for (int i = 0; race->of_robots && i < race->count; i++) {
        const gait_feed *feed = race->racers[i]->feed;
        if (!feed->run && strcmp(feed->setup->subject, last) != 0)
            v->hooks->on_robot(feed->setup->robot);
        last = feed->setup->subject;
    }
}

static void set_title(const viewer *v)
{
    static const char *const tempos[] = {"slow motion", "real time", "paced", "flat out"};
    const gait_session *session = &v->session;
    const gait_racer *racer = gait_session_racer(session);
    const bool waiting = !racer->feed->news.learning && session->flat_out;
    char *state =
        session->paused
            ? gait_format("paused at %.3f s", racer->seconds)
            : gait_format("%s", tempos[waiting ? GAIT_TEMPO_REAL : gait_session_tempo(session)]);
    char *title = gait_format("%s, %s%s%s - gaitlab", gait_setup_name(racer->feed->setup), state,
                              racer->feed->rewound_to != GAIT_LATEST ? ", replay" : "",
                              session->trouble.status != GAIT_OK ? ", error" : "");
    gait_window_set_title(v->window, title);
    free(title);
    free(state);
}

static void take_input(viewer *v, const gait_input_frame *input)
{
    gait_ui_begin(&v->ui, input->pointer);
    gait_press_key(&v->session, input->key);
    gait_session_use_gamepad(&v->session, input->gamepad);
    if (input->drop_count)
        gait_roster_load(v->session.roster, input->drops, input->drop_count, &v->session.trouble);
    v->session.quit |= input->closed || v->hooks->interrupted();
}

static void draw(viewer *v)
{
    const gait_screen screen = gait_window_screen(v->window);
    const gait_layout layout = gait_lay_out(&v->session, gait_screen_area(&screen));
    v->arena.forces = v->session.forces;
    v->arena.quality = v->def->quality ? (gait_quality)(v->def->quality - 1) : v->governor.quality;
    const gait_view view =
        gait_arena_draw(&v->arena, v->session.race, &screen, layout.whole, layout.frame);
    gait_draw_overlay(&v->ui, &v->session, &layout, &view);
    gait_handle_mouse(&v->ui, &v->session, &view);
    gait_canvas_flush(v->arena.canvas);
    gait_window_show_frame(v->window);
    set_title(v);
}

static void run(viewer *v)
{
    const double shortest = gait_window_has_gpu(v->window) ? GPU_FRAME : SOFTWARE_FRAME;
    const gait_race *announced = NULL;
    double last = gait_clock_now(), due = last;
    while (!v->session.quit) {
        gait_clock_sleep(fmax(due - gait_clock_now(), 0));
        const gait_input_frame input =
            gait_window_read(v->window, gait_session_is_still(&v->session) ? IDLE_FRAME : 0);
        const double start = gait_clock_now();
        due = fmax(due + shortest, start); // a late frame is made up for, but only by the next
        take_input(v, &input);
        gait_session_advance(&v->session, fmin(start - last, LONGEST_FRAME));
        if (announced != v->session.race)
            announce_robots(v);
        announced = v->session.race;
        draw(v);
        gait_govern(&v->governor, gait_clock_now() - start);

        const bool learning = is_learning(v->session.race);
        if (learning && !v->session.paused) {
            v->report->frames++;
            v->report->seconds += start - last;
        }
        v->session.quit |= v->def->close && !learning;
        last = start;
    }
    v->report->quality = QUALITIES[v->arena.quality + 1];
}

// Flags for learning would do nothing where nothing learns, so they are refused there.
static bool check_entrants(const gait_race_def *entrants, gait_error *error)
{
    if (entrants->count == 0)
        return gait_reject(error, "say what to show, as in `gaitlab watch quad`");
    for (int i = 0; i < entrants->count; i++)
        if (!entrants->resumes && !*entrants->gait && !gait_run_exists(entrants->subjects[i]))
            return true;
    const char *idle = *entrants->learners ? "learner" : *entrants->folder ? "out" : NULL;
    if (entrants->resumes && entrants->varied->count)
        return gait_reject(error, "--resume continues a run exactly; to vary it, use --from");
    for (int i = 0; i < entrants->varied->count; i++)
        if (!(gait_group_of(entrants->varied->axes[i].items->name) & GAIT_GROUPS_SIMULATION))
            idle = entrants->varied->axes[i].items->name;
    gait_section section;
    for (int i = 0; !entrants->resumes && gait_section_at(i, &section); i++)
        for (const gait_param *param = section.params; param->name; param++)
            if (!(section.group & GAIT_GROUPS_SIMULATION) &&
                gait_options_find(entrants->options, param->name))
                idle = param->name;
    return !idle || gait_reject(error,
                                "--%s is for a robot that starts to learn; to go on with a run, "
                                "use --resume RUN with nothing but limits",
                                idle);
}

// The first that is named counts as the last opened, and so is the last to give way.
static bool read_panels(const char *names, int opened[GAIT_PANEL_COUNT], gait_error *error)
{
    int opening = GAIT_PANEL_COUNT;
    for (const char *name = names; *(name += strspn(name, ", ")); name += strcspn(name, ", ")) {
        const size_t length = strcspn(name, ", ");
        int panel = 0;
        while (panel < GAIT_PANEL_COUNT &&
               (strlen(gait_panel_types[panel].name) != length ||
                strncasecmp(gait_panel_types[panel].name, name, length) != 0))
            panel++;
        if (panel == GAIT_PANEL_COUNT)
            return gait_reject(
                error,
                "there is no panel '%.*s'; use curve, feet, joint, world, plane, why or dials",
                (int)length, name);
        opened[panel] = opened[panel] ? opened[panel] : opening--;
    }
    return true;
}

static void arrange(gait_session *session, const gait_watch_def *def,
                    const int opened[GAIT_PANEL_COUNT])
{
    const int usual = session->race->of_robots ? GAIT_TEMPO_FLAT_OUT : GAIT_TEMPO_REAL;
    gait_session_set_tempo(session, def->tempo ? def->tempo - 1 : usual);
    session->ghost = def->ghost;
    if (*def->panels) {
        memcpy(session->opened, opened, sizeof session->opened);
    } else if (!session->flat_out) { // the learner's own trials come with its reasons
        gait_session_toggle_panel(session, GAIT_PANEL_WHY);
        gait_session_toggle_panel(session, GAIT_PANEL_CURVE);
    }
}

bool gait_watch(const gait_watch_def *def, const char *const *subjects, int count,
                const gait_options *options, const gait_grid *varied, const gait_watch_hooks *hooks,
                gait_watch_report *report, gait_error *error)
{
    const char *const resumed = def->resume;
    if (*resumed && count > 0)
        return gait_reject(error, "--resume keeps the run's own robot; to change it, use --from");
    const gait_race_def entrants = {.subjects = *resumed ? &resumed : subjects,
                                    .count = *resumed ? 1 : count,
                                    .options = options,
                                    .learners = def->learner,
                                    .gait = def->gait,
                                    .folder = def->out,
                                    .learns = true,
                                    .resumes = *resumed,
                                    .varied = varied};
    int opened[GAIT_PANEL_COUNT] = {0};
    if (!check_entrants(&entrants, error) || !read_panels(def->panels, opened, error))
        return false;
    viewer v = {def, hooks, gait_window_open(def->width, def->height, error), .report = report};
    if (!v.window)
        return false;
    *report = (gait_watch_report){0};
    gait_roster *roster =
        gait_arena_init(&v.arena, error)
            ? gait_roster_create(&entrants, hooks->on_saved, hooks->context, error)
            : NULL;
    if (roster) {
        gait_session_init(&v.session, roster);
        arrange(&v.session, def, opened);
        v.ui.canvas = v.arena.canvas;
        v.governor.quality = gait_window_has_gpu(v.window) ? GAIT_QUALITY_BEST : GAIT_QUALITY_HIGH;
        run(&v);
    }
    const bool ok = roster && gait_roster_close(roster, error);
    gait_arena_free(&v.arena);
    gait_window_close(v.window);
    return ok;
}
