// All that the user has set in the window, and the acts that keys and controls share.
#ifndef GAIT_VIEWER_WINDOW_SESSION_H
#define GAIT_VIEWER_WINDOW_SESSION_H

#include "sim/task/walker.h"
#include "viewer/window/gamepad.h"
#include "viewer/window/roster.h"

typedef enum {
    GAIT_TEMPO_SLOW,     // the learner's own trials, slowed down
    GAIT_TEMPO_REAL,     // the same at their real speed
    GAIT_TEMPO_PACED,    // the same with gaps, so that a gait comes in about a minute
    GAIT_TEMPO_FLAT_OUT, // its present policy, while it learns as fast as it can
    GAIT_TEMPO_COUNT
} gait_tempo;

typedef enum {
    GAIT_PANEL_CURVE,
    GAIT_PANEL_FEET,
    GAIT_PANEL_JOINT,
    GAIT_PANEL_WORLD,
    GAIT_PANEL_PLANE,
    GAIT_PANEL_WHY,
    GAIT_PANEL_DIALS,
    GAIT_PANEL_COUNT
} gait_panel;

typedef struct {
    gait_roster *roster;
    gait_race *race; // the roster's

    bool paused, paced, flat_out;
    double rate; // s shown per s

    // When not all fit, those opened last are shown. 0 is closed.
    int opened[GAIT_PANEL_COUNT], openings;
    bool in_sight[GAIT_PANEL_COUNT];
    bool forces, ghost, help, bare; // `bare` hides everything but the scene

    int actuator;           // of the selected racer, whose joint the panels show
    double actuator_chosen; // on the clock
    gait_twist steering;    // as shares of each robot's top command
    bool steered, by_gamepad;

    char notice[256];
    double notice_ends; // on the clock
    gait_error trouble; // on show until it is dismissed or a swap succeeds
    bool quit;
} gait_session;

void gait_session_init(gait_session *session, gait_roster *roster);
// Takes in swaps and news, and shows `seconds` of wall time.
void gait_session_advance(gait_session *session, double seconds);
void gait_session_notify(gait_session *session, const char *format, ...) GAIT_PRINTF(2, 3);

gait_racer *gait_session_racer(const gait_session *session); // the selected one
// The selected actuator and the link that it drives; NULL and GAIT_NO_INDEX if nothing is driven.
const gait_actuator *gait_session_actuator(const gait_session *session);
int gait_session_joint(const gait_session *session);
gait_tempo gait_session_tempo(const gait_session *session);
// The place on the timeline: an index into the selected racer's kept policies, or their count.
int gait_session_moment(const gait_session *session);

void gait_session_set_tempo(gait_session *session, int tempo);
// Each of these pauses, and goes on by one physics step or to the end of a learner's decision.
void gait_session_step(gait_session *session);
void gait_session_step_decision(gait_session *session);
bool gait_session_is_still(const gait_session *session); // paused, with no step left to show
void gait_session_rewind(gait_session *session, int moment);
void gait_session_toggle_panel(gait_session *session, int panel);
void gait_session_next_joint(gait_session *session, int direction);
void gait_session_cycle(gait_session *session, int direction);
// Turns a dial of the selected racer's learner.
void gait_session_tune(gait_session *session, int dial, double value);

// Each of these acts on every racer.
void gait_session_set(gait_session *session, gait_change_type setting, double value);
// Jams, cuts or mends the selected joint, in each robot that has one of its name.
void gait_session_damage(gait_session *session, int change_type);
// Moves one axis of what is asked of a controller by notches, each a fifth of its top command.
void gait_session_steer(gait_session *session, gait_twist_axis axis, int notches);
void gait_session_stop(gait_session *session);
// Sticks take over from the keys when they move, and ask for a stop when they are let go.
void gait_session_use_gamepad(gait_session *session, gait_gamepad pad);
// What is asked of a racer that can be steered, in proportion to what its robot was trained for.
gait_twist gait_session_steering(const gait_session *session, const gait_racer *racer);

#endif
