// The pictures in the panel that explains a learner's decision.
#ifndef GAIT_VIEWER_PANELS_WHY_H
#define GAIT_VIEWER_PANELS_WHY_H

#include "viewer/draw/chart.h"
#include "viewer/draw/words.h"
#include "viewer/race/racer.h"

#define GAIT_DRAWN GAIT_RGB(0xE8A200) // what chance picked

typedef void gait_why_drawer(gait_canvas *canvas, gait_rect rect, const gait_racer *racer,
                             const gait_explanation *why);

// Each joint's bell curve, with the action that was drawn from it and the way that its mean moved.
gait_why_drawer gait_draw_gaussians;
// The rules or choices that were on offer, as a wheel and a list.
gait_why_drawer gait_draw_roulette;
// The episode's decisions, each with its share of the last reward.
gait_why_drawer gait_draw_credit;

// A table's choice: its name in a textbook problem, and otherwise its number.
gait_words gait_choice_words(const gait_racer *racer, int choice);

#endif
