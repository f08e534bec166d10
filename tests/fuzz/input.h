// Fuzz targets hand their input to readers as a file.
#ifndef GAIT_TESTS_FUZZ_INPUT_H
#define GAIT_TESTS_FUZZ_INPUT_H

#include "tests/support/test.h"

#include "robots/load.h"

// Writes an input to the target's one scratch file, and returns its path.
static inline const char *input_file(const uint8_t *data, size_t size)
{
    static const char *path;
    if (!path)
        path = scratch_path("input");
    write_bytes(path, data, size);
    return path;
}

// A robot with two actuators, loaded once.
static inline const gait_robot *crawler(void)
{
    static const gait_robot *robot;
    gait_error error;
    if (!robot)
        assert_ok(robot = gait_robot_load("crawler-a", NULL, &error), error);
    return robot;
}

#endif
