// What a biped's step reflex gauges, and that it keeps the robot up.
#include "tests/support/training.h"

#include "base/memory.h"
#include "robots/mass.h"
#include "sim/stepping/catching.h"
#include "sim/task/walker.h"

static gait_setup *setup_of(const char *robot, const char *flags)
{
    gait_error error;
    gait_setup *setup = gait_setup_create(robot, options_of("%s", flags), &error);
    assert_ok(setup, error);
    return setup;
}

static void only_a_biped_that_feels_its_trunk_has_the_reflex(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"biped", "task=walk"},
                                           {"biped", "step-reflex=off"},
                                           {"biped", "priors=off"},
                                           {"biped", "imu=off"},
                                           {"dog", "task=walk"}};
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        gait_setup *setup = setup_of(cases[i][0], cases[i][1]);
        assert_int_equal(setup->wiring->control.gauges != NULL, i == 0);
        gait_setup_destroy(setup);
    }
}

static void a_robot_that_tips_whole_is_gauged_as_a_pendulum(void **state)
{
    (void)state;
    gait_setup *setup = setup_of("biped", "task=walk");
    const gait_robot *robot = setup->robot;
    gait_catching catching = gait_catching_make(robot, &setup->wiring->footfall);
    const gait_pose *poses = catching.standing.standing;
    const gait_mass whole = gait_subtree_mass(robot, poses, robot->root);
    const gait_vec3 sole = gait_transform(poses[robot->legs[0].foot], robot->legs[0].sole);
    const double height = whole.centre.z - sole.z;
    const gait_feet_slopes slopes = gait_slopes_of_turn(&catching, GAIT_Y_AXIS);
    assert_near(slopes.places[0].x, -height, 1e-4);
    assert_near(slopes.velocities[0].x,
                -gait_mass_moment(&whole, sole, GAIT_Y_AXIS) / (whole.mass * height), 1e-4);
    gait_catching_free(&catching);
    gait_setup_destroy(setup);
}

// Over several episodes without a policy, at a steady command.
static double seconds_upright(const gait_setup *setup)
{
    gait_error error;
    gait_env *env = gait_setup_env(setup, &error);
    assert_ok(env, error);
    gait_walker_steer(env, (gait_twist){{0.1, 0, 0}});
    const float still[32] = {0};
    float observation[128];
    double seconds = 0;
    for (uint64_t episode = 0; episode < 6; episode++) {
        gait_rng rng = gait_rng_seeded(1, episode);
        env->type->reset(env, &rng, observation);
        while (env->type->step(env, still, &rng, observation).ending == GAIT_RUNNING)
            seconds += env->spec.period;
    }
    env->type->destroy(env);
    return seconds;
}

static void it_keeps_a_biped_with_soft_servos_up(void **state)
{
    (void)state;
    const char *servo = scratch_file(
        "soft.servo", "stall-torque = 2\nno-load-speed = 30\nkp = 1.5\narmature = 0.0005\n");
    double seconds[2];
    for (int on = 0; on <= 1; on++) {
        gait_error error;
        gait_setup *setup = gait_setup_create(
            GAIT_SOURCE_DIR "/assets/robots/biped.xml",
            options_of("servo=%s push=0.1 step-reflex=%s", servo, on ? "on" : "off"), &error);
        assert_ok(setup, error);
        seconds[on] = seconds_upright(setup);
        gait_setup_destroy(setup);
    }
    assert_true(seconds[1] > 3 * seconds[0]);
}

static void a_run_with_the_reflex_resumes_exactly(void **state)
{
    (void)state;
    const char *folder = make_run("split", "biped", options_of("lanes=2 steps=256"));
    const uint64_t whole = finish_trainer(start_trainer("biped", options_of("lanes=2 steps=512")));
    assert_true(finish_trainer(resume_trainer(folder, options_of("steps=512"))) == whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_biped_that_feels_its_trunk_has_the_reflex),
        cmocka_unit_test(a_robot_that_tips_whole_is_gauged_as_a_pendulum),
        cmocka_unit_test(it_keeps_a_biped_with_soft_servos_up),
        cmocka_unit_test(a_run_with_the_reflex_resumes_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
