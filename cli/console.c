#include "cli/console.h"

#include "base/clock.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 16
};

static const double REDRAW_SECONDS = 0.1, LINE_SECONDS = 2;
// `timeout` and some shells deliver one interruption twice in quick succession.
static const double ECHO_SECONDS = 0.5;

static _Atomic double interrupted_at; // clock time; 0 before

void gait_print_notes(const gait_robot *robot)
{
    for (int i = 0; robot && i < robot->note_count; i++)
        fprintf(stderr, "note: %s\n", robot->notes[i]);
}

void gait_print_setup_notes(const gait_setup *setup)
{
    for (int i = 0; i < setup->note_count; i++)
        fprintf(stderr, "note: %s\n", setup->notes[i]);
}

static void on_interrupt(int number)
{
    const double now = gait_clock_now();
    if (interrupted_at == 0) {
        interrupted_at = now;
    } else if (now > interrupted_at + ECHO_SECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void gait_catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool gait_interrupted(void)
{
    return interrupted_at != 0;
}

bool gait_bar_is_due(gait_bar *bar)
{
    const double now = gait_clock_now();
    if (now < bar->next)
        return false;
    const bool asked_before = bar->next > 0; // a job that ends at once shows no bar
    bar->next = now + (isatty(STDERR_FILENO) ? REDRAW_SECONDS : LINE_SECONDS);
    return asked_before;
}

void gait_bar_show(gait_bar *bar, double share_done, double seconds_left, const char *format, ...)
{
    char text[256], left[32] = "", line[320];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (isfinite(seconds_left)) {
        const long whole = lround(gait_clamp(seconds_left, 0, 1e9));
        snprintf(left, sizeof left, "  %ld:%02ld left", whole / 60, whole % 60);
    }
    const double share = gait_clamp(share_done, 0, 1);
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) {
        fprintf(stderr, "%3.0f%%  %s%s\n", 100 * share, text, left);
        return;
    }
    const int filled = (int)lround(share * BAR_WIDTH);
    snprintf(line, sizeof line, "[%.*s%*s] %s%s", filled, "################", BAR_WIDTH - filled,
             "", text, left);
    // A line that wrapped could not be drawn over.
    fprintf(stderr, "\r%.*s\033[K", window.ws_col > 0 ? window.ws_col - 1 : 79, line);
    bar->drawn = true;
}

void gait_bar_advance(gait_bar *bar, double share_done, const char *activity)
{
    const double elapsed = gait_clock_now() - bar->started;
    if (gait_bar_is_due(bar))
        gait_bar_show(bar, share_done, elapsed / share_done - elapsed, "%s", activity);
}

void gait_bar_clear(gait_bar *bar)
{
    if (bar->drawn)
        fputs("\r\033[K", stderr);
    bar->drawn = false;
}
