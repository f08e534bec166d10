#include "viewer/window/session.h"

#include "base/clock.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

static const double SLOW_RATE = 0.25;
static const double NOTICE_SECONDS = 3.5;
static const int STEERING_NOTCHES = 5; // up to the most that training asks for

void gait_session_init(gait_session *session, gait_roster *roster)
{
    static const int least_first[] = {GAIT_PANEL_WHY,   GAIT_PANEL_DIALS, GAIT_PANEL_JOINT,
                                      GAIT_PANEL_WORLD, GAIT_PANEL_FEET,  GAIT_PANEL_PLANE,
                                      GAIT_PANEL_CURVE};
    *session = (gait_session){.roster = roster, .race = gait_roster_race(roster), .rate = 1};
    for (int i = 0; i < GAIT_PANEL_COUNT; i++)
        gait_session_toggle_panel(session, least_first[i]);
}

void gait_session_notify(gait_session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(session->notice, sizeof session->notice, format, arguments);
    va_end(arguments);
    session->notice_ends = gait_clock_now() + NOTICE_SECONDS;
}

gait_racer *gait_session_racer(const gait_session *session)
{
    return session->race->racers[session->race->selected];
}

static void welcome(gait_session *session, gait_race *race)
{
    const gait_feed *left = gait_session_racer(session)->feed;
    if (left->live)
        gait_session_notify(session, "What was learned so far is kept in %s", left->folder);
    if (race->entrants == session->race->entrants && session->race->of_robots) {
        race->camera.yaw = session->race->camera.yaw; // an edited robot is seen from the same side
        race->camera.pitch = session->race->camera.pitch;
        race->camera.zoom = session->race->camera.zoom;
    }
    session->race = race;
    session->trouble.status = GAIT_OK;
    session->steered = false;
    session->steering = (gait_twist){0};
}

static gait_live_mode mode_of(const gait_session *session, const gait_feed *feed)
{
    if (session->flat_out || (session->paced && feed->news.batched))
        return session->paused ? GAIT_LIVE_HELD : GAIT_LIVE_FLAT_OUT;
    if (session->paused)
        return GAIT_LIVE_STEPWISE;
    return session->paced && feed->setup->robot ? GAIT_LIVE_PACED : GAIT_LIVE_IN_STEP;
}

// During a pause, time passes only for a decision that was asked for.
static void hold(gait_racer *racer, double seconds)
{
    gait_feed *feed = racer->feed;
    racer->decisions_owed *= feed->on_trial;
    racer->owed = racer->decisions_owed > 0 ? racer->owed + seconds : 0;
    // What was cut to is shown at once. So is a problem's last move, as its board is that far on.
    const int due = feed->on_trial && !racer->actor.robot ? gait_live_waiting(feed->live) : 0;
    racer->steps_owed = (int)fmax(racer->steps_owed, fmax(due, feed->switched));
}

void gait_session_advance(gait_session *session, double seconds)
{
    if (gait_roster_race(session->roster) == session->race)
        gait_roster_update(session->roster, &session->trouble);
    if (gait_roster_race(session->roster) != session->race)
        welcome(session, gait_roster_race(session->roster));
    gait_error refusal;
    if (!gait_race_haunt(session->race, session->ghost, &refusal)) {
        gait_session_notify(session, "%s", refusal.message);
        session->ghost = false;
    }
    session->race->paced = session->paced && gait_session_racer(session)->feed->on_trial;

    for (int i = 0; i < session->race->count; i++) {
        gait_racer *racer = session->race->racers[i];
        const bool was_sound = racer->feed->news.failure.status == GAIT_OK;
        gait_feed_update(racer->feed, mode_of(session, racer->feed));
        if (was_sound && racer->feed->news.failure.status != GAIT_OK)
            session->trouble = racer->feed->news.failure;
        if (session->steered && gait_racer_can_be_steered(racer))
            gait_replay_steer(racer->feed->replay, gait_session_steering(session, racer));
        if (session->paused)
            hold(racer, seconds * session->rate);
        else
            racer->steps_owed = racer->decisions_owed = 0;
    }
    gait_race_advance(session->race, session->paused ? 0 : seconds * session->rate);
    gait_race_follow(session->race, seconds * fmax(session->rate, 1));
}

const gait_actuator *gait_session_actuator(const gait_session *session)
{
    const gait_robot *robot = gait_session_racer(session)->actor.robot;
    if (!robot || !robot->actuator_count)
        return NULL;
    return &robot->actuators[session->actuator % robot->actuator_count];
}

int gait_session_joint(const gait_session *session)
{
    const gait_actuator *actuator = gait_session_actuator(session);
    return actuator ? actuator->link : GAIT_NO_INDEX;
}

gait_tempo gait_session_tempo(const gait_session *session)
{
    if (session->flat_out || session->paced)
        return session->flat_out ? GAIT_TEMPO_FLAT_OUT : GAIT_TEMPO_PACED;
    return session->rate < 1 ? GAIT_TEMPO_SLOW : GAIT_TEMPO_REAL;
}

int gait_session_moment(const gait_session *session)
{
    const gait_feed *feed = gait_session_racer(session)->feed;
    const gait_history *history = gait_feed_history(feed);
    int moment = 0;
    while (moment < history->kept_count &&
           (feed->rewound_to == GAIT_LATEST || history->kept[moment].steps < feed->shown_steps))
        moment++;
    return moment;
}

void gait_session_set_tempo(gait_session *session, int tempo)
{
    session->paused = false;
    session->flat_out = tempo == GAIT_TEMPO_FLAT_OUT;
    session->paced = tempo == GAIT_TEMPO_PACED;
    session->rate = tempo == GAIT_TEMPO_SLOW ? SLOW_RATE : 1;
}

void gait_session_step(gait_session *session)
{
    session->paused = true;
    for (int i = 0; i < session->race->count; i++)
        session->race->racers[i]->steps_owed++;
}

void gait_session_step_decision(gait_session *session)
{
    const gait_news *news = &gait_session_racer(session)->feed->news;
    if (!news->learning || news->batched) {
        gait_session_notify(session, "That needs a learner at work that learns from each decision");
        return;
    }
    gait_session_rewind(session, INT_MAX);
    session->paused = true;
    session->flat_out = false;
    for (int i = 0; i < session->race->entrants; i++)
        session->race->racers[i]->decisions_owed += !session->race->racers[i]->feed->news.batched;
}

bool gait_session_is_still(const gait_session *session)
{
    bool still = session->paused;
    for (int i = 0; i < session->race->count; i++)
        still &= !session->race->racers[i]->steps_owed && !session->race->racers[i]->decisions_owed;
    return still;
}

void gait_session_rewind(gait_session *session, int moment)
{
    const gait_history *history = gait_feed_history(gait_session_racer(session)->feed);
    if (moment < 0)
        return;
    for (int i = 0; i < session->race->entrants; i++)
        gait_feed_rewind(session->race->racers[i]->feed,
                         moment < history->kept_count ? history->kept[moment].steps : GAIT_LATEST);
}

void gait_session_toggle_panel(gait_session *session, int panel)
{
    session->opened[panel] = session->in_sight[panel] ? 0 : ++session->openings;
    session->bare = false;
}

void gait_session_next_joint(gait_session *session, int direction)
{
    if (gait_session_joint(session) == GAIT_NO_INDEX)
        return;
    const int count = gait_session_racer(session)->actor.robot->actuator_count;
    session->actuator = (session->actuator + direction + count) % count;
    session->actuator_chosen = gait_clock_now();
}

void gait_session_cycle(gait_session *session, int direction)
{
    gait_roster_cycle(session->roster, direction, &session->trouble);
}

static const char *where_recorded(const gait_session *session)
{
    return gait_session_racer(session)->feed->live ? "recorded in the run" : "in this window only";
}

void gait_session_set(gait_session *session, gait_change_type setting, double value)
{
    for (int i = 0; i < session->race->count; i++)
        gait_feed_change(session->race->racers[i]->feed,
                         &(gait_change){.type = setting, .value = value});
    gait_session_notify(session, "The world is changed, %s", where_recorded(session));
}

void gait_session_tune(gait_session *session, int dial, double value)
{
    const gait_racer *racer = gait_session_racer(session);
    gait_feed_tune(racer->feed, dial, value);
    gait_session_notify(session, "%s has %s %.3g from now on, recorded in the run", racer->label,
                        racer->feed->setup->settings.learner->dials[dial].name, value);
}

void gait_session_damage(gait_session *session, int change_type)
{
    const int selected = gait_session_joint(session);
    if (selected == GAIT_NO_INDEX)
        return;
    const char *name = gait_session_racer(session)->actor.robot->links[selected].joint.name;
    for (int i = 0; i < session->race->count; i++) {
        const gait_racer *racer = session->race->racers[i];
        gait_error absent;
        const int link = i == session->race->selected
                             ? selected
                             : gait_robot_find_joint(racer->actor.robot, name, &absent);
        if (link != GAIT_NO_INDEX)
            gait_feed_change(racer->feed, &(gait_change){(gait_change_type)change_type, link,
                                                         .value = racer->now.links[link].angle});
    }
    const char *harm = change_type == GAIT_JAM_JOINT ? "jammed" : "without power";
    gait_session_notify(session, "%s is %s, %s", name,
                        change_type == GAIT_MEND_JOINT ? "mended" : harm, where_recorded(session));
}

gait_twist gait_session_steering(const gait_session *session, const gait_racer *racer)
{
    return gait_twist_of_top(session->steering, gait_racer_top_command(racer));
}

static bool take_the_wheel(gait_session *session, gait_twist shares)
{
    const gait_racer *racer = gait_session_racer(session);
    if (!gait_racer_can_be_steered(racer)) {
        gait_session_notify(session, "Only a controller can be driven: train one with --task walk");
        return false;
    }
    session->steering = shares;
    session->steered = true;
    session->flat_out |= racer->feed->on_trial; // the learner's own trials are not ours to steer
    return true;
}

void gait_session_steer(gait_session *session, gait_twist_axis axis, int notches)
{
    gait_twist shares = session->steering;
    shares.axes[axis] =
        gait_clamp((round(shares.axes[axis] * STEERING_NOTCHES) + notches) / STEERING_NOTCHES,
                   axis == GAIT_SPEED ? -GAIT_REVERSE_SHARE : -1, 1);
    if (take_the_wheel(session, shares) &&
        gait_racer_top_command(gait_session_racer(session)).axes[axis] == 0)
        gait_session_notify(session, "This robot cannot %s",
                            axis == GAIT_TURN ? "turn" : "step sideways");
}

void gait_session_stop(gait_session *session)
{
    take_the_wheel(session, (gait_twist){0});
}

void gait_session_use_gamepad(gait_session *session, gait_gamepad pad)
{
    const gait_twist shares = gait_gamepad_shares(pad);
    bool moved = false;
    for (int axis = 0; axis < GAIT_TWIST_AXES; axis++)
        moved |= shares.axes[axis] != 0;
    if (moved || session->by_gamepad)
        take_the_wheel(session, shares);
    session->by_gamepad = moved;
}
