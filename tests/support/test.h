// Included by every test: cmocka, a scratch folder and a way to run the program.
#ifndef GAIT_TESTS_SUPPORT_TEST_H
#define GAIT_TESTS_SUPPORT_TEST_H

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Fails on NaN too. cmocka's own assert_float_equal rounds to float.
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
// For a call that returns false or NULL and fills `error`, whose message is shown on failure.
#define assert_ok(call, error) check_ok((call) ? NULL : (error).message, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *expression,
                const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(const char *failure, const char *file, int line);

// Every string below lasts until the test program ends, when the scratch folder is removed.
const char *scratch_path(const char *name);                   // "" is the folder itself
const char *scratch_file(const char *name, const char *text); // writes it, and returns its path
const char *scratch_bytes(const char *name, const void *bytes, size_t size);
void write_bytes(const char *path, const void *bytes, size_t size); // keeps no string
const char *file_text(const char *path);

typedef struct {
    int status; // the exit code, or 128 plus the signal
    const char *out, *err;
} command_result;

// Both run through the shell, in the scratch folder: run_gaitlab("train quad --steps %d", 100).
command_result run_shell(const char *format, ...) GAIT_PRINTF(1, 2);
#define run_gaitlab(...) run_shell("'" GAIT_PROGRAM "' " __VA_ARGS__)

#endif
