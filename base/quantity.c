// Numbers with units, to and from text.
#include "base/geometry.h"
#include "base/memory.h"
#include "base/param.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KILOGRAM_FORCE 9.80665                // N
#define POUND_INCH (4.4482216152605 * 0.0254) // N m

// SI value = number * times / per. Dividing makes "40ms" the very same double as "0.04".
typedef struct {
    const char *symbol;
    double times, per; // `per` is 0 where the number itself divides
} unit_symbol;

static const struct {
    const char *advice;
    unit_symbol symbols[14]; // the first is the one shown to people
} UNITS[] = {
    [GAIT_UNIT_NONE] = {"a number such as 0.5", {{"", 1, 1}}},
    [GAIT_UNIT_TIME] =
        {"a time in s, ms, min or h, such as 1.5s",
         {{"s", 1, 1}, {"ms", 1, 1000}, {"min", 60, 1}, {"h", 3600, 1}, {"us", 1, 1e6}}},
    [GAIT_UNIT_ANGLE] = {"an angle in deg or rad, such as 1.5deg",
                         {{"deg", GAIT_DEGREE, 1}, {"rad", 1, 1}}},
    [GAIT_UNIT_LENGTH] = {"a length in m, cm or mm, such as 1.5cm",
                          {{"m", 1, 1}, {"cm", 1, 100}, {"mm", 1, 1000}, {"in", 0.0254, 1}}},
    [GAIT_UNIT_MASS] = {"a mass in kg or g, such as 1.5kg",
                        {{"kg", 1, 1}, {"g", 1, 1000}, {"oz", 0.45359237, 16}}},
    [GAIT_UNIT_TORQUE] = {"a torque in N·m, kg·cm or oz-in, such as 1.8 kg·cm",
                          {{"Nm", 1, 1},
                           {"Ncm", 1, 100},
                           {"Nmm", 1, 1000},
                           {"mNm", 1, 1000},
                           {"kgcm", KILOGRAM_FORCE, 100},
                           {"kg/cm", KILOGRAM_FORCE, 100}, // wrong, but on many a data sheet
                           {"gcm", KILOGRAM_FORCE, 1e5},
                           {"ozin", POUND_INCH, 16},
                           {"oz/in", POUND_INCH, 16},
                           {"inoz", POUND_INCH, 16},
                           {"lbin", POUND_INCH, 1},
                           {"inlb", POUND_INCH, 1}}},
    [GAIT_UNIT_TURN_RATE] = {"a speed in rad/s, deg/s, rpm or s/60deg, such as 0.1 s/60deg",
                             {{"rad/s", 1, 1},
                              {"deg/s", GAIT_DEGREE, 1},
                              {"rpm", 2 * GAIT_PI, 60},
                              {"rev/min", 2 * GAIT_PI, 60},
                              {"s/60deg", 60 * GAIT_DEGREE, 0},
                              {"s/60", 60 * GAIT_DEGREE, 0},
                              {"ms/60deg", 60000 * GAIT_DEGREE, 0}}},
};

// Other ways to write a part of a symbol, longer before shorter.
static const char *const SPELLINGS[][2] = {
    {"degrees", "deg"}, {"degree", "deg"}, {"°", "deg"},    {"º", "deg"},  {"˚", "deg"},
    {"radians", "rad"}, {"seconds", "s"},  {"second", "s"}, {"secs", "s"}, {"sec", "s"},
    {"grams", "g"},     {"gf", "g"},       {"ozf", "oz"},   {"lbf", "lb"}, {"lbs", "lb"},
    {"inches", "in"},   {"inch", "in"},    {"per", "/"},    {"µ", "u"},    {"μ", "u"},
};
// What may stand between the parts of a compound symbol.
static const char *const JOINERS[] = {" ",  "\t", "\u00a0", "·", "⋅", "∙", "•",
                                      "・", "×",  "*",      ".", "-", "–"};

static const unit_symbol BARE = {"", 1, 1};

// Moves past `part` if the text starts with it.
static bool take(const char **text, const char *part)
{
    const bool there = strncasecmp(*text, part, strlen(part)) == 0;
    *text += there ? strlen(part) : 0;
    return there;
}

// Writes "kgf · cm" as "kgcm". What does not fit is cut off, and so matches no symbol.
static void respell(const char *text, bool compound, char plain[GAIT_QUANTITY_SIZE])
{
    plain[0] = '\0';
    while (take(&text, " ") || take(&text, "\t") || take(&text, "\u00a0"))
        continue;
    for (size_t used = 0; *text && used < GAIT_QUANTITY_SIZE - 4; used = strlen(plain)) {
        const char *const before = text;
        for (int i = 0; i < GAIT_COUNT(JOINERS) && compound && used > 0 && text == before; i++)
            take(&text, JOINERS[i]);
        for (int i = 0; i < GAIT_COUNT(SPELLINGS) && text == before; i++)
            if (take(&text, SPELLINGS[i][0]))
                gait_text_append(plain, GAIT_QUANTITY_SIZE, SPELLINGS[i][1]);
        if (text == before) {
            plain[used] = *text++;
            plain[used + 1] = '\0';
        }
    }
}

// Reads "40 ms". A number with no symbol takes `*symbol`, which is left as the one that applied.
static bool scan(const char *text, gait_unit unit, const unit_symbol **symbol, double *value)
{
    char *rest = NULL;
    const double number = strtod(text, &rest);
    if (rest == text || !isfinite(number))
        return false;
    char plain[GAIT_QUANTITY_SIZE];
    respell(rest, unit == GAIT_UNIT_TORQUE || unit == GAIT_UNIT_TURN_RATE, plain);
    const char *written = gait_trim(plain);
    if (written[0]) {
        const unit_symbol *known = UNITS[unit].symbols;
        while (known->symbol && strcasecmp(known->symbol, written) != 0)
            known++;
        if (!known->symbol)
            return false;
        *symbol = known;
    }
    const double times = (*symbol)->times, per = (*symbol)->per;
    *value = per == 0 ? times / number : number * times / per;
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

bool gait_parse_size(const char *text, gait_range allowed, const char *what, double size[3],
                     gait_error *error)
{
    char *copy = gait_format("%s", text), *rest = copy;
    for (char *sign = copy; (sign = strstr(sign, "×"));) {
        sign[0] = 'x';
        sign[1] = ' ';
    }
    const char *sides[3];
    for (int i = 0; i < 3; i++)
        sides[i] = strsep(&rest, "xX*");
    const unit_symbol *symbol = &BARE;
    bool read = sides[2] && !rest;
    for (int i = 2; i >= 0 && read; i--)
        read = scan(sides[i], GAIT_UNIT_LENGTH, &symbol, &size[i]);
    free(copy);
    if (!read)
        return gait_reject(error, "%s needs three lengths, such as 23 x 12 x 29 mm, not '%s'", what,
                           text);
    const gait_range span = {fmin(size[0], fmin(size[1], size[2])),
                             fmax(size[0], fmax(size[1], size[2]))};
    return check_bounds(text, span, GAIT_UNIT_LENGTH, allowed, what, error);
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
