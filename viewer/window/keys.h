// What each key does. The help overlay is drawn from the same table.
#ifndef GAIT_VIEWER_WINDOW_KEYS_H
#define GAIT_VIEWER_WINDOW_KEYS_H

#include "viewer/window/session.h"

enum {
    GAIT_KEYS_IN_ROW = 5
};

// A line of the help. One with no label is a heading; one with no keys tells of the mouse.
typedef struct {
    const char *label, *meaning;
    void (*act)(gait_session *session, int argument);
    struct {
        int key, argument;
    } keys[GAIT_KEYS_IN_ROW];
} gait_binding;

extern const gait_binding gait_bindings[];
extern const int gait_binding_count;

void gait_press_key(gait_session *session, int key);

#endif
