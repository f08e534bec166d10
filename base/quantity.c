// Numbers with units, to and from text.
#include "base/geometry.h"
#include "base/memory.h"
#include "base/param.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// SI value = number * times / per. Dividing makes "40ms" the very same double as "0.04".
typedef struct {
    const char *symbol;
    double times, per;
} unit_symbol;

static const struct {
    const char *advice;
    unit_symbol symbols[5]; // the first is the one shown to people
} UNITS[] = {
    [GAIT_UNIT_NONE] = {"a number such as 0.5", {{"", 1, 1}}},
    [GAIT_UNIT_TIME] = {"a time in s, ms, min or h, such as 1.5s",
                        {{"s", 1, 1}, {"ms", 1, 1000}, {"min", 60, 1}, {"h", 3600, 1}}},
    [GAIT_UNIT_ANGLE] = {"an angle in deg or rad, such as 1.5deg",
                         {{"deg", GAIT_DEGREE, 1}, {"°", GAIT_DEGREE, 1}, {"rad", 1, 1}}},
    [GAIT_UNIT_LENGTH] = {"a length in m, cm or mm, such as 1.5cm",
                          {{"m", 1, 1}, {"cm", 1, 100}, {"mm", 1, 1000}}},
    [GAIT_UNIT_MASS] = {"a mass in kg or g, such as 1.5kg", {{"kg", 1, 1}, {"g", 1, 1000}}},
};

static const unit_symbol BARE = {"", 1, 1};

// Reads "40 ms". A number with no symbol takes `*symbol`, which is left as the one that applied.
static bool scan(const char *text, gait_unit unit, const unit_symbol **symbol, double *value)
{
    char *rest = NULL;
    const double number = strtod(text, &rest);
    char written[8] = "", extra = 0;
    if (rest == text || !isfinite(number) || sscanf(rest, "%7s %c", written, &extra) == 2)
        return false;
    if (written[0]) {
        const unit_symbol *known = UNITS[unit].symbols;
        while (known->symbol && strcasecmp(known->symbol, written) != 0)
            known++;
        if (!known->symbol)
            return false;
        *symbol = known;
    }
    *value = number * (*symbol)->times / (*symbol)->per;
    return unit != GAIT_UNIT_ANGLE || *symbol != &BARE || number == 0;
}

static bool refuse_form(const char *text, gait_unit unit, const char *what, gait_error *error)
{
    return gait_reject(error, "%s needs %s, not '%s'", what, UNITS[unit].advice, text);
}

static bool check_bounds(const char *text, gait_range value, gait_unit unit, gait_range allowed,
                         const char *what, gait_error *error)
{
    if (value.low >= allowed.low && value.high <= allowed.high)
        return true;
    char low[GAIT_QUANTITY_SIZE], high[GAIT_QUANTITY_SIZE];
    gait_quantity_brief(allowed.low, unit, low);
    gait_quantity_brief(allowed.high, unit, high);
    return gait_reject(error, "%s must be from %s to %s, not %s", what, low, high, text);
}

bool gait_parse_quantity(const char *text, gait_unit unit, gait_range allowed, const char *what,
                         double *value, gait_error *error)
{
    const unit_symbol *symbol = &BARE;
    double parsed = 0;
    if (strstr(text, "..") || !scan(text, unit, &symbol, &parsed))
        return refuse_form(text, unit, what, error);
    if (!check_bounds(text, (gait_range){parsed, parsed}, unit, allowed, what, error))
        return false;
    *value = parsed;
    return true;
}

bool gait_parse_range(const char *text, gait_unit unit, gait_range allowed, const char *what,
                      gait_range *value, gait_error *error)
{
    const char *dots = strstr(text, "..");
    char *first = gait_format("%.*s", dots ? (int)(dots - text) : (int)strlen(text), text);
    const unit_symbol *symbol = &BARE;
    gait_range parsed = {0};
    const bool scanned = scan(dots ? dots + 2 : text, unit, &symbol, &parsed.high) &&
                         scan(first, unit, &symbol, &parsed.low);
    free(first);
    if (!scanned || (dots && strstr(dots + 1, "..")))
        return refuse_form(text, unit, what, error);
    if (parsed.low > parsed.high)
        return gait_reject(error, "%s runs backwards in '%s'; put the lower end first", what, text);
    if (!check_bounds(text, parsed, unit, allowed, what, error))
        return false;
    *value = parsed;
    return true;
}

void gait_quantity_brief(double value, gait_unit unit, char text[GAIT_QUANTITY_SIZE])
{
    const unit_symbol usual = UNITS[unit].symbols[0];
    snprintf(text, GAIT_QUANTITY_SIZE, "%g%s", value / usual.times, usual.symbol);
}

void gait_quantity_text(double value, gait_unit unit, char text[GAIT_QUANTITY_SIZE])
{
    for (const unit_symbol *symbol = UNITS[unit].symbols; symbol->symbol; symbol++) {
        for (int digits = 15; digits <= 17; digits++) {
            char number[GAIT_QUANTITY_SIZE];
            snprintf(number, sizeof number, "%.*g", digits, value / symbol->times);
            stpcpy(stpcpy(text, number), symbol->symbol);
            if (strtod(number, NULL) * symbol->times == value)
                return;
        }
    }
}
