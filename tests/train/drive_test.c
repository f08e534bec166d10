#include "tests/support/test.h"

#include "base/memory.h"
#include "train/live/drive.h"

static const gait_twist TOP = {{0.5, 2, 0}};

static gait_drive read_drive(const char *text)
{
    gait_error error;
    gait_drive drive;
    assert_ok(gait_drive_read(&drive, text, TOP, &error), error);
    return drive;
}

static void steps_follow_each_other_however_they_are_spaced(void **state)
{
    (void)state;
    static const char *const scripts[] = {"2:0.25,0 500ms:0,-1,0 1:stop",
                                          " 2s : 0.25, 0; 0.5:0 ,-1;\n1:Stop;"};
    for (int i = 0; i < GAIT_COUNT(scripts); i++) {
        const gait_drive drive = read_drive(scripts[i]);
        assert_near(gait_drive_seconds(&drive), 3.5, 1e-12);
        assert_near(gait_drive_command(&drive, 1.9).axes[GAIT_SPEED], 0.25, 0);
        assert_near(gait_drive_command(&drive, 2.1).axes[GAIT_TURN], -1, 0);
        assert_near(gait_drive_command(&drive, 99).axes[GAIT_TURN], 0, 0);
    }
}

static void the_tour_has_only_what_the_robot_can_do(void **state)
{
    (void)state;
    const gait_drive drive = read_drive("1:tour");
    assert_near(gait_drive_seconds(&drive), 5, 1e-12);
    assert_near(gait_drive_command(&drive, 0).axes[GAIT_SPEED], 0.5, 0);
    assert_near(gait_drive_command(&drive, 2.5).axes[GAIT_SPEED], -0.3, 1e-12);
}

static void a_mistake_is_named(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"sideways", "one of tour, forward"},
        {"2:0.9,0", "learned -0.3 to 0.5 m/s"},
        {"2:0,0,0.1", "side speed"},
        {"2:0.1", "SECONDS:SPEED,TURN"},
        {"-1:stop", "the time of a step"},
        {" ; ", "empty"},
        {"tour tour tour tour tour tour tour tour tour tour tour tour tour", "room for 64"},
    };
    for (int i = 0; i < GAIT_COUNT(mistakes); i++) {
        gait_error error;
        gait_drive drive;
        assert_false(gait_drive_read(&drive, mistakes[i][0], TOP, &error));
        assert_contains(error.message, mistakes[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_follow_each_other_however_they_are_spaced),
        cmocka_unit_test(the_tour_has_only_what_the_robot_can_do),
        cmocka_unit_test(a_mistake_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
