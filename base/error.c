#include "base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 128
};

void gait_error_set(gait_error *error, gait_status status, gait_place place, const char *format,
                    ...)
{
    gait_error made = {.status = status}; // apart, since an argument may be the old message
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
    gait_error_locate(error, place);
}

void gait_error_locate(gait_error *error, gait_place place)
{
    if (!place.file)
        return;
    char line[24] = "";
    if (place.line > 0)
        snprintf(line, sizeof line, ":%ld", place.line);
    gait_error_set(error, error->status, (gait_place){0}, "%s%s: %s", place.file, line,
                   error->message);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_NAME + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void gait_suggest(gait_suggestion *suggestion, const char *known)
{
    const char *typed = suggestion->typed;
    const size_t typed_length = strlen(typed), known_length = strlen(known);
    if (typed_length > LONGEST_NAME || known_length > LONGEST_NAME)
        return;
    const size_t distance = edit_distance(typed, typed_length, known, known_length);
    const size_t shorter = least(typed_length, known_length);
    const bool near = distance <= (shorter + 2) / 3 ||
                      (shorter >= 3 && (strcasestr(known, typed) || strcasestr(typed, known)));
    if (near && (!suggestion->hint[0] || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?", known);
    }
}
