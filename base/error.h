// Failure as a value. Library code fills a gait_error and returns false or NULL.
#ifndef GAIT_BASE_ERROR_H
#define GAIT_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    GAIT_OK,
    GAIT_BAD_INPUT, // the user can mend it; the program exits 2
    GAIT_FAILED,    // anything else, such as a full disk; the program exits 1
} gait_status;

typedef struct {
    gait_status status;
    char message[1024]; // "quad.xml:41: joint 'knee' has a zero axis; try axis='0 1 0'"
} gait_error;

// Where in a user's file something was written. A NULL file is nowhere, line 0 the whole file.
typedef struct {
    const char *file;
    long line;
} gait_place;

#define GAIT_PRINTF(string, first) __attribute__((format(printf, string, first)))

void gait_error_set(gait_error *error, gait_status status, gait_place place, const char *format,
                    ...) GAIT_PRINTF(4, 5);

// Each fills the error and is false, so that a caller can `return gait_reject(...)`.
#define gait_reject_at(error, place, ...)                                                          \
    (gait_error_set(error, GAIT_BAD_INPUT, place, __VA_ARGS__), false)
#define gait_reject(error, ...) gait_reject_at(error, (gait_place){0}, __VA_ARGS__)
#define gait_fail(error, ...)                                                                      \
    (gait_error_set(error, GAIT_FAILED, (gait_place){0}, __VA_ARGS__), false)

// Puts "file:line: " before a message that was made without knowing its place.
void gait_error_locate(gait_error *error, gait_place place);

// Finds the known name nearest to a misspelt one: set `typed`, offer each name, then read the hint.
typedef struct {
    const char *typed;
    size_t distance; // edits between `typed` and the name in `hint`
    char hint[160];  // "; did you mean 'knee'?", or empty while no name is near
} gait_suggestion;

void gait_suggest(gait_suggestion *suggestion, const char *known);

#endif
