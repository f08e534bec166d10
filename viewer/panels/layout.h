// Where everything goes in a window of any size.
#ifndef GAIT_VIEWER_PANELS_LAYOUT_H
#define GAIT_VIEWER_PANELS_LAYOUT_H

#include "viewer/panels/panels.h"

typedef struct {
    const char *name, *heading; // on its switch, and on its card
    gait_panel_drawer *draw;
    bool on_left;
    double least, most; // points of height
} gait_panel_type;

extern const gait_panel_type gait_panel_types[GAIT_PANEL_COUNT];

typedef struct {
    gait_rect whole, header, transport;
    gait_rect frame;                   // what the cards leave for the scene
    gait_rect cards[GAIT_PANEL_COUNT]; // of no height where hidden
} gait_layout;

// False where a panel has nothing to show, such as the joint plane for eight joints.
bool gait_panel_applies(const gait_session *session, gait_panel panel);
gait_layout gait_lay_out(const gait_session *session, gait_rect whole);

#endif
