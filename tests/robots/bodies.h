// Robots of many builds, written as MJCF for tests of their anatomy.
#ifndef GAIT_TESTS_ROBOTS_BODIES_H
#define GAIT_TESTS_ROBOTS_BODIES_H

#include "tests/robots/support.h"

#include "train/evaluate/standing.h"

// The limbs are for the left side, with '#' for a limb's name and '~' for a sign that the right
// side reverses. Every joint gets a servo unless its name ends in '_'.
typedef struct {
    const char *limb;
    int rows;                 // 0.2 m apart
    const char *const *names; // left and right, from the front
    double spacing;           // m from the middle plane to a hip; at 0 there is only one side
    const char *arm;          // as `limb`, or NULL
    const char *loop;         // likewise: an equality
    const char *base;         // the trunk's joints; NULL for a free one
    gait_quat turn;           // from x ahead and z up to the file's axes; zero for none
    double torque;            // N m; 0 for plenty
} build;

static const char *const CODES[] = {"FL", "FR", "RL", "RR"};
static const char *const SIDES[] = {"left", "right"};
static const char *const NUMBERS[] = {"n1", "n2", "n3", "n4", "n5", "n6"};

#define ROD(to) "<geom type='capsule' size='.008' mass='.02' fromto='0 0 0 " to "'/>"
#define PITCH(name, more) "<joint name='#_" name "' axis='0 1 0' " more "/>"
// Thigh and shin of 0.1 m, straight down, with more at the end.
#define KNEED(range, more)                                                                         \
    PITCH("hip", range)                                                                            \
    ROD("0 0 -.1") "<body pos='0 0 -.1'>" PITCH("knee", range) ROD("0 0 -.1") more "</body>"
#define FOOT(tilt)                                                                                 \
    "<body name='#_foot' pos='0 0 -.1' euler='0 " tilt " 0'>" PITCH(                               \
        "ankle", "") "<geom type='box' size='.05 .02 .005' pos='.015 0 -.02' mass='.02'/></body>"

#define DOG_LEG KNEED("", "")
#define SPIDER_LEG                                                                                 \
    "<joint name='#_hip' axis='0 0 1' range='-30 30'/>" ROD("0 ~.1 0") "<body pos='0 ~.1 "         \
                                                                       "0'><joint name='#_knee' "  \
                                                                       "axis='1 0 0' range='-30 "  \
                                                                       "30'/>" ROD(                \
                                                                           "0 ~.01 -.05") "</"     \
                                                                                          "body>"
#define HANGING_ARM                                                                                \
    "<body pos='0 ~.055 .08'><joint name='#_shoulder' axis='1 0 0'/>" ROD(                         \
        "0 0 -.08") "<body pos='0 0 -.08'>" PITCH("elbow", "") ROD("0 0 -.1") "</body></body>"

static inline void write_part(FILE *file, const char *text, const char *name, bool right)
{
    for (; text && *text; text++) {
        if (*text == '#')
            fputs(name, file);
        else if (*text != '~' || right)
            fputc(*text == '~' ? '-' : *text, file);
    }
}

static inline void write_servos(FILE *file, const char *text, const char *name)
{
    static const char start[] = "<joint name='#";
    while (text && (text = strstr(text, start))) {
        text += strlen(start);
        const int length = (int)strcspn(text, "'");
        if (text[length - 1] != '_')
            fprintf(file, "<position name='%s%.*s' joint='%s%.*s'/>", name, length, text, name,
                    length, text);
    }
}

// The trunk weighs 1 kg, and the file has no floor.
static inline const char *write_robot(build b)
{
    const char *path = scratch_path("built.xml");
    FILE *file = fopen(path, "w");
    const gait_quat q = hypot(b.turn.w, gait_length((gait_vec3){b.turn.x, b.turn.y, b.turn.z})) > 0
                            ? b.turn
                            : GAIT_NO_ROTATION;
    const double torque = b.torque > 0 ? b.torque : 5;
    fprintf(file,
            "<mujoco><default><joint damping='.1' armature='.002'/><geom conaffinity='0'/>"
            "<position kp='20' forcerange='%g %g'/></default><worldbody><body name='trunk'>%s"
            "<frame quat='%.17g %.17g %.17g %.17g'><geom type='box' size='%g .04 .015' mass='1'/>",
            -torque, torque, b.base ? b.base : "<freejoint/>", q.w, q.x, q.y, q.z,
            0.1 * b.rows - 0.07);
    const int step = b.spacing > 0 ? 1 : 2;
    for (int i = 0; i < 2 * b.rows; i += step) {
        const int row = i / 2;
        fprintf(file, "<body pos='%g %g 0'>", 0.1 * (b.rows - 1) - 0.2 * row,
                i % 2 ? -b.spacing : b.spacing);
        write_part(file, b.limb, b.names[i], i % 2);
        fputs("</body>", file);
        write_part(file, b.arm, b.names[i], i % 2);
    }
    fputs("</frame></body></worldbody><equality>", file);
    for (int i = 0; i < 2 * b.rows; i += step)
        write_part(file, b.loop, b.names[i], i % 2);
    fputs("</equality><actuator>", file);
    for (int i = 0; i < 2 * b.rows; i += step) {
        write_servos(file, b.limb, b.names[i]);
        write_servos(file, b.arm, b.names[i]);
    }
    fputs("</actuator></mujoco>", file);
    fclose(file);
    return path;
}

static inline gait_world_def plain_world(void)
{
    gait_world_def def = {0};
    gait_params_reset(gait_world_params, &def);
    return def;
}

static inline gait_stand_outcome outcome_of(const gait_robot *robot)
{
    const gait_world_def def = plain_world();
    gait_stand_result result;
    gait_error error;
    assert_ok(gait_test_standing(robot, &def, &result, &error), error);
    free(result.torques);
    return result.outcome;
}

#endif
