// All that lies over the scene: the heading, the cards, messages and the help.
#ifndef GAIT_VIEWER_PANELS_OVERLAY_H
#define GAIT_VIEWER_PANELS_OVERLAY_H

#include "viewer/panels/layout.h"

void gait_draw_overlay(gait_ui *ui, gait_session *session, const gait_layout *layout,
                       const gait_view *view);

#endif
