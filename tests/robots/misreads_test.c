// Files that are easy to misread, and other spellings of them, against MuJoCo 3.6 or a closed form.
#include "tests/robots/support.h"
#include "tests/sim/rig.h"

#include "robots/doctor.h"

#include <stb_image_write.h>

#define SLOPE "terrain=slope:30deg timestep=2ms"
#define SLIDES "x", 1, -1.02, 0.04, .flags = SLOPE // with a friction of 0.3
#define CRANKED "rocker", 3, 0.2852, 0.01, 0.5, "base=fixed"
#define HANGS "knee", 4, 1.571, 0.02, .flags = "base=fixed"
#define HELD_UP "knee", 4, 0.02, 0.02, .flags = "base=fixed"

// A file, with the first `from` replaced unless that is NULL.
typedef struct {
    const char *name, *from, *to;
} variant;

typedef struct {
    variant file;
    const char *measure; // "mass", "actuators", the trunk's "x" or "z", or a joint
    double time, value, tolerance;
    double control; // of the first actuator
    const char *flags;
} expectation;

static const char *path_of(variant file)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s%s", FIXTURE("misreads/"), file.name);
    return file.from ? edited(path, file.from, file.to) : path;
}

static double measure(const expectation *row)
{
    rig made = rig_load(path_of(row->file), row->flags ? row->flags : "");
    if (made.robot->actuator_count > 0)
        gait_world_control(made.world, 0, row->control);
    rig_at(&made, row->time);
    const gait_vec3 at = made.now->links[made.robot->root].pose.position;
    const double values[] = {made.robot->mass, made.robot->actuator_count, at.x, at.z};
    const char *const names[] = {"mass", "actuators", "x", "z"};
    double value = NAN;
    for (int i = 0; i < GAIT_COUNT(names); i++)
        value = strcmp(row->measure, names[i]) == 0 ? values[i] : value;
    if (isnan(value))
        value = made.now->links[joint_index(made.robot, row->measure)].angle;
    rig_free(&made);
    return value;
}

static void check(const expectation *rows, int count)
{
    int failures = 0;
    for (const expectation *row = rows; row < rows + count; row++) {
        const double value = measure(row);
        if (fabs(value - row->value) <= row->tolerance)
            continue;
        print_error("%s %s: %s is %g, not %g\n", row->file.name, row->file.to ? row->file.to : "",
                    row->measure, value, row->value);
        failures++;
    }
    assert_int_equal(failures, 0);
}

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static void mjcf_masses_are_those_of_mujoco(void **state)
{
    (void)state;
    static const expectation rows[] = {
        {{"comment-three-dashes.xml"}, "mass", 0, 0.8, 1e-9},
        {{"comment-three-dashes.xml", "left --->", "- left -- -----><!----><![CDATA[<!--]]>"},
         "mass",
         0,
         0.8,
         1e-9},
        {{"fit-bounding-box.xml"}, "mass", 0, 0.96, 1e-6},
        {{"fit-bounding-box.xml", "\"box\"", "'sphere'"}, "mass", 0, 2.14466, 1e-5},
        {{"fit-bounding-box.xml", "\"box\"", "'cylinder' fitscale='2'"}, "mass", 0, 10.0531, 1e-4},
        {{"mesh-inline-faces.xml"}, "mass", 0, 0.108, 1e-6},
        {{"mesh-inline-faces.xml", "exact", "convex"}, "mass", 0, 0.204, 1e-6},
        {{"total-mass-scenery.xml"}, "mass", 0, 0.5, 1e-9},
        {{"total-mass-scenery.xml", "<worldbody>", "<worldbody><geom size='1' pos='9 0 0'/>"},
         "mass",
         0,
         0.5,
         1e-9},
        {{"mesh-beside-include.xml"}, "mass", 0, 0.16, 1e-6},
        {{"bound-inertia-tilted.xml"}, "spin", 1, 0.6668, 0.01, 1, "timestep=1ms"},
        {{"bound-inertia-tilted.xml", "boundinertia=\".001\"", "balanceinertia='true'"},
         "spin",
         1,
         0.9532,
         0.01,
         1,
         "timestep=1ms"},
        {{"default-euler-under-quat.xml"}, "spin", 1, 0.577, 0.01, 1, "timestep=1ms"},
        {{"default-euler-under-quat.xml", "quat=\"1 0 0 0\"", "zaxis='0 0 1'"},
         "spin",
         1,
         3.003,
         0.01,
         1,
         "timestep=1ms"},
    };
    check(rows, GAIT_COUNT(rows));
}

static void mjcf_actuators_and_joints_move_as_in_mujoco(void **state)
{
    (void)state;
    static const expectation rows[] = {
        {{"default-velocity-gain.xml"}, "arm", 3, 0.4242, 0.01},
        {{"default-velocity-gain.xml", "velocity kv=\".4\"", "adhesion gain='1' ctrlrange='0 1'"},
         "arm",
         3,
         0.1926,
         0.01},
        {{"default-velocity-forcerange.xml"}, "arm", 3, 1.036, 0.01},
        {{"default-general-motor.xml"}, "arm", 3, 1.036, 0.01, -0.8},
        {{"default-unused.xml"}, "arm", 3, 0.1926, 0.01},
        {{"default-unused.xml", "<general", "<geom shellinertia='true'/><muscle/><general"},
         "arm",
         3,
         0.1926,
         0.01},
        {{"backlash-one-sided.xml"}, "arm", 3, 0.03883, 0.001},
        {{"backlash-one-sided.xml", "0 1 0\" range=\"0 2", "0 -1 0\" range=\"0 2"},
         "arm",
         3,
         0.00392,
         0.001},
        {{"actuator-filter.xml"}, "arm", 0.5, -0.4762, 0.005, -0.8, "timestep=1ms"},
        {{"actuator-filter.xml", "\"filter\"", "'filterexact' delay='.2'"},
         "arm",
         0.7,
         -0.4762,
         0.005,
         -0.8,
         "timestep=1ms"},
        {{"actuator-dc-motor.xml"}, "spin", 1, 3.6, 0.02, 1, "timestep=1ms"},
        // Held to its force limit, it gathers speed evenly.
        {{"actuator-dc-motor.xml", "ctrlrange", "forcerange='-.001 .001' ctrlrange"},
         "spin",
         1,
         1,
         0.01,
         1,
         "timestep=1ms"},
        {{"actuator-dc-motor.xml", "gainprm=\".02\"", "gainprm='.005'"},
         "spin",
         1,
         3.6,
         0.02,
         4,
         "timestep=1ms"},
        {{"joint-in-frame.xml"}, "arm", 3, 0.3664, 0.01},
        {{"range-equal-ends.xml"}, "arm", 3, 1.571, 0.01},
        {{"range-equal-ends.xml", "range=\"1", "limited='true' range=\"1"},
         "arm",
         3,
         0.1745,
         0.001},
        {{"loop-site-fromto.xml"}, "coupler", 3, -0.4573, 0.01, 0.5},
    };
    check(rows, GAIT_COUNT(rows));
}

static void tendons_and_equalities_hold_as_in_mujoco(void **state)
{
    (void)state;
    static const expectation rows[] = {
        {{"equality-locks-joint.xml"}, "knee", 3, 0.3, 0.001},
        {{"equality-locks-joint.xml", "name=\"knee\"", "name='knee' ref='-30'"},
         "knee",
         3,
         -0.2236,
         0.001},
        {{"tendon-range.xml"}, "knee", 4, 0.1256, 0.003, -0.4},
        {{"tendon-range.xml", "range=\"-1 .3\"", "stiffness='1e3' springlength='-1 .3'"},
         "knee",
         4,
         0.1256,
         0.003,
         -0.4},
        {{"tendon-range.xml"}, "knee", 4 * 1.4142, 0.1256, 0.003, -0.4, "scale=2"},
        {{"tendon-actuator.xml"}, "knee", 3, -0.36, 0.003, -0.5},
        {{"tendon-actuator.xml", "kp=\"4\"", "kp='1' gear='-2'"}, "knee", 3, -0.36, 0.003, 1},
        {{"tendon-actuator.xml"}, "knee", 3, -0.36, 0.003, -0.5, "timestep=50ms"},
        {{"tendon-equality.xml"}, "knee", 4, 0.7452, 0.003, -0.4},
        {{"tendon-equality.xml", "tendon tendon1=\"cord\"",
          "joint joint1='knee' joint2='hip' polycoef='0 -2'"},
         "knee",
         4,
         0.7452,
         0.003,
         -0.4},
    };
    check(rows, GAIT_COUNT(rows));
}

#define HILL                                                                                       \
    "nrow=\"4\" ncol=\"4\" size=\"1 1 .2 .1\" elevation=\"0 0 0 0  0 1 1 0  0 1 1 0  0 0 0 0\""

static void a_height_field_bears_a_ball(void **state)
{
    (void)state;
    // A terrace, whose first row in the text and the image is the one furthest along y.
    const unsigned char pixels[] = {9, 9, 9, 9, 9, 9, 1, 1};
    assert_true(stbi_write_png(scratch_path("terrace.png"), 2, 4, 1, pixels, 2));
    const struct {
        int32_t rows, columns;
        float heights[8];
    } binary = {4, 2, {1, 1, 9, 9, 9, 9, 9, 9}};
    scratch_bytes("terrace.bin", &binary, sizeof binary);
    static const expectation rows[] = {
        {{"height-field.xml"}, "z", 1, 0.25, 0.001},
        {{"height-field.xml", "hfield=\"hill\"", "hfield='hill' pos='0 0 -1'"},
         "z",
         1,
         -0.75,
         0.001},
        {{"height-field.xml", HILL, "size='1 1 .2 .1' file='terrace.png'"}, "z", 1, 0.25, 0.001},
        {{"height-field.xml", HILL, "size='1 1 .2 .1' file='terrace.bin'"}, "z", 1, 0.25, 0.001},
        // In a groove at 45 degrees it rests on both sides.
        {{"height-field.xml", HILL, "nrow='3' ncol='2' size='1 .2 .2 .1' elevation='1 1 0 0 1 1'"},
         "z",
         3,
         0.0707,
         0.001},
        {{"height-field.xml", "1 1 .2 .1", ".01 .01 .2 .1"}, "z", 1, 0.26 - 4.905, 0.05},
    };
    check(rows, GAIT_COUNT(rows));
}

static void urdf_extensions_are_read(void **state)
{
    (void)state;
    static const expectation rows[] = {
        {{"gazebo-friction-attributes.urdf"}, SLIDES},
        {{"gazebo-friction-attributes.urdf", "mu1=\"0.3\" mu2=\"0.3\"", "mu1='.1' mu2='.5'"},
         SLIDES},
        {{"gazebo-friction-nested-bullet.urdf"}, SLIDES},
        {{"gazebo-friction-comment.urdf"}, SLIDES},
        {{"gazebo-spring.urdf"}, "swing", 3, 0.6, 0.01, .flags = "base=fixed"},
        {{"gazebo-spring.urdf", "<springReference>0.8</springReference>",
          "<axis><dynamics><spring_reference>-.8</spring_reference></dynamics></axis>"},
         "swing",
         3,
         -0.6,
         0.01,
         .flags = "base=fixed"},
        {{"gazebo-loop-joint.urdf"}, CRANKED},
        {{"gazebo-loop-joint.urdf", "<pose>0.01 0 -0.09", "<pose relative_to='base'>.13 0 -.09"},
         CRANKED},
        {{"loop-joint.urdf"}, CRANKED},
        {{"loop-joint.urdf", "effort=\"0\"", "effort='1'"}, CRANKED},
        {{"loop-joint.urdf", "\"continuous\"", "'fixed'"}, "rocker", 3, 0, 0.01, 0.5, "base=fixed"},
    };
    check(rows, GAIT_COUNT(rows));
}

#define AXLE "<joint name=\"fl_axle\" type=\"continuous\">"

static void urdf_joints_without_a_motor_are_free(void **state)
{
    (void)state;
    static const expectation rows[] = {
        {{"passive-zero-effort.urdf"}, HANGS},
        {{"passive-zero-effort.urdf", "effort=\"0\"", ""}, HANGS},
        {{"passive-zero-effort.urdf", "effort=\"1.5\"", "effort='0'"}, HELD_UP},
        {{"passive-no-transmission.urdf"}, HANGS},
        {{"passive-no-transmission.urdf", "<transmission",
          "<ros2_control><joint "
          "name='knee'><state_interface/></joint></ros2_control><transmission"},
         HANGS},
        {{"passive-no-transmission.urdf", "<transmission",
          "<ros2_control><joint "
          "name='knee'><command_interface/></joint></ros2_control><transmission"},
         HELD_UP},
        {{"wheels-roll.urdf"},
         "fl_axle",
         1,
         -17.8,
         0.9,
         .flags = "terrain=slope:10deg timestep=2ms"},
        {{"wheels-roll.urdf", "effort=\"0.1\"", "effort='0'"}, "actuators", 0, 1, 0},
    };
    check(rows, GAIT_COUNT(rows));
}

static void a_wheel_with_a_motor_takes_a_speed(void **state)
{
    (void)state;
    rig cart = rig_load(
        path_of((variant){"wheels-roll.urdf", AXLE, AXLE "<limit effort='.5' velocity='20'/>"}),
        "base=fixed");
    assert_int_equal(cart.robot->actuators[1].type, GAIT_ACTUATOR_WHEEL);
    assert_near(cart.robot->actuators[1].action_high, 20, 1e-9);
    gait_world_aim(cart.world, 1, 7);
    rig_at(&cart, 1);
    assert_near(gait_world_drive(cart.world, 1).rate, 7, 0.01);
    rig_free(&cart);
}

static void a_tendon_actuator_is_aimed_at_its_own_angle(void **state)
{
    (void)state;
    rig arm = rig_load(path_of((variant){"tendon-actuator.xml", "kp=\"4\"", "kp='4000'"}), "");
    gait_world_aim(arm.world, 0, -0.4);
    rig_at(&arm, 3);
    const gait_link_state *links = arm.now->links;
    assert_near(gait_world_read_angle(arm.world, 0), links[0].angle + links[1].angle / 2, 1e-12);
    assert_near(gait_world_read_angle(arm.world, 0), -0.4, 0.001);
    // At the knee it balances the spring and the shin's weight.
    const double weight = 0.1 * 9.81 * 0.05 * cos(links[0].angle + links[1].angle);
    assert_near(gait_world_drive(arm.world, 0).torque / 2, 0.5 * links[1].angle - weight, 1e-4);
    rig_free(&arm);
}

static void collect(void *said, const char *suspicion)
{
    gait_text_append(said, 4096, suspicion);
}

static void doubts_are_said(void **state)
{
    (void)state;
    static const struct {
        variant file;
        const char *words;
    } rows[] = {
        {{"centre-of-mass-outside.urdf"},
         "link 'rl_leg' is 0.1 m across, but its centre of mass lies 0.4 m outside"},
        {{"impossible-inertia.urdf"}, "trunk (impossible-inertia.urdf:4)"},
        {{"bound-inertia-tilted.xml", ".002 .002 .0001", ".1 .002 .002"}, "rotor (edited.xml:7)"},
        {{"gazebo-friction-unequal.urdf"}, "mu1 and mu2: fl_leg"},
        {{"gazebo-friction-comment.urdf", "0.3", "0,3"}, "left out: mu1 (edited.xml:19)"},
        {{"default-euler-under-quat.xml"}, "outranks a quat: default-euler-under-quat.xml:7"},
        {{"range-equal-ends.xml"}, "is no limit: range-equal-ends.xml:5"},
        {{"tendon-range.xml", "<tendon>", "<keyframe><key qpos='.2'/></keyframe><tendon>"},
         "qpos is short"},
        {{"passive-zero-effort.urdf"}, "passive, since others have one: knee"},
    };
    for (int i = 0; i < GAIT_COUNT(rows); i++) {
        gait_robot *robot = load(path_of(rows[i].file));
        char said[4096] = "";
        for (int k = 0; k < robot->note_count; k++)
            collect(said, robot->notes[k]);
        gait_robot_examine(robot, collect, said);
        assert_contains(said, rows[i].words);
        gait_robot_destroy(robot);
    }
}

static void what_cannot_be_read_is_refused(void **state)
{
    (void)state;
    static const struct {
        variant file;
        const char *place, *cause;
    } rows[] = {
        {{"mesh-no-bytes.urdf"}, ".urdf:38:", "'no-bytes.stl' is empty"},
        {{"mesh-no-triangles.urdf"}, ".urdf:38:", "'no-triangles.stl' is empty"},
        {{"loop-joint.urdf", "\"continuous\"", "'prismatic'"}, ":35:", "not modelled"},
        {{"mesh-inline-faces.xml", "2 1 0", "2 1 12"}, ".xml:", "from 0 to 11"},
        {{"height-field.xml", "nrow=\"4\"", "nrow='3'"}, ":4:", "12 numbers, not 16"},
        {{"height-field.xml", "nrow=\"4\"", "nrow='1e9'"}, ":4:", "1025 x 1025"},
        {{"default-unused.xml", "<position", "<position class='muscle'"},
         ":12:",
         "dyntype is not modelled"},
        {{"tendon-equality.xml", "<fixed name=\"cord\">", "<spatial name='cord'/><fixed>"},
         ":16:",
         "<spatial> tendon 'cord'"},
    };
    for (int i = 0; i < GAIT_COUNT(rows); i++)
        assert_refused(path_of(rows[i].file), rows[i].place, rows[i].cause);
}

static void a_short_keyframe_leaves_the_rest_as_written(void **state)
{
    (void)state;
    gait_robot *robot =
        load_with(path_of((variant){"tendon-range.xml", "<tendon>",
                                    "<keyframe><key name='k' qpos='.2'/></keyframe><tendon>"}),
                  "pose", "k");
    assert_near(robot->standing[0].value, 0.2, 0);
    assert_near(robot->standing[1].value, 0, 0);
    gait_robot_destroy(robot);
}

static void format_1_keeps_its_actuators(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int actuators;
    } rows[] = {{"passive-zero-effort.urdf", 2}, {"wheels-roll.urdf", 5}, {"loop-joint.urdf", 3}};
    for (int i = 0; i < GAIT_COUNT(rows); i++) {
        gait_robot_def def = {.format_1 = true};
        gait_params_reset(gait_robot_params, &def);
        gait_error error;
        gait_robot *robot = gait_robot_load(path_of((variant){rows[i].name}), &def, &error);
        assert_ok(robot, error);
        assert_int_equal(robot->actuator_count, rows[i].actuators);
        assert_int_equal(robot->loop_count, 0);
        gait_robot_destroy(robot);
    }
}

static void comments_end_alike_in_utf_16(void **state)
{
    (void)state;
    const char *text = file_text(path_of((variant){"comment-three-dashes.xml"}));
    for (int big = 0; big < 2; big++) {
        unsigned char *wide = GAIT_NEW(unsigned char, 2 * strlen(text) + 2);
        wide[big] = 0xff;
        wide[!big] = 0xfe;
        for (size_t i = 0; text[i]; i++)
            wide[2 + 2 * i + (size_t)big] = (unsigned char)text[i];
        gait_robot *robot = load(scratch_bytes("wide.xml", wide, 2 * strlen(text) + 2));
        assert_near(robot->mass, 0.8, 1e-9);
        gait_robot_destroy(robot);
        free(wide);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mjcf_masses_are_those_of_mujoco),
        cmocka_unit_test(mjcf_actuators_and_joints_move_as_in_mujoco),
        cmocka_unit_test(tendons_and_equalities_hold_as_in_mujoco),
        cmocka_unit_test(a_height_field_bears_a_ball),
        cmocka_unit_test(urdf_extensions_are_read),
        cmocka_unit_test(urdf_joints_without_a_motor_are_free),
        cmocka_unit_test(a_wheel_with_a_motor_takes_a_speed),
        cmocka_unit_test(a_tendon_actuator_is_aimed_at_its_own_angle),
        cmocka_unit_test(doubts_are_said),
        cmocka_unit_test(what_cannot_be_read_is_refused),
        cmocka_unit_test(a_short_keyframe_leaves_the_rest_as_written),
        cmocka_unit_test(format_1_keeps_its_actuators),
        cmocka_unit_test(comments_end_alike_in_utf_16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
