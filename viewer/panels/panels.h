// The cards round the scene. Each fills `body`, and may add to the right of its `heading`.
#ifndef GAIT_VIEWER_PANELS_PANELS_H
#define GAIT_VIEWER_PANELS_PANELS_H

#include "viewer/draw/chart.h"
#include "viewer/panels/widgets.h"
#include "viewer/window/session.h"

typedef void gait_panel_drawer(gait_ui *ui, gait_session *session, gait_rect heading,
                               gait_rect body);

gait_panel_drawer gait_draw_curve_panel, gait_draw_joint_panel, gait_draw_world_panel,
    gait_draw_plane_panel, gait_draw_why_panel, gait_draw_dials_panel;

// The bar that holds the pause button, the tempos and the timeline.
void gait_draw_transport(gait_ui *ui, gait_session *session, gait_rect rect);
void gait_draw_help(gait_ui *ui, gait_rect area);

// How a joint's values are shown: a hinge in degrees, a slide in millimetres.
typedef struct {
    double factor;
    const char *name;
} gait_joint_unit;

gait_joint_unit gait_unit_of_joint(const gait_joint *joint);

#endif
