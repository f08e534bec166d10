#include "viewer/window/keys.h"

#include "base/memory.h"
#include "viewer/window/window.h"

static const double SLOWEST = 1.0 / 64, FASTEST = 16;

// The first key of a pair goes back, and the second goes on.
static int direction(int index)
{
    return index ? 1 : -1;
}

static void pause_or_step(gait_session *session, int index)
{
    if (index)
        gait_session_step(session);
    else
        session->paused = !session->paused;
}

static void change_rate(gait_session *session, int index)
{
    session->rate = gait_clamp(ldexp(session->rate, direction(index)), SLOWEST, FASTEST);
    gait_session_notify(session, "Showing at %g times real speed", session->rate);
}

static void move_on_timeline(gait_session *session, int index)
{
    gait_session_rewind(session, gait_session_moment(session) + direction(index));
}

static void toggle_display(gait_session *session, int index)
{
    if (index < GAIT_PANEL_COUNT)
        gait_session_toggle_panel(session, index);
    else
        session->forces = !session->forces;
}

static void toggle_overlay(gait_session *session, int index)
{
    bool *shown = index ? &session->help : &session->bare;
    *shown = !*shown;
}

static void move_camera(gait_session *session, int index)
{
    if (index) {
        gait_race_reset_camera(session->race);
        return;
    }
    session->race->following = !session->race->following;
    gait_session_notify(session, "The camera %s", session->race->following ? "follows" : "stays");
}

static void select_next(gait_session *session, int index)
{
    if (index)
        gait_session_next_joint(session, 1);
    else
        session->race->selected = (session->race->selected + 1) % session->race->count;
}

static void damage(gait_session *session, int index)
{
    gait_session_damage(session, GAIT_JAM_JOINT + index);
}

static void steer(gait_session *session, int index)
{
    gait_session_steer(session, (index == 0) - (index == 1), (index == 2) - (index == 3));
}

static void cycle(gait_session *session, int index)
{
    gait_session_cycle(session, direction(index));
}

static void leave(gait_session *session, int index)
{
    session->help = false;
    session->trouble.status = GAIT_OK;
    session->quit = index;
}

const gait_binding gait_bindings[] = {
    {.meaning = "Time"},
    {"Space  .", "pause; take one step", pause_or_step, {' ', '.'}},
    {"S  R  F", "slow; real time; flat out", gait_session_set_tempo, {'s', 'r', 'f'}},
    {"−  +", "show at half or twice the speed", change_rate, {'-', '+', '='}},
    {"[  ]", "an earlier or later policy", move_on_timeline, {'[', ']'}},
    {.meaning = "View"},
    {"Drag", .meaning = "orbit; the wheel zooms"},
    {"Right-drag", .meaning = "pan; so does Shift-drag"},
    {"T  V", "follow or stay; reset the view", move_camera, {'t', 'v'}},
    {"1 to 6",
     "show or hide a panel or the forces",
     toggle_display,
     {'1', '2', '3', '4', '5', '6'}},
    {"H  ?  F1", "hide everything; this help", toggle_overlay, {'h', '?', GAIT_KEY_F1}},
    {.meaning = "Hands on"},
    {"Drag a robot", .meaning = "push it, on letting go"},
    {"Tab  J", "select the next lane or joint", select_next, {GAIT_KEY_TAB, 'j'}},
    {"K  C  M", "jam, cut or mend that joint", damage, {'k', 'c', 'm'}},
    {"↑ ↓ ← →",
     "steer, with --goal follow",
     steer,
     {GAIT_KEY_UP, GAIT_KEY_DOWN, GAIT_KEY_LEFT, GAIT_KEY_RIGHT}},
    {.meaning = "Robots"},
    {"B  N", "the previous or next bundled one", cycle, {'b', 'n'}},
    {"Drop a file", .meaning = "load a robot, run, gait or maze"},
    {"Save the file", .meaning = "reload it"},
    {"Esc  Q", "close a message; save and quit", leave, {GAIT_KEY_ESCAPE, 'q'}},
};

const int gait_binding_count = GAIT_COUNT(gait_bindings);

void gait_press_key(gait_session *session, int key)
{
    const int small = key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
    for (const gait_binding *row = gait_bindings; row < gait_bindings + gait_binding_count; row++)
        for (int i = 0; i < GAIT_KEYS_IN_ROW && row->keys[i]; i++)
            if (row->keys[i] == small)
                row->act(session, i);
}
