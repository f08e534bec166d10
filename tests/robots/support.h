// What the tests of robot files share.
#ifndef GAIT_TESTS_ROBOTS_SUPPORT_H
#define GAIT_TESTS_ROBOTS_SUPPORT_H

#include "tests/support/test.h"

#include "base/memory.h"
#include "robots/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIXTURE(name) GAIT_SOURCE_DIR "/tests/robots/fixtures/" name

#define assert_vector(actual, ...)                                                                 \
    assert_near(gait_length(gait_sub(actual, (gait_vec3){__VA_ARGS__})), 0, 1e-6)

// `flag` may be NULL.
static inline gait_robot *try_load(const char *path, const char *flag, const char *value,
                                   gait_error *error)
{
    gait_robot_def def = {0};
    gait_params_reset(gait_robot_params, &def);
    if (flag)
        assert_ok(gait_param_set(gait_params_find(gait_robot_params, flag), &def, value, error),
                  *error);
    return gait_robot_load(path, &def, error);
}

static inline gait_robot *load_with(const char *path, const char *flag, const char *value)
{
    gait_error error;
    gait_robot *robot = try_load(path, flag, value, &error);
    assert_ok(robot, error);
    if (!robot)
        abort(); // cmocka has left by now, which the analyser cannot see
    return robot;
}

static inline gait_robot *load(const char *path)
{
    return load_with(path, NULL, NULL);
}

// Writes a scratch file, and returns its path.
GAIT_PRINTF(2, 3) static inline const char *written(const char *name, const char *format, ...)
{
    static char text[1 << 16];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return scratch_file(name, text);
}

// A scratch copy of a file with the first `from` replaced.
static inline const char *edited(const char *path, const char *from, const char *to)
{
    const char *text = file_text(path), *at = strstr(text, from);
    assert_non_null(at);
    return written("edited.xml", "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
}

static inline int joint_index(const gait_robot *robot, const char *name)
{
    gait_error error;
    const int link = gait_robot_find_joint(robot, name, &error);
    assert_ok(link != GAIT_NO_INDEX, error);
    return link;
}

static inline const gait_link *link_of(const gait_robot *robot, const char *joint)
{
    return &robot->links[joint_index(robot, joint)];
}

// NAN if the shapes with these names do not collide.
static inline double friction_between(const gait_robot *robot, const char *a, const char *b)
{
    for (int i = 0; i < robot->pair_count; i++) {
        const char *first = robot->shapes[robot->pairs[i].first].name;
        const char *second = robot->shapes[robot->pairs[i].second].name;
        if ((!strcmp(first, a) && !strcmp(second, b)) || (!strcmp(first, b) && !strcmp(second, a)))
            return robot->pairs[i].friction;
    }
    return NAN;
}

static inline bool has_note(const gait_robot *robot, const char *part)
{
    for (int i = 0; i < robot->note_count; i++)
        if (strstr(robot->notes[i], part))
            return true;
    return false;
}

static inline void assert_refused(const char *path, const char *place, const char *cause)
{
    gait_error error;
    assert_null(gait_robot_load(path, NULL, &error));
    assert_contains(error.message, cause);
    assert_contains(error.message, place);
    assert_int_equal(error.status, GAIT_BAD_INPUT);
}

#endif
