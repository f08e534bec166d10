// Sliders for the parameters that a learner lets change while it trains.
#include "viewer/panels/panels.h"

// A round step, of which the slider has some tens.
static double notch_of(const gait_dial *dial)
{
    return pow(10, ceil(log10((dial->high - dial->low) / 300)));
}

void gait_draw_dials_panel(gait_ui *ui, gait_session *session, gait_rect heading, gait_rect body)
{
    const gait_racer *racer = gait_session_racer(session);
    const gait_dial *dials = racer->feed->setup->settings.learner->dials;
    gait_draw_key(ui->canvas, &heading, racer->colour, racer->label);
    gait_cut_top(&body, 2);
    const double height = body.height / GAIT_MAX_DIALS;
    for (int i = 0; i < GAIT_MAX_DIALS && dials[i].name; i++) {
        const gait_setting_def def = {dials[i].name, "", dials[i].low, dials[i].high,
                                      notch_of(&dials[i])};
        double value = racer->feed->dials[i];
        if (gait_ui_setting(ui, gait_cut_top(&body, height), &dials[i], &def, &value))
            gait_session_tune(session, i, value);
    }
}
