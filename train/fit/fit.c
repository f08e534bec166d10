#include "train/fit/fit.h"

#include "base/memory.h"
#include "train/fit/search.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIGURES = GAIT_FIT_FIGURES
};

#define TIMESTEP 0.002                   // s
#define TOLD_APART 1.5                   // a figure is determined if this factor fits worse
#define LEAST_NOISE (0.05 * GAIT_DEGREE) // no model of a servo is truer than this
#define LEAST_APART 0.04                 // s between readings whose errors have nothing in common
#define LEAST_RISE 0.015                 // share of the cost that the search itself may leave

#define FIELD(name) offsetof(gait_servo_sheet, name)

const gait_fit_figure gait_fit_figures[FIGURES] = {
    [GAIT_FIT_STALL] = {"stall-torque", FIELD(stall_torque), "N m", 1},
    [GAIT_FIT_SPEED] = {"no-load-speed", FIELD(no_load_speed), "rad/s", 1},
    [GAIT_FIT_KP] = {"kp", FIELD(kp), "N m/rad", 1},
    [GAIT_FIT_ARMATURE] = {"armature", FIELD(armature), "kg m2", 1},
    [GAIT_FIT_FRICTION] = {"friction", FIELD(friction), "N m", 1},
    [GAIT_FIT_BACKLASH] = {"backlash", FIELD(backlash), "deg", GAIT_DEGREE},
    [GAIT_FIT_DELAY] = {"delay", FIELD(delay), "ms", 0.001},
};

// Ways in which figures can make up for each other. A search finds these long valleys badly.
enum {
    STRONGER,     // only the load seems lighter
    HIGHER_STALL, // at the same damping, which shows only if the motor saturates
    STIFFER,      // the first, undone by the second
    VALLEYS
};

static const int SLOPES[VALLEYS][FIGURES] = {
    [STRONGER] =
        {[GAIT_FIT_STALL] = 1, [GAIT_FIT_KP] = 1, [GAIT_FIT_ARMATURE] = 1, [GAIT_FIT_FRICTION] = 1},
    [HIGHER_STALL] = {[GAIT_FIT_STALL] = 1, [GAIT_FIT_SPEED] = 1},
    [STIFFER] = {[GAIT_FIT_SPEED] = -1,
                 [GAIT_FIT_KP] = 1,
                 [GAIT_FIT_ARMATURE] = 1,
                 [GAIT_FIT_FRICTION] = 1},
};

static gait_candidate slide(const gait_search *search, gait_candidate candidate, int valley,
                            double factor, unsigned held)
{
    for (int i = 0; i < FIGURES; i++) {
        const double grain = search->grain[i], value = exp2(candidate.x[i]) - grain;
        if (SLOPES[valley][i] != 0 && !(held >> i & 1))
            candidate.x[i] = log2(fmax(value, 0) * pow(factor, SLOPES[valley][i]) + grain);
    }
    return candidate;
}

// Speed and delay decide when the arm arrives, and no slope leads to them from far away.
static gait_candidate time_roughly(gait_search *search, gait_candidate from)
{
    static const double delays[] = {0.005, 0.03, 0.06, 0.1, 0.16, 0.25};
    gait_candidate best = from;
    gait_search_try(search, &best);
    for (int i = 0; i < GAIT_COUNT(delays); i++) {
        for (int doublings = -2; doublings <= 1; doublings++) {
            gait_candidate candidate = from;
            candidate.x[GAIT_FIT_DELAY] = log2(delays[i] + search->grain[GAIT_FIT_DELAY]);
            candidate.x[GAIT_FIT_SPEED] += doublings;
            gait_search_try(search, &candidate);
            best = candidate.cost < best.cost ? candidate : best;
        }
    }
    return best;
}

static void set_outlier(gait_search *search, gait_candidate *best)
{
    gait_search_try(search, best);
    for (int i = 0; i < search->log->count; i++)
        search->misses[i] = fabs(search->misses[i]);
    search->outlier = 4 * fmax(gait_median(search->misses, search->log->count), LEAST_NOISE);
}

// Rounding the targets helps only if the real servo has the very same steps.
static gait_candidate find_best(gait_search *search)
{
    const double resolution = search->preset.resolution;
    search->preset.resolution = 0;
    const double enough = fmax(1.5 * gait_rig_torque(search->rig) / search->preset.stall_torque, 1);
    gait_candidate best = {.cost = INFINITY};
    for (int start = 0; start < 3; start++) {
        gait_candidate candidate =
            slide(search, search->start, STRONGER, start == 1 ? 2 * enough : enough, 0);
        candidate.x[GAIT_FIT_KP] -= start == 2 ? 1.5 : 0;
        candidate = time_roughly(search, candidate);
        gait_search_descend(search, &candidate, 0, 0);
        best = candidate.cost < best.cost ? candidate : best;
    }
    gait_candidate rounded = best;
    search->preset.resolution = resolution;
    gait_search_try(search, &rounded);
    search->preset.resolution = rounded.cost < best.cost ? resolution : 0;
    // Sticking and rattling make the cost rough. Where one slope ends in a pothole, another may
    // not.
    static const double nudges[] = {-0.15, 0.1, -0.03, 0.02};
    for (int round = 0; round < GAIT_COUNT(nudges); round++) {
        search->nudge = nudges[round];
        set_outlier(search, &best);
        gait_search_descend(search, &best, 0, 0);
    }
    return best;
}

// The cost above which a servo fits worse than the best, by three standard errors. Misses that
// follow each other count as fewer.
static double worse_than(gait_search *search, gait_candidate *best)
{
    gait_search_try(search, best);
    const int rows = search->log->count;
    double shared = 0;
    for (int i = 1; i < rows; i++)
        shared += search->misses[i] * search->misses[i - 1] / rows;
    const double noise = best->cost + LEAST_NOISE * LEAST_NOISE;
    const double likeness = gait_clamp(shared / noise, 0, 0.99);
    const double readings = fmin(rows * (1 - likeness) / (1 + likeness),
                                 1 + search->log->rows[rows - 1].time / LEAST_APART);
    return best->cost + noise * fmax(9 / readings, LEAST_RISE);
}

// Whether the figures that are not held can make up for this value of one. If so, they do.
static bool admits(gait_search *search, gait_candidate *candidate, unsigned held, int figure,
                   double x, double worse)
{
    const double grain = search->grain[figure];
    const double factor = (exp2(x) - grain) / (exp2(candidate->x[figure]) - grain);
    gait_candidate trial = *candidate;
    trial.x[figure] = x;
    gait_search_try(search, &trial);
    for (int valley = 0; valley < VALLEYS && trial.cost > worse; valley++) {
        const int slope = SLOPES[valley][figure];
        if (slope == 0 || !(factor > 0.01 && factor < 100))
            continue;
        gait_candidate other = slide(search, *candidate, valley, pow(factor, slope), held);
        other.x[figure] = x;
        gait_search_try(search, &other);
        trial = other.cost < trial.cost ? other : trial;
    }
    gait_search_descend(search, &trial, held | 1U << figure, worse);
    if (trial.cost <= worse)
        *candidate = trial;
    return trial.cost <= worse;
}

static bool is_determined(gait_search *search, const gait_candidate *best, int figure, double worse)
{
    for (int side = 1; side >= -1; side -= 2) {
        const double x = best->x[figure] + side * log2(TOLD_APART);
        if (x > search->high[figure] || (x < search->low[figure] && search->grain[figure] == 0))
            return false; // it has run off to the end of the search
        gait_candidate trial = *best;
        if (x >= search->low[figure] && admits(search, &trial, 0, figure, x, worse))
            return false;
    }
    return true;
}

static void judge(gait_fit *fit, gait_search *search, gait_candidate *best)
{
    const double worse = worse_than(search, best);
    for (int i = 0; i < FIGURES; i++)
        fit->standings[i] =
            is_determined(search, best, i, worse) ? GAIT_FIGURE_FITTED : GAIT_FIGURE_LOOSE;
    unsigned kept = 0;
    for (int i = 0; i < FIGURES; i++) {
        if (fit->standings[i] == GAIT_FIGURE_LOOSE &&
            admits(search, best, kept, i, search->start.x[i], worse)) {
            fit->standings[i] = GAIT_FIGURE_KEPT;
            kept |= 1U << i;
        }
    }
    if (kept)
        gait_search_descend(search, best, kept, 0);
}

static bool lists(const char *list, const char *name)
{
    for (const char *item = list; *item; item += strspn(item, ", ")) {
        const size_t length = strcspn(item, ", ");
        if (length == strlen(name) && strncmp(item, name, length) == 0)
            return true;
        item += length;
    }
    return false;
}

static void list_estimates(gait_fit *fit, const gait_servo_sheet *preset)
{
    char *list = fit->sheet.estimated;
    list[0] = '\0';
    for (int i = 0; i <= FIGURES; i++) {
        const char *name = i < FIGURES ? gait_fit_figures[i].name : "resolution";
        if (i < FIGURES ? fit->standings[i] == GAIT_FIGURE_FITTED : !lists(preset->estimated, name))
            continue;
        gait_text_append(list, GAIT_TEXT_SIZE, list[0] ? ", " : "");
        gait_text_append(list, GAIT_TEXT_SIZE, name);
    }
}

static gait_fit_replay replay(const gait_servo_sheet *sheet, const gait_rig *rig,
                              const gait_servo_log *log)
{
    gait_fit_replay result = {.angles = GAIT_NEW(double, log->count)};
    gait_rig_replay(rig, sheet, log, TIMESTEP, result.angles);
    for (int i = 0; i < log->count; i++)
        result.offset += (log->rows[i].angle - result.angles[i]) / log->count;
    for (int i = 0; i < log->count; i++) {
        result.angles[i] += result.offset;
        result.error += pow(result.angles[i] - log->rows[i].angle, 2) / log->count;
    }
    result.error = sqrt(result.error);
    return result;
}

// Catches a sensor that is wired backwards, scaled wrongly or not connected, before any search.
static bool check_following(const gait_servo_log *log, bool *moves, gait_error *error)
{
    double target = 0, angle = 0, targets = 0, angles = 0, shared = 0, pursuit = 0;
    for (const gait_log_row *row = log->rows; row < log->rows + log->count; row++) {
        target += row->target / log->count;
        angle += row->angle / log->count;
    }
    for (const gait_log_row *row = log->rows; row < log->rows + log->count; row++) {
        targets += pow(row->target - target, 2) / log->count;
        angles += pow(row->angle - angle, 2) / log->count;
        shared += (row->target - target) * (row->angle - angle) / log->count;
        if (row > log->rows)
            pursuit += (row[-1].target - target) * (row->angle - row[-1].angle);
    }
    *moves = sqrt(targets) > LEAST_NOISE;
    if (!*moves)
        return true;
    // A servo that lags far behind may be opposite its target, but still heads for it.
    if (shared < -0.3 * sqrt(targets * angles) && pursuit < 0)
        return gait_reject(error, "the angle moves against the target; change the sign of one");
    const double ratio = sqrt(angles / targets);
    return (ratio > 0.05 && ratio < 5) ||
           gait_reject(error,
                       "the angle moves %.2g times as far as the target; check the sensor, and "
                       "state units in the headings, as in 'angle (deg)'",
                       ratio);
}

bool gait_fit_servo(gait_fit *fit, const gait_servo_sheet *preset, const gait_rig *rig,
                    const gait_servo_log *log, gait_error *error)
{
    bool moves = false;
    if (!check_following(log, &moves, error))
        return false;
    fit->sheet = *preset;
    for (int i = 0; i < FIGURES; i++)
        fit->standings[i] = GAIT_FIGURE_KEPT;
    if (moves) {
        gait_search search = gait_search_begin(preset, rig, log, TIMESTEP);
        gait_candidate best = find_best(&search);
        judge(fit, &search, &best);
        fit->sheet = gait_search_sheet(&search, &best);
        fit->sheet.resolution = preset->resolution;
        free(search.misses);
    }
    list_estimates(fit, preset);
    fit->before = replay(preset, rig, log);
    fit->after = replay(&fit->sheet, rig, log);
    return true;
}

void gait_fit_free(gait_fit *fit)
{
    free(fit->before.angles);
    free(fit->after.angles);
}
