#include "tests/robots/bodies.h"

#include <jansson.h>
#include <string.h>

// The one that the manual builds.
static void write_hexapod(void)
{
    const char *xml = strstr(file_text(GAIT_SOURCE_DIR "/docs/your-own-robot.md"), "<mujoco");
    scratch_bytes("hexapod.xml", xml, (size_t)(strstr(xml, "```") - xml));
}

static void the_manuals_hexapod_stands(void **state)
{
    (void)state;
    write_hexapod();
    const command_result result = run_gaitlab("check hexapod.xml --json");
    assert_int_equal(result.status, 0);
    json_t *report = json_loads(result.out, 0, NULL);
    assert_near(json_number_value(json_object_get(report, "mass")), 0.6 + 6 * 0.08, 1e-9);
    assert_int_equal(json_array_size(json_object_get(report, "actuators")), 12);
    assert_true(json_is_true(json_object_get(report, "stands")));
    assert_int_equal(json_array_size(json_object_get(report, "suspicions")), 0);

    // Each knee has a sixth of the weight at 6 cm, less its own shin's at 3 cm.
    double knees = 0;
    for (size_t i = 2; i <= 12; i += 2)
        knees += json_number_value(json_object_get(
            json_array_get(json_object_get(report, "links"), i), "standing_torque"));
    assert_near(knees / 6, 9.81 * (1.08 / 6 * 0.06 - 0.02 * 0.03), 0.003);

    assert_string_equal(json_string_value(json_object_get(report, "up")), "z");
    assert_string_equal(json_string_value(json_object_get(report, "forward")), "x");
    assert_int_equal(json_array_size(json_object_get(report, "legs")), 6);
    const json_t *last =
        json_object_get(json_array_get(json_object_get(report, "legs"), 5), "actuators");
    assert_string_equal(json_string_value(json_array_get(last, 1)), "r3_knee");
    assert_true(json_is_null(json_object_get(report, "cannot_walk")));
    json_decref(report);
}

static void the_robot_is_shown_as_its_flags_made_it(void **state)
{
    (void)state;
    write_hexapod();
    const command_result result =
        run_gaitlab("check hexapod.xml --strength 0.05 --backlash 7deg --payload 1kg");
    assert_contains(result.out, "2.08 kg");
    assert_contains(result.out, "servo   0.054");
    assert_contains(result.out, "backlash 7 deg");
    write_robot((build){.limb = DOG_LEG, .rows = 2, .names = CODES, .spacing = 0.06});
    assert_null(strstr(run_gaitlab("check built.xml").out, "cannot walk"));
    assert_contains(run_gaitlab("check built.xml --strength 0.02").out, "motors are too weak");
}

static void a_weak_servo_is_named(void **state)
{
    (void)state;
    write_hexapod();
    const command_result result = run_gaitlab("check hexapod.xml --servo sg90");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "_knee' needs");
    assert_contains(result.out, "estimated: kp");
}

static void large_torques_are_written_out(void **state)
{
    (void)state;
    const command_result result = run_gaitlab("check crawler-a --scale 10");
    assert_contains(result.out, "servo   10800"); // 1.08 N m, times the scale to the fourth
}

static void train_warns_of_a_slip_of_unit(void **state)
{
    (void)state;
    write_hexapod();
    assert_null(strstr(run_gaitlab("train hexapod.xml --steps 0").err, "warning"));
    run_shell("sed -i 's/-25 25/-0.4 0.4/' hexapod.xml");
    const command_result result = run_gaitlab("train hexapod.xml --steps 0");
    assert_contains(result.err, "warning: joint 'l1_hip' can turn only 0.8 degrees");
    assert_null(strstr(result.err, "r1_hip"));
}

static void a_bad_file_exits_2_with_its_line(void **state)
{
    (void)state;
    scratch_file("bad.xml", "<mujoco>\n<worldbody>\n<body nane='a'/></worldbody></mujoco>");
    const command_result result = run_gaitlab("check bad.xml");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "bad.xml:3: <body> has no attribute 'nane'; did you mean 'name'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manuals_hexapod_stands),
        cmocka_unit_test(the_robot_is_shown_as_its_flags_made_it),
        cmocka_unit_test(a_weak_servo_is_named),
        cmocka_unit_test(large_torques_are_written_out),
        cmocka_unit_test(train_warns_of_a_slip_of_unit),
        cmocka_unit_test(a_bad_file_exits_2_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
