// The labels of a race: each racer's name in its colour, its speed, and the priors that it has.
#ifndef GAIT_VIEWER_RACE_TAGS_H
#define GAIT_VIEWER_RACE_TAGS_H

#include "viewer/draw/canvas.h"
#include "viewer/race/race.h"

// "priors: swing, mirror", where the first word of each stands for it. Empty stays empty.
gait_priors gait_brief_priors(const gait_priors *priors);
void gait_draw_tags(gait_canvas *canvas, const gait_view *view, const gait_race *race,
                    gait_rect frame);
// Takes room for one off the top of `place`.
void gait_draw_tag_over(gait_canvas *canvas, gait_rect *place, const gait_racer *racer,
                        bool selected);

#endif
