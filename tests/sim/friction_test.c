// Contacts against Coulomb's law.
#include "tests/sim/rig.h"

static const double G = GAIT_EARTH_GRAVITY;

static rig loose_body(const char *flags, double friction, gait_vec3 gravity, double height,
                      const char *geom)
{
    return rig_make(flags,
                    gait_format("<mujoco><option gravity='%.17g %.17g %.17g'/>"
                                "<default><geom friction='%g'/></default><worldbody>"
                                "<geom type='plane' size='0 0 1'/><body pos='0 0 %g'>"
                                "<freejoint/><geom mass='2' %s/></body></worldbody></mujoco>",
                                gravity.x, gravity.y, gravity.z, friction, height, geom));
}

static gait_vec3 leaning_gravity(double tilt, double heading)
{
    return (gait_vec3){G * sin(tilt) * cos(heading), G * sin(tilt) * sin(heading), -G * cos(tilt)};
}

static const char *const BLOCK = "type='box' size='.12 .08 .01'";

static void a_block_holds_below_the_friction_angle_at_any_heading(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(1, 0);
    for (int trial = 0; trial < 20; trial++) {
        const double friction = gait_rng_uniform(&rng, 0.1, 1.5);
        const gait_vec3 gravity =
            leaning_gravity(atan(0.95 * friction), gait_rng_uniform(&rng, 0, 2 * GAIT_PI));
        rig block = loose_body("", friction, gravity, 0.01, BLOCK);
        const gait_vec3 settled = rig_at(&block, 0.5).pose.position;
        assert_near(gait_length(gait_sub(rig_at(&block, 1.5).pose.position, settled)), 0, 1e-4);
        rig_free(&block);
    }
}

static void a_block_slides_by_coulombs_law_without_lifting(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(2, 0);
    for (int trial = 0; trial < 20; trial++) {
        const double friction = gait_rng_uniform(&rng, 0.1, 1.2);
        const double tilt = atan(1.3 * friction);
        const double heading = gait_rng_uniform(&rng, 0, 2 * GAIT_PI);
        rig block = loose_body("", friction, leaning_gravity(tilt, heading), 0.01, BLOCK);
        const gait_link_state early = rig_at(&block, 0.5);
        const gait_link_state late = rig_at(&block, 1.5);
        const double expected = G * (sin(tilt) - friction * cos(tilt));
        assert_near(late.velocity.x - early.velocity.x, expected * cos(heading), 0.01 * expected);
        assert_near(late.velocity.y - early.velocity.y, expected * sin(heading), 0.01 * expected);
        assert_near(late.pose.position.z, 0.01, 2e-4);
        rig_free(&block);
    }
}

static void a_ball_rolls_at_five_sevenths_of_a_free_slide(void **state)
{
    (void)state;
    rig ball = loose_body("", 1, leaning_gravity(0.2, 0.4), 0.05, "size='.05'");
    assert_near(gait_length(rig_at(&ball, 1).velocity), 5.0 / 7 * G * sin(0.2), 0.01);
    rig_free(&ball);
}

static void a_cylinder_rolls_at_two_thirds_of_a_free_slide(void **state)
{
    (void)state;
    rig drum = loose_body("", 1, leaning_gravity(0.1, 0), 0.05,
                          "type='cylinder' size='.05 .1' zaxis='0 1 0'");
    assert_near(rig_at(&drum, 1).velocity.x, 2.0 / 3 * G * sin(0.1), 0.015);
    rig_free(&drum);
}

static void a_dropped_block_lands_on_the_floor_and_not_in_it(void **state)
{
    (void)state;
    rig block = loose_body("timestep=10ms", 1, leaning_gravity(0, 0), 1, BLOCK);
    for (int step = 1; step <= 100; step++)
        assert_near(fmin(rig_at(&block, step * 0.01).pose.position.z, 0.01), 0.01, 1e-4);
    gait_vec3 support = {0};
    for (int i = 0; i < block.now->contact_count; i++)
        support = gait_add(support, block.now->contacts[i].force);
    assert_near(support.z, 2 * G, 0.01);
    rig_free(&block);
}

static void the_friction_flag_replaces_the_files(void **state)
{
    (void)state;
    rig block = loose_body("friction=0.1", 1, leaning_gravity(0.3, 0), 0.01, BLOCK);
    assert_near(rig_at(&block, 1).velocity.x, G * (sin(0.3) - 0.1 * cos(0.3)), 0.02);
    rig_free(&block);
}

static void the_friction_flag_keeps_parts_in_proportion(void **state)
{
    (void)state;
    // The block slides on its smooth body, and its grippy knob is in the air.
    rig block =
        loose_body("friction=0.5", 0.2, leaning_gravity(0.3, 0), 0.01,
                   "type='box' size='.1 .1 .01'/><geom size='.005' pos='0 0 .02' friction='1'");
    assert_near(rig_at(&block, 1).velocity.x, G * (sin(0.3) - 0.1 * cos(0.3)), 0.02);
    rig_free(&block);
}

static void a_block_slides_down_a_slope_of_terrain(void **state)
{
    (void)state;
    rig block = loose_body("terrain=slope:20deg", 0.2, leaning_gravity(0, 0), 0.01, BLOCK);
    const double tilt = 20 * GAIT_DEGREE;
    const gait_vec3 velocity = rig_at(&block, 1).velocity;
    assert_near(gait_length(velocity), G * (sin(tilt) - 0.2 * cos(tilt)), 0.02);
    assert_near(velocity.z / velocity.x, tan(tilt), 0.005);
    rig_free(&block);
}

static void a_riser_stops_a_sliding_block(void **state)
{
    (void)state;
    rig block = loose_body("terrain=steps:5cm", 0.05, leaning_gravity(0.1, 0), 0.01, BLOCK);
    const gait_link_state rest = rig_at(&block, 5);
    assert_near(rest.pose.position.x, gait_world_terrain(block.world)->spacing - 0.12, 1e-3);
    assert_near(gait_length(rest.velocity), 0, 1e-3);
    rig_free(&block);
}

static void a_block_rests_on_a_box_of_scenery(void **state)
{
    (void)state;
    rig block = rig_make("", gait_format("<mujoco><worldbody><geom type='box' size='1 1 .2'/>"
                                         "<body pos='0 0 .25'><freejoint/><geom %s/></body>"
                                         "</worldbody></mujoco>",
                                         BLOCK));
    assert_near(rig_at(&block, 2).pose.position.z, 0.21, 1e-3);
    rig_free(&block);
}

static void no_force_on_a_flailing_walker_leaves_the_cone(void **state)
{
    (void)state;
    rig quad = rig_load("quad", "friction=0.6");
    gait_rng rng = gait_rng_seeded(3, 0);
    int sliding = 0;
    for (int step = 0; step < 2000; step++) {
        for (int i = 0; step % 10 == 0 && i < quad.robot->actuator_count; i++)
            gait_world_aim(quad.world, i, gait_rng_uniform(&rng, -0.6, 0.6));
        assert_true(gait_world_step(quad.world));
        for (int i = 0; i < quad.now->contact_count; i++) {
            const gait_contact *contact = &quad.now->contacts[i];
            if (contact->other != GAIT_WORLD)
                continue;
            const double ratio = hypot(contact->force.x, contact->force.y) / contact->force.z;
            assert_true(contact->force.z > 0 && ratio <= 0.6 + 1e-9);
            sliding += ratio > 0.599;
        }
    }
    assert_true(sliding > 100);
    rig_free(&quad);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_holds_below_the_friction_angle_at_any_heading),
        cmocka_unit_test(a_block_slides_by_coulombs_law_without_lifting),
        cmocka_unit_test(a_ball_rolls_at_five_sevenths_of_a_free_slide),
        cmocka_unit_test(a_cylinder_rolls_at_two_thirds_of_a_free_slide),
        cmocka_unit_test(a_dropped_block_lands_on_the_floor_and_not_in_it),
        cmocka_unit_test(the_friction_flag_replaces_the_files),
        cmocka_unit_test(the_friction_flag_keeps_parts_in_proportion),
        cmocka_unit_test(a_block_slides_down_a_slope_of_terrain),
        cmocka_unit_test(a_riser_stops_a_sliding_block),
        cmocka_unit_test(a_block_rests_on_a_box_of_scenery),
        cmocka_unit_test(no_force_on_a_flailing_walker_leaves_the_cone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
