#include "train/live/drive.h"

#include "base/memory.h"
#include "train/evaluate/tour.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const double USUAL_SECONDS = 2.5; // of a step
static const double ROUNDING = 0.05;     // of a top command, which people copy to two figures

static bool add_step(gait_drive *drive, double seconds, gait_twist asked, gait_error *error)
{
    if (drive->count == GAIT_MAX_DRIVE_STEPS)
        return gait_reject(error, "--drive has room for %d steps; film the rest apart",
                           GAIT_MAX_DRIVE_STEPS);
    drive->steps[drive->count].ends = gait_drive_seconds(drive) + seconds;
    drive->steps[drive->count++].asked = asked;
    return true;
}

static bool add_named(gait_drive *drive, double seconds, const char *name, gait_twist top,
                      gait_error *error)
{
    const gait_tour tour = gait_plan_tour(top);
    const int before = drive->count;
    char known[128] = "tour";
    for (const gait_stage *stage = tour.stages; stage < tour.stages + tour.stage_count; stage++) {
        gait_text_append(known, sizeof known, ", ");
        gait_text_append(known, sizeof known, stage->name);
        if ((strcasecmp(name, "tour") == 0 || strcasecmp(name, stage->name) == 0) &&
            !add_step(drive, seconds, stage->asked, error))
            return false;
    }
    return drive->count > before ||
           gait_reject(error, "--drive has no '%s' for this robot; use SPEED,TURN or one of %s",
                       name, known);
}

static bool add_numbers(gait_drive *drive, double seconds, char *list, gait_twist top,
                        gait_error *error)
{
    static const char *const names[] = {"speed", "turn rate", "side speed"};
    gait_twist asked = {0};
    int axis = 0;
    for (; list && axis < GAIT_TWIST_AXES; axis++) {
        const double high = top.axes[axis], slack = ROUNDING * high;
        const double low = 0 - high * (axis == GAIT_SPEED ? GAIT_REVERSE_SHARE : 1);
        double value = 0;
        if (!gait_parse_quantity(strsep(&list, ","),
                                 axis == GAIT_TURN ? GAIT_UNIT_TURN_RATE : GAIT_UNIT_NONE,
                                 (gait_range){-1e3, 1e3}, "--drive", &value, error))
            return false;
        if (value < low - slack || value > high + slack)
            return gait_reject(error,
                               "--drive asks for a %s of %g, but this controller learned %.3g to "
                               "%.3g %s",
                               names[axis], value, low, high, axis == GAIT_TURN ? "rad/s" : "m/s");
        asked.axes[axis] = gait_clamp(value, low, high);
    }
    if (list || axis < 2)
        return gait_reject(error, "each step of --drive is SECONDS:SPEED,TURN or "
                                  "SECONDS:SPEED,TURN,SIDE, as in \"3:0.2,0 2:0,0.5\"");
    return add_step(drive, seconds, asked, error);
}

static bool read_step(gait_drive *drive, char *step, gait_twist top, gait_error *error)
{
    double seconds = USUAL_SECONDS;
    if (strchr(step, ':') &&
        !gait_parse_quantity(strsep(&step, ":"), GAIT_UNIT_TIME, (gait_range){0.01, 3600},
                             "the time of a step of --drive", &seconds, error))
        return false;
    return isalpha((unsigned char)*step) ? add_named(drive, seconds, step, top, error)
                                         : add_numbers(drive, seconds, step, top, error);
}

// Spaces beside a comma or a colon do not end a step. The caller frees it.
static char *closed_up(const char *text)
{
    char *closed = gait_format("%s", text), *end = closed;
    for (const char *c = text; *c; c++) {
        const char next = c[strspn(c, " \t")];
        if (!isblank((unsigned char)*c) ||
            !(next == ',' || next == ':' || (end > closed && strchr(",:", end[-1]))))
            *end++ = *c;
    }
    *end = '\0';
    return closed;
}

bool gait_drive_read(gait_drive *drive, const char *text, gait_twist top, gait_error *error)
{
    char *steps = closed_up(text);
    bool ok = true;
    drive->count = 0;
    for (char *rest = steps; ok && rest;) {
        char *step = strsep(&rest, "; \t\r\n");
        ok = !*step || read_step(drive, step, top, error);
    }
    free(steps);
    return ok && (drive->count > 0 || gait_reject(error, "--drive is empty; try --drive tour"));
}

double gait_drive_seconds(const gait_drive *drive)
{
    return drive->count ? drive->steps[drive->count - 1].ends : 0;
}

gait_twist gait_drive_command(const gait_drive *drive, double seconds)
{
    int step = 0;
    while (step < drive->count - 1 && seconds >= drive->steps[step].ends)
        step++;
    return drive->steps[step].asked;
}
