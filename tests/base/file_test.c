#include "base/file.h"

#include "tests/support/test.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define assert_reads_as(bytes, expected) reads_as(bytes, sizeof(bytes) - 1, expected)

static void reads_as(const char *bytes, size_t size, const char *expected)
{
    gait_error error;
    char *text = gait_file_read_text(scratch_bytes("歩 行.txt", bytes, size), 100, &error);
    assert_ok(text, error);
    assert_string_equal(text, expected);
    free(text);
}

static void text_reads_the_same_however_it_was_saved(void **state)
{
    (void)state;
    assert_reads_as("", "");
    assert_reads_as("x\r\ny\rz\n", "x\ny\nz\n");
    assert_reads_as("\xef\xbb\xbf膝\n", "膝\n");
    assert_reads_as("\xff\xfe\x9d\x81\r\0\n\0", "膝\n");
    assert_reads_as("\xfe\xff\x81\x9d\0\n", "膝\n");
}

static void binary_endless_and_missing_files_are_refused(void **state)
{
    (void)state;
    gait_error error;
    assert_null(gait_file_read_text(scratch_bytes("binary", "a\0b", 3), 100, &error));
    assert_contains(error.message, "binary: not a text file");
    assert_null(gait_file_read_text("/dev/zero", 10000, &error));
    assert_contains(error.message, "limit of 10000");
    assert_null(gait_file_read_text(scratch_path("absent"), 100, &error));
    assert_int_equal(error.status, GAIT_BAD_INPUT);
    assert_null(gait_file_read_text(scratch_path(""), 100, &error));
}

static void a_write_that_runs_out_of_room_keeps_the_old_contents(void **state)
{
    (void)state;
    const char *path = scratch_file("kept", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    gait_error error;
    const bool written = gait_file_write(path, "too long", 8, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_int_equal(error.status, GAIT_FAILED);
    assert_string_equal(file_text(path), "old");
    assert_string_equal(run_shell("ls kept*").out, "kept\n");
}

static void a_write_goes_through_a_link(void **state)
{
    (void)state;
    const char *target = scratch_file("target", "old"), *link = scratch_path("link");
    assert_int_equal(symlink(target, link), 0);
    gait_error error;
    assert_ok(gait_file_write(link, "new", 3, &error), error);
    assert_string_equal(file_text(target), "new");
}

static void a_file_is_not_taken_for_a_folder(void **state)
{
    (void)state;
    gait_error error;
    assert_ok(gait_folder_make(scratch_path("a/b/c"), &error), error);
    assert_false(gait_folder_make(scratch_file("a/b/c/d", ""), &error));
}

static void bundled_files_are_found_by_name_and_misspellings_are_met(void **state)
{
    (void)state;
    const gait_asset_kind robots = {"robots", ".xml", "robot"};
    gait_error error;
    char *path = gait_asset_find(robots, "Quad", &error);
    assert_ok(path, error);
    assert_contains(file_text(path), "<mujoco");
    free(path);
    assert_null(gait_asset_find(robots, "qaud", &error));
    assert_contains(error.message, "did you mean 'quad'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_reads_the_same_however_it_was_saved),
        cmocka_unit_test(binary_endless_and_missing_files_are_refused),
        cmocka_unit_test(a_write_that_runs_out_of_room_keeps_the_old_contents),
        cmocka_unit_test(a_write_goes_through_a_link),
        cmocka_unit_test(a_file_is_not_taken_for_a_folder),
        cmocka_unit_test(bundled_files_are_found_by_name_and_misspellings_are_met),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
