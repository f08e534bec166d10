// Footfalls, inverse kinematics, and the stepping reference that is made of them.
#include "tests/robots/bodies.h"
#include "tests/support/training.h"

#include "sim/stepping/footfall.h"
#include "sim/stepping/kinematics.h"

#define BENT_LEG                                                                                   \
    "<joint name='#_roll' axis='1 0 0'/>" PITCH("hip", "")                                         \
        ROD("-.06 0 -.08") "<body pos='-.06 0 -.08'>" PITCH("knee", "")                            \
            ROD(".06 0 -.08") "</body>"

static const char *write_legged(int rows)
{
    return write_robot((build){BENT_LEG, rows, NUMBERS, .spacing = 0.1});
}

static gait_footfall footfall_named(const gait_robot *robot, const char *name)
{
    char text[GAIT_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%s", name);
    gait_footfall footfall;
    gait_error error;
    assert_ok(gait_choose_footfall(&footfall, text, robot, true, &error), error);
    return footfall;
}

static void each_pattern_lands_its_feet_in_the_textbook_order(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int rows;
        int twelfths[6]; // of a stride after the left hind foot: left and right, from the front
        float mirror;
        int fewest_down;
    } cases[] = {
        {"auto", 1, {0, 6}, -1, 1},
        {"auto", 2, {6, 0, 0, 6}, -1, 2},
        {"trot", 2, {6, 0, 0, 6}, -1, 2},
        {"pace", 2, {0, 6, 0, 6}, -1, 2},
        {"Bound", 2, {6, 6, 0, 0}, 1, 2},
        {"walk", 2, {3, 9, 0, 6}, -1, 3}, // the lateral sequence
        {"0.25, 0.5, 0, 0.75", 2, {3, 6, 0, 9}, 0, 3},
        {"auto", 3, {0, 6, 6, 0, 0, 6}, -1, 3},
        {"tripod", 3, {0, 6, 6, 0, 0, 6}, -1, 3},
        {"wave", 3, {4, 10, 2, 8, 0, 6}, -1, 5},
    };
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        gait_robot *robot = load_with(write_legged(cases[i].rows), NULL, NULL);
        const gait_footfall footfall = footfall_named(robot, cases[i].name);
        assert_int_equal(footfall.leg_count, 2 * cases[i].rows);
        for (int l = 0; l < robot->leg_count; l++) {
            const int place = 2 * robot->legs[l].row + (robot->legs[l].side < 0);
            assert_near(footfall.phases[l] - footfall.phases[2 * cases[i].rows - 2],
                        cases[i].twelfths[place] / 12.0, 1e-12);
        }
        assert_near(gait_footfall_mirror(&footfall, robot), cases[i].mirror, 0);
        for (int moment = 0; moment < 100; moment++) {
            int down = 0;
            for (int l = 0; l < robot->leg_count; l++)
                down += gait_plan_foot(&footfall, l, moment / 100.0).height == 0;
            assert_true(down >= cases[i].fewest_down);
        }
        gait_robot_destroy(robot);
    }
}

static void a_footfall_that_does_not_fit_says_why(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"tripod", "needs 6 legs"},
                                           {"0,0.5", "2 phases for 4 legs"},
                                           {"0,0,0,1.5", "from 0 to 1"},
                                           {"trott", "'trot'"}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        gait_error error;
        assert_null(gait_setup_create("quad", options_of("footfall=%s", cases[i][0]), &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void a_foot_moves_without_a_jump_and_evenly_on_the_ground(void **state)
{
    (void)state;
    const gait_footfall footfall = {.leg_count = 1, .duty = 0.6, .phases = {0.25}};
    const double step = 1e-3;
    for (int i = 0; i < 1000; i++) {
        const gait_foot_plan now = gait_plan_foot(&footfall, 0, i * step),
                             next = gait_plan_foot(&footfall, 0, (i + 1) * step);
        assert_near(next.along, now.along, 10 * step);
        assert_near(next.height, now.height, 10 * step);
        if (now.support > 0 && next.support > 0)
            assert_near((next.along - now.along) / step, -1 / 0.6, 1e-6);
    }
    assert_near(gait_plan_foot(&footfall, 0, 0.25 + 0.8).height, 1, 1e-12);
}

// The law of cosines, for a thigh and a shin of 0.1 m whose knee points back. Angles are about the
// left axis, from straight down.
static void solve_two_links(double ahead, double below, double *thigh, double *knee)
{
    const double bend = acos(hypot(ahead, below) / 0.2);
    *thigh = bend - atan2(ahead, below);
    *knee = -2 * bend;
}

static void a_leg_of_two_links_takes_the_closed_form(void **state)
{
    (void)state;
    gait_robot *robot = load_with(GAIT_SOURCE_DIR "/tests/fixtures/trotter.xml", "pose", "written");
    gait_kinematics legs = gait_kinematics_make(robot);
    double standing_thigh = 0, standing_knee = 0;
    solve_two_links(0, 0.16, &standing_thigh, &standing_knee);
    gait_rng rng = gait_rng_seeded(1, 0);
    for (int trial = 0; trial < 20; trial++) {
        gait_foot_shift goals[4] = {0};
        for (int l = 0; l < 4; l++) // it cannot follow sideways, which must not spoil the rest
            goals[l].move = (gait_vec3){gait_rng_uniform(&rng, -0.05, 0.05), 0.03,
                                        gait_rng_uniform(&rng, -0.01, 0.04)};
        gait_kinematics_reach(&legs, goals);
        for (int l = 0; l < 4; l++) {
            const int *motors = robot->legs[l].actuators;
            const gait_vec3 move = goals[l].move;
            double thigh = 0, knee = 0;
            solve_two_links(move.x, 0.16 - move.z, &thigh, &knee);
            assert_near(legs.positions[robot->actuators[motors[0]].link].value,
                        thigh - standing_thigh, 0.05);
            assert_near(legs.positions[robot->actuators[motors[1]].link].value,
                        knee - standing_knee, 0.05);
        }
    }
    gait_kinematics_free(&legs);
    gait_robot_destroy(robot);
}

static void a_knee_bears_the_push_on_its_foot_times_its_lever(void **state)
{
    (void)state;
    gait_robot *robot = load_with(GAIT_SOURCE_DIR "/tests/fixtures/trotter.xml", "pose", "written");
    gait_kinematics legs = gait_kinematics_make(robot);
    // The foot is 6 cm ahead of the knee and right under the hip, and the shin's 20 g are half way.
    const gait_vec3 push = {0, 0, 10};
    const double weight = 0.02 * GAIT_EARTH_GRAVITY;
    assert_near(gait_leg_torque(&legs, 0, 1, push), 0.06 * 10 - 0.03 * weight, 1e-3);
    assert_near(gait_leg_torque(&legs, 0, 0, push), 2 * 0.03 * weight, 1e-3);
    gait_kinematics_free(&legs);
    gait_robot_destroy(robot);
}

static void the_reference_alone_takes_a_stiff_robot_through_every_command(void **state)
{
    (void)state;
    for (int rows = 2; rows <= 3; rows++) {
        gait_trainer *trainer =
            start_trainer(write_legged(rows),
                          options_of("correction=0 top-speed=0.3 top-turn=1 top-side=0.2 lanes=1"));
        const gait_assessment seen =
            assess_policy(gait_trainer_setup(trainer), gait_trainer_best(trainer), 1);
        assert_int_equal(seen.falls, 0);
        assert_int_equal(seen.tour.stage_count, GAIT_MAX_STAGES);
        const double tops[] = {0.3, 1, 0.2};
        for (const gait_stage *stage = seen.tour.stages; stage < seen.tour.stages + GAIT_MAX_STAGES;
             stage++)
            for (int axis = 0; axis < GAIT_TWIST_AXES; axis++)
                assert_near(stage->made.axes[axis], stage->asked.axes[axis], 0.25 * tops[axis]);
        assert_true(seen.style.foot_lift > 0.008);
        gait_trainer_destroy(trainer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pattern_lands_its_feet_in_the_textbook_order),
        cmocka_unit_test(a_footfall_that_does_not_fit_says_why),
        cmocka_unit_test(a_foot_moves_without_a_jump_and_evenly_on_the_ground),
        cmocka_unit_test(a_leg_of_two_links_takes_the_closed_form),
        cmocka_unit_test(a_knee_bears_the_push_on_its_foot_times_its_lever),
        cmocka_unit_test(the_reference_alone_takes_a_stiff_robot_through_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
