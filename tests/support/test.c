#include "tests/support/test.h"

#include "base/file.h"
#include "base/memory.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;
static pid_t scratch_owner; // a forked child must leave the folder alone
static char **strings;
static int string_count;

void check_near(double actual, double expected, double tolerance, const char *expression,
                const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.12g, not %.12g within %g\n", expression, actual, expected, tolerance);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("'%s' is not in: %s\n", part, text ? text : "NULL");
    _fail(file, line);
}

void check_ok(const char *failure, const char *file, int line)
{
    if (!failure)
        return;
    print_error("%s\n", failure);
    _fail(file, line);
}

static const char *keep(char *text)
{
    *GAIT_APPEND(strings, string_count) = text;
    return text;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch) {
        const char *temporary = getenv("TMPDIR");
        scratch = gait_format("%s/gaitlab-test-XXXXXX", temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(scratch));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    return keep(gait_format("%s/%s", scratch, name));
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    const char *folder = keep(gait_format("%.*s", (int)(strrchr(path, '/') - path), path));
    gait_error error;
    assert_ok(gait_folder_make(folder, &error), error);
    write_bytes(path, bytes, size);
    return path;
}

const char *scratch_file(const char *name, const char *text)
{
    return scratch_bytes(name, text, strlen(text));
}

const char *file_text(const char *path)
{
    gait_error error;
    size_t size = 0;
    char *text = gait_file_read(path, SIZE_MAX, &size, &error);
    assert_ok(text, error);
    return keep(text);
}

command_result run_shell(const char *format, ...)
{
    char command[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    const int status = system(
        keep(gait_format("cd '%s' && (%s\n) </dev/null >.out 2>.err", scratch_path(""), command)));
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            file_text(scratch_path(".out")), file_text(scratch_path(".err"))};
}
