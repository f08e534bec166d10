#include "viewer/window/window.h"

#include "base/memory.h"

#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_WIDTH = 320,
    MIN_HEIGHT = 240,
    MAX_WAITING = 256,
    MAX_REPEATS = 8,
};

static const double USUAL_WIDTH = 1280, USUAL_HEIGHT = 720; // at which a point is a pixel

// A key or a button. These wait their turn, since a slow frame can hold a whole drag.
typedef struct {
    int key;
    gait_button button;
    bool down;
    gait_point cursor;
} event;

struct gait_window {
    GLFWwindow *handle;
    char *title;
    event waiting[MAX_WAITING];
    int waiting_count;
    gait_point cursor; // in GLFW's coordinates
    double scrolled;
    char **drops;
    int drop_count;
    gait_pointer pointer;
};

static gait_window *owner(GLFWwindow *handle)
{
    return glfwGetWindowUserPointer(handle);
}

static void add_event(GLFWwindow *handle, event happened)
{
    gait_window *window = owner(handle);
    happened.cursor = window->cursor;
    // A held key may repeat faster than frames come, and must stop soon after it is let go.
    const bool repeats = happened.key && window->waiting_count >= MAX_REPEATS &&
                         window->waiting[window->waiting_count - MAX_REPEATS].key == happened.key &&
                         window->waiting[window->waiting_count - 1].key == happened.key;
    if (window->waiting_count < MAX_WAITING && !repeats)
        window->waiting[window->waiting_count++] = happened;
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    add_event(handle, (event){.key = (int)character});
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    static const int silent_keys[][2] = {
        {GLFW_KEY_TAB, GAIT_KEY_TAB},     {GLFW_KEY_ESCAPE, GAIT_KEY_ESCAPE},
        {GLFW_KEY_F1, GAIT_KEY_F1},       {GLFW_KEY_LEFT, GAIT_KEY_LEFT},
        {GLFW_KEY_RIGHT, GAIT_KEY_RIGHT}, {GLFW_KEY_UP, GAIT_KEY_UP},
        {GLFW_KEY_DOWN, GAIT_KEY_DOWN},
    };
    (void)scancode;
    for (int i = 0; i < GAIT_COUNT(silent_keys); i++)
        if (key == silent_keys[i][0] && action != GLFW_RELEASE && !(modifiers & GLFW_MOD_ALT))
            add_event(handle, (event){.key = silent_keys[i][1]});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    const bool is_main = button == GLFW_MOUSE_BUTTON_LEFT && !(modifiers & GLFW_MOD_SHIFT);
    add_event(handle, (event){.button = is_main ? GAIT_BUTTON_MAIN : GAIT_BUTTON_OTHER,
                              .down = action == GLFW_PRESS});
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    owner(handle)->cursor = (gait_point){x, y};
}

static void on_scroll(GLFWwindow *handle, double sideways, double upward)
{
    (void)sideways;
    owner(handle)->scrolled += upward;
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    gait_window *window = owner(handle);
    for (int i = 0; i < count; i++)
        *GAIT_APPEND(window->drops, window->drop_count) = gait_format("%s", paths[i]);
}

static void forget_drops(gait_window *window)
{
    while (window->drop_count)
        free(window->drops[--window->drop_count]);
}

static gait_window *refuse(const char *cause, gait_error *error)
{
    const char *detail = NULL;
    glfwGetError(&detail);
    (void)gait_fail(error,
                    "cannot open a window: %s (%s).\nWithout one, `gaitlab train` learns and "
                    "`gaitlab record` makes pictures and films.",
                    cause, detail ? detail : "no reason was given");
    return NULL;
}

gait_window *gait_window_open(int width, int height, gait_error *error)
{
    if (!glfwInit())
        return refuse("there is no display", error);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    GLFWwindow *handle = glfwCreateWindow(width, height, "gaitlab", NULL, NULL);
    if (!handle)
        return refuse("this display has no OpenGL 3.3", error);
    gait_window *window = GAIT_NEW(gait_window, 1);
    window->handle = handle;
    window->cursor = (gait_point){-1, -1};
    glfwSetWindowUserPointer(handle, window);
    glfwSetWindowSizeLimits(handle, MIN_WIDTH, MIN_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetCharCallback(handle, on_character);
    glfwSetKeyCallback(handle, on_key);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetDropCallback(handle, on_drop);
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(gait_window_has_gpu(window));
    return window;
}

// GLFW itself stays open: ending it unloads Mesa, which leaks what its globals held.
void gait_window_close(gait_window *window)
{
    if (!window)
        return;
    glfwDestroyWindow(window->handle);
    forget_drops(window);
    free(window->drops);
    free(window->title);
    free(window);
}

bool gait_window_has_gpu(const gait_window *window)
{
    glfwMakeContextCurrent(window->handle);
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return !strstr(renderer, "llvmpipe") && !strstr(renderer, "softpipe");
}

gait_screen gait_window_screen(const gait_window *window)
{
    gait_screen screen = {0};
    float density = 1;
    glfwGetFramebufferSize(window->handle, &screen.width, &screen.height);
    glfwGetWindowContentScale(window->handle, &density, NULL);
    screen.width += screen.width == 0; // while it is an icon
    screen.height += screen.height == 0;
    const double size = fmin(screen.width / USUAL_WIDTH, screen.height / USUAL_HEIGHT) / density;
    screen.scale = density * gait_clamp(round(10 * sqrt(size)) / 10, 0.8, 1.6);
    return screen;
}

void gait_window_set_title(gait_window *window, const char *title)
{
    if (window->title && strcmp(window->title, title) == 0)
        return;
    free(window->title);
    window->title = gait_format("%s", title);
    glfwSetWindowTitle(window->handle, title);
}

void gait_window_show_frame(gait_window *window)
{
    glfwSwapBuffers(window->handle);
}

static void update_pointer(gait_window *window, event next)
{
    gait_pointer *pointer = &window->pointer;
    const gait_screen screen = gait_window_screen(window);
    int width = 0;
    glfwGetWindowSize(window->handle, &width, NULL);
    const double points = screen.width / fmax(width, 1) / screen.scale;
    const gait_point at = {next.cursor.x * points, next.cursor.y * points};
    const gait_button held = pointer->released ? GAIT_BUTTON_NONE : pointer->button;
    const bool pressed = next.button && next.down && !held;
    *pointer = (gait_pointer){
        .at = at,
        .moved = held ? (gait_point){at.x - pointer->at.x, at.y - pointer->at.y} : (gait_point){0},
        .button = pressed ? next.button : held,
        .pressed = pressed,
        .released = next.button && !next.down && held,
        .scrolled = window->scrolled,
    };
    window->scrolled = 0;
}

static gait_gamepad read_gamepad(void)
{
    GLFWgamepadstate state;
    for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; joystick++)
        if (glfwGetGamepadState(joystick, &state))
            return (gait_gamepad){
                {state.axes[GLFW_GAMEPAD_AXIS_LEFT_X], state.axes[GLFW_GAMEPAD_AXIS_LEFT_Y]},
                {state.axes[GLFW_GAMEPAD_AXIS_RIGHT_X], state.axes[GLFW_GAMEPAD_AXIS_RIGHT_Y]}};
    return (gait_gamepad){0};
}

gait_input_frame gait_window_read(gait_window *window, double seconds)
{
    forget_drops(window);
    if (seconds > 0 && !window->waiting_count)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    event next = {.cursor = window->cursor};
    if (window->waiting_count) {
        next = window->waiting[0];
        memmove(window->waiting, window->waiting + 1,
                (size_t)--window->waiting_count * sizeof next);
    }
    update_pointer(window, next);
    return (gait_input_frame){window->pointer,
                              next.key,
                              window->drops,
                              window->drop_count,
                              glfwWindowShouldClose(window->handle),
                              read_gamepad()};
}
