// Sliders for the world, and buttons that damage a joint.
#include "viewer/panels/panels.h"

#include "base/memory.h"

static const double ROW = 22, GAP = 4; // points

typedef struct {
    gait_setting_def shown;
    gait_change_type setting;
    double worth; // of one shown unit
} slider;

static const slider SLIDERS[] = {
    {{"Ground friction", "", 0, 2, 0.05}, GAIT_SET_FRICTION, 1},
    {{"Backlash", "°", 0, 10, 0.25}, GAIT_SET_BACKLASH, GAIT_DEGREE},
    {{"Motor strength", "%", 5, 200, 5}, GAIT_SET_STRENGTH, 0.01},
};

// What the user has asked for shows at once, though a paused world has yet to report it.
static double present_value(const gait_racer *racer, gait_change_type setting)
{
    const gait_changes *meddling = &racer->feed->meddling;
    for (int i = 0; i < meddling->count; i++)
        if (meddling->items[i].type == setting)
            return meddling->items[i].value;
    return racer->now.settings[setting];
}

static void draw_slider(gait_ui *ui, gait_session *session, gait_rect rect, const slider *s)
{
    double value = present_value(gait_session_racer(session), s->setting) / s->worth;
    if (gait_ui_setting(ui, rect, s, &s->shown, &value))
        gait_session_set(session, s->setting, value * s->worth);
}

static void draw_damage(gait_ui *ui, gait_session *session, gait_rect rect, int link)
{
    static const char *const names[] = {"Jam", "Cut", "Mend"};
    const gait_racer *racer = gait_session_racer(session);
    gait_rect row = gait_cut_top(&rect, ROW);
    if (gait_ui_button(ui, gait_cut_left(&row, ROW + GAP), "‹", false))
        gait_session_next_joint(session, -1);
    if (gait_ui_button(ui, gait_cut_right(&row, ROW + GAP), "›", false))
        gait_session_next_joint(session, 1);
    gait_draw_text(ui->canvas, gait_rect_inset(row, GAP, 0),
                   gait_aligned(GAIT_BODY, GAIT_ALIGN_CENTRE), "%s",
                   racer->actor.robot->links[link].joint.name);
    row = gait_cut_bottom(&rect, ROW);
    const double width = (row.width - 2 * GAP) / GAIT_COUNT(names);
    for (int i = 0; i < GAIT_COUNT(names); i++) {
        const int change = GAIT_JAM_JOINT + i;
        const bool lit =
            change != GAIT_MEND_JOINT && (int)gait_feed_damage(racer->feed, link) == change;
        if (gait_ui_button(ui, gait_cut_left(&row, width), names[i], lit))
            gait_session_damage(session, change);
        gait_cut_left(&row, GAP);
    }
}

void gait_draw_world_panel(gait_ui *ui, gait_session *session, gait_rect heading, gait_rect body)
{
    gait_draw_text(ui->canvas, heading, gait_aligned(GAIT_SMALL, GAIT_ALIGN_RIGHT),
                   "drag a robot to push it");
    const gait_rect damage = gait_cut_bottom(&body, 2 * ROW + GAP);
    gait_cut_top(&body, 3);
    gait_cut_bottom(&body, GAP);
    const double height = body.height / GAIT_COUNT(SLIDERS);
    for (int i = 0; i < GAIT_COUNT(SLIDERS); i++)
        draw_slider(ui, session, gait_cut_top(&body, height), &SLIDERS[i]);
    if (gait_session_joint(session) != GAIT_NO_INDEX)
        draw_damage(ui, session, damage, gait_session_joint(session));
}
