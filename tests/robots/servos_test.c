#include "tests/support/test.h"

#include "base/memory.h"
#include "robots/load.h"
#include "robots/servo_sheet.h"
#include "sim/physics/conditions.h"

#include <stdlib.h>
#include <string.h>

static gait_robot *try_load(const char *name, const char *servo, gait_imu imu, gait_error *error)
{
    gait_robot_def def = {0};
    gait_params_reset(gait_robot_params, &def);
    snprintf(def.servo, sizeof def.servo, "%s", servo);
    def.imu = imu;
    return gait_robot_load(name, &def, error);
}

static void data_sheets_units_are_read(void **state)
{
    (void)state;
    static const struct {
        gait_unit unit;
        double value;
        const char *texts[12];
    } cases[] = {
        {GAIT_UNIT_TORQUE,
         0.980665,
         {"10 kg·cm", "10kgf·cm", "10 kg-cm", "10 Kg.cm", "10 kg/cm", "10 kgf cm", "10000 gf*cm",
          "98.0665 N·cm", "980.665 mN·m", "0.980665 N m", "0.980665"}},
        {GAIT_UNIT_TORQUE, 0.706155, {"100 oz-in", "100 ozf·in", "100 in-oz", "6.25 lb-inch"}},
        {GAIT_UNIT_TURN_RATE,
         5.235988,
         {"0.2 s/60deg", "0.2s/60°", "0.2 sec / 60 degrees", "0.2 Sec/60º", "200 ms/60°", "50 RPM",
          "300 °/s", "300 deg/sec", "5.235988 rad/s", "0.2 seconds per 60 degrees"}},
    };
    const gait_range any = {0, 1000};
    gait_error error;
    double value = 0;
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        for (const char *const *text = cases[i].texts; *text; text++) {
            assert_ok(gait_parse_quantity(*text, cases[i].unit, any, "it", &value, &error), error);
            assert_near(value, cases[i].value, 1e-6);
        }
    }
    assert_false(gait_parse_quantity("10 kg", GAIT_UNIT_TORQUE, any, "it", &value, &error));
    assert_false(gait_parse_quantity("1-2 Nm", GAIT_UNIT_TORQUE, any, "it", &value, &error));
    assert_false(gait_parse_quantity("0 s/60deg", GAIT_UNIT_TURN_RATE, any, "it", &value, &error));
    assert_false(gait_parse_quantity("2 m s", GAIT_UNIT_TIME, any, "it", &value, &error));
    double size[3];
    assert_ok(gait_parse_size("2.3cm×12 X 29mm", any, "size", size, &error), error);
    assert_near(size[0] + 10 * size[1] + 100 * size[2], 0.023 + 0.12 + 2.9, 1e-12);
    assert_false(gait_parse_size("23 x 12 mm", any, "size", size, &error));
}

static void assert_knees_differ(const char *choice, double hip_torque)
{
    gait_error error;
    gait_robot *robot = try_load("quad", choice, GAIT_IMU_AUTO, &error);
    assert_ok(robot, error);
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_actuator *actuator = &robot->actuators[i];
        assert_near(actuator->torque_high, strstr(actuator->name, "knee") ? 0.216 : hip_torque, 0);
    }
    gait_robot_destroy(robot);
}

static void joints_have_their_own_servos_and_one_file_can_say_so(void **state)
{
    (void)state;
    static const struct {
        const char *choice;
        double hip_torque;
    } cases[] = {{"sg90,*_knee=mg90s", 0.177},
                 {" *_knee = mg90s , sg90", 0.177},
                 {"[fr][lr]_knee=mg90s", 1.5}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        assert_knees_differ(cases[i].choice, cases[i].hip_torque);
        gait_error error;
        char *text = gait_servo_list_text(cases[i].choice, &error);
        assert_ok(text, error);
        assert_knees_differ(scratch_file("all, a=b.servo", text), cases[i].hip_torque);
        free(text);
    }
}

static void slips_are_named(void **state)
{
    (void)state;
    static const char *const choices[][2] = {{"sg90,mg90s", "JOINT=SERVO"},
                                             {"sg90,", "JOINT=SERVO"},
                                             {"fl_nee=sg90", "did you mean 'fl_knee'"},
                                             {"sg90,*_knee=mg90", "did you mean 'mg90s'"}};
    static const char *const files[][2] = {
        {"stall-torque=1\nno-load-speed=5\n\n[*_knee]\n# mine\nkp=x\n", "bad.servo:6: kp"},
        {"# two\n[*_knee\nstall-torque=1\n", "bad.servo:2: a heading"},
        {"stall-torque=1\nno-load-speed=5\nmass=9\n", "bad.servo:3: mass"},
        {"", "needs stall-torque"}};
    gait_error error;
    for (int i = 0; i < GAIT_COUNT(choices); i++) {
        assert_null(try_load("quad", choices[i][0], GAIT_IMU_AUTO, &error));
        assert_contains(error.message, choices[i][1]);
    }
    for (int i = 0; i < GAIT_COUNT(files); i++) {
        assert_null(
            try_load("quad", scratch_file("bad.servo", files[i][0]), GAIT_IMU_AUTO, &error));
        assert_contains(error.message, files[i][1]);
    }
}

static void a_servos_delay_holds_unless_the_flag_gives_another(void **state)
{
    (void)state;
    gait_error error;
    gait_robot *robot = try_load("crawler-a", "sg90", GAIT_IMU_AUTO, &error);
    gait_world_def def;
    gait_params_reset(gait_world_params, &def);
    strcpy(def.delay, "elbow=0");
    gait_conditions conditions;
    assert_ok(gait_conditions_resolve(&conditions, &def, robot, 0, &error), error);
    assert_near(conditions.servos[0].delay.high, 0.01, 0);
    assert_near(conditions.servos[1].delay.high, 0, 0);
    free(conditions.servos);
    gait_robot_destroy(robot);
}

static void an_imu_is_assumed_unless_the_servos_report_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *robot, *servo;
        gait_imu flag;
        bool has;
    } cases[] = {{"quad", "", GAIT_IMU_AUTO, true},      {"quad", "xl430", GAIT_IMU_AUTO, true},
                 {"quad", "sg90", GAIT_IMU_AUTO, false}, {"quad", "sg90", GAIT_IMU_ON, true},
                 {"quad", "", GAIT_IMU_OFF, false},      {"spider", "", GAIT_IMU_AUTO, false},
                 {"biped", "sg90", GAIT_IMU_AUTO, true}, {"dog", "xl430", GAIT_IMU_AUTO, true}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        gait_error error;
        gait_robot *robot = try_load(cases[i].robot, cases[i].servo, cases[i].flag, &error);
        assert_ok(robot, error);
        assert_int_equal(robot->has_imu, cases[i].has);
        gait_robot_destroy(robot);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_sheets_units_are_read),
        cmocka_unit_test(joints_have_their_own_servos_and_one_file_can_say_so),
        cmocka_unit_test(slips_are_named),
        cmocka_unit_test(a_servos_delay_holds_unless_the_flag_gives_another),
        cmocka_unit_test(an_imu_is_assumed_unless_the_servos_report_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
