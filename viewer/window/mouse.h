// The mouse in the scene: it orbits, pans and zooms, and selects and pushes robots.
#ifndef GAIT_VIEWER_WINDOW_MOUSE_H
#define GAIT_VIEWER_WINDOW_MOUSE_H

#include "viewer/panels/widgets.h"
#include "viewer/window/session.h"

// Call after the panels, which have the first claim on the pointer.
void gait_handle_mouse(gait_ui *ui, gait_session *session, const gait_view *view);

#endif
