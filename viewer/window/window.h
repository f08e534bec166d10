// The window, its OpenGL context, and what the user does to it. The only GLFW.
#ifndef GAIT_VIEWER_WINDOW_WINDOW_H
#define GAIT_VIEWER_WINDOW_WINDOW_H

#include "base/error.h"
#include "viewer/draw/gl.h"
#include "viewer/window/gamepad.h"

// Any other key is the character that it types, so shortcuts work on every keyboard layout.
enum {
    GAIT_KEY_TAB = '\t',
    GAIT_KEY_ESCAPE = 27,
    GAIT_KEY_F1 = 0x110000, // past Unicode
    GAIT_KEY_LEFT,
    GAIT_KEY_RIGHT,
    GAIT_KEY_UP,
    GAIT_KEY_DOWN,
};

typedef enum {
    GAIT_BUTTON_NONE,
    GAIT_BUTTON_MAIN,
    GAIT_BUTTON_OTHER, // or the main one with Shift
} gait_button;

// The mouse during one frame. A press and its release never share a frame.
typedef struct {
    gait_point at, moved;
    gait_button button; // that is down, or has just been released
    bool pressed, released;
    double scrolled;
} gait_pointer;

typedef struct {
    gait_pointer pointer;
    int key;            // 0 if none; the next one waits for the next frame
    char *const *drops; // paths dropped on the window, until the next frame
    int drop_count;
    bool closed;
    gait_gamepad gamepad; // the first that is plugged in
} gait_input_frame;

typedef struct gait_window gait_window;

gait_window *gait_window_open(int width, int height, gait_error *error);
void gait_window_close(gait_window *window); // accepts NULL
bool gait_window_has_gpu(const gait_window *window);
// A point grows with the display's density and, more slowly, with the window.
gait_screen gait_window_screen(const gait_window *window);
void gait_window_set_title(gait_window *window, const char *title);
void gait_window_show_frame(gait_window *window);
// Waits up to `seconds` for something to happen.
gait_input_frame gait_window_read(gait_window *window, double seconds);

#endif
