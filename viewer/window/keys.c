#include "viewer/window/keys.h"

#include "base/memory.h"
#include "viewer/window/window.h"

static const double SLOWEST = 1.0 / 64, FASTEST = 16;

// The things that a key simply turns on and off, or sets going.
enum {
    PAUSE,
    STEP,
    DECISION,
    GHOST,
    FOLLOW,
    RESET_VIEW,
    FORCES,
    HIDE,
    HELP,
    NEXT_RACER,
    STOP,
    DISMISS,
    QUIT,
};

static void act(gait_session *session, int what)
{
    gait_race *race = session->race;
    switch (what) {
    case PAUSE:
        session->paused = !session->paused;
        break;
    case STEP:
        gait_session_step(session);
        break;
    case DECISION:
        gait_session_step_decision(session);
        break;
    case GHOST:
        session->ghost = !session->ghost;
        break;
    case FOLLOW:
        race->following = !race->following;
        gait_session_notify(session, "The camera %s", race->following ? "follows" : "stays");
        break;
    case RESET_VIEW:
        gait_race_reset_camera(race);
        break;
    case FORCES:
        session->forces = !session->forces;
        break;
    case HIDE:
        session->bare = !session->bare;
        break;
    case HELP:
        session->help = !session->help;
        break;
    case NEXT_RACER:
        race->selected = (race->selected + 1) % race->entrants;
        break;
    case STOP:
        gait_session_stop(session);
        break;
    case DISMISS:
        session->help = false;
        session->trouble.status = GAIT_OK;
        break;
    default:
        session->quit = true;
    }
}

static void change_rate(gait_session *session, int doublings)
{
    session->rate = gait_clamp(ldexp(session->rate, doublings), SLOWEST, FASTEST);
    gait_session_notify(session, "Showing at %g times real speed", session->rate);
}

static void move_on_timeline(gait_session *session, int notches)
{
    gait_session_rewind(session, gait_session_moment(session) + notches);
}

static void steer_speed(gait_session *session, int steps)
{
    gait_session_steer(session, GAIT_SPEED, steps);
}

static void steer_turn(gait_session *session, int steps)
{
    gait_session_steer(session, GAIT_TURN, steps);
}

static void steer_side(gait_session *session, int steps)
{
    gait_session_steer(session, GAIT_SIDE, steps);
}

// clang-format off
const gait_binding gait_bindings[] = {
    {.meaning = "Time"},
    {"Space", "pause or go on", act, {{' ', PAUSE}}},
    {".", "take one physics step", act, {{'.', STEP}}},
    {", /", "take one decision of the learner", act, {{',', DECISION}, {'/', DECISION}}},
    {"S", "slow motion", gait_session_set_tempo, {{'s', GAIT_TEMPO_SLOW}}},
    {"R", "real time: the actual trials", gait_session_set_tempo, {{'r', GAIT_TEMPO_REAL}}},
    {"P", "paced: a gait in about a minute", gait_session_set_tempo, {{'p', GAIT_TEMPO_PACED}}},
    {"F", "learn flat out", gait_session_set_tempo, {{'f', GAIT_TEMPO_FLAT_OUT}}},
    {"- +", "show at half or twice the speed", change_rate, {{'-', -1}, {'+', 1}, {'=', 1}}},
    {"[ ]", "an earlier or a later policy", move_on_timeline, {{'[', -1}, {']', 1}}},
    {.meaning = "View"},
    {"Drag", .meaning = "orbit; the wheel zooms"},
    {"Right-drag", .meaning = "pan; so does Shift-drag"},
    {"T", "follow the robot, or stay", act, {{'t', FOLLOW}}},
    {"V", "reset the view", act, {{'v', RESET_VIEW}}},
    {"1–5", "show or hide a panel", gait_session_toggle_panel,
     {{'1', 0}, {'2', 1}, {'3', 2}, {'4', 3}, {'5', 4}}},
    {"6", "contact forces and slipping feet", act, {{'6', FORCES}}},
    {"7 8", "why it learns, and its dials", gait_session_toggle_panel,
     {{'7', GAIT_PANEL_WHY}, {'8', GAIT_PANEL_DIALS}}},
    {"G", "a ghost of the best gait so far", act, {{'g', GHOST}}},
    {"H", "hide all but the scene", act, {{'h', HIDE}}},
    {.meaning = "Hands on"},
    {"Drag", .meaning = "a robot, and let go, to push it"},
    {"Tab", "select the next racer", act, {{GAIT_KEY_TAB, NEXT_RACER}}},
    {"J", "select the next joint", gait_session_next_joint, {{'j', 1}}},
    {"K", "jam that joint", gait_session_damage, {{'k', GAIT_JAM_JOINT}}},
    {"C", "cut its power", gait_session_damage, {{'c', GAIT_CUT_JOINT}}},
    {"M", "mend it", gait_session_damage, {{'m', GAIT_MEND_JOINT}}},
    {.meaning = "Driving a controller"},
    {"↑ ↓", "faster, or slower and back", steer_speed, {{GAIT_KEY_UP, 1}, {GAIT_KEY_DOWN, -1}}},
    {"← →", "turn", steer_turn, {{GAIT_KEY_LEFT, 1}, {GAIT_KEY_RIGHT, -1}}},
    {"A D", "step sideways", steer_side, {{'a', 1}, {'d', -1}}},
    {"X 0", "stop", act, {{'x', STOP}, {'0', STOP}}},
    {"Gamepad", .meaning = "left stick travels, right stick turns"},
    {.meaning = "Robots and the window"},
    {"N B", "the next bundled one, or back", gait_session_cycle, {{'n', 1}, {'b', -1}}},
    {"Drop", .meaning = "a robot, run, gait or maze to load it"},
    {"Save", .meaning = "its file in an editor to reload it"},
    {"? F1", "this help", act, {{'?', HELP}, {GAIT_KEY_F1, HELP}}},
    {"Esc", "close a message", act, {{GAIT_KEY_ESCAPE, DISMISS}}},
    {"Q", "save and quit", act, {{'q', QUIT}}},
};
// clang-format on

const int gait_binding_count = GAIT_COUNT(gait_bindings);

void gait_press_key(gait_session *session, int key)
{
    const int small = key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
    for (const gait_binding *row = gait_bindings; row < gait_bindings + gait_binding_count; row++)
        for (int i = 0; i < GAIT_KEYS_IN_ROW && row->keys[i].key; i++)
            if (row->keys[i].key == small)
                row->act(session, row->keys[i].argument);
}
