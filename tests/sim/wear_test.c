// Faults of assembly, against statics worked out by hand.
#include "tests/sim/rig.h"

static void a_horn_offset_moves_the_joint_and_hides_from_its_servo(void **state)
{
    (void)state;
    rig arm = rig_make(
        "horn-offset=4deg timestep=2ms",
        gait_format("<mujoco><worldbody><body><joint name='j' axis='0 0 1' "
                    "damping='.05'/><geom size='.02' pos='.05 0 0' mass='.1'/></body>"
                    "</worldbody><actuator><position joint='j' kp='5'/></actuator></mujoco>"));
    gait_rng rng = gait_rng_seeded(1, 0);
    const int draws = 200;
    double squares = 0;
    for (int i = 0; i < draws; i++) {
        gait_world_reset(arm.world, arm.robot->standing, &rng);
        gait_world_aim(arm.world, 0, 0.5);
        const double offset = rig_at(&arm, 0.2).angle - 0.5;
        assert_near(gait_world_read_angle(arm.world, 0), 0.5, 1e-4);
        assert_near(offset, 0, 4 * GAIT_DEGREE + 1e-4);
        squares += offset * offset;
    }
    assert_near(sqrt(squares / draws), 4 * GAIT_DEGREE / sqrt(3), 0.25 * GAIT_DEGREE); // uniform
    rig_free(&arm);
}

static void a_mass_shift_moves_the_centre_of_pressure_by_as_much(void **state)
{
    (void)state;
    rig block = rig_make(
        "mass-shift=3cm timestep=2ms",
        gait_format("<mujoco><worldbody><geom type='plane' size='0 0 1'/><body pos='0 0 .02'>"
                    "<freejoint/><geom type='box' size='.1 .1 .02' mass='2'/></body>"
                    "</worldbody></mujoco>"));
    gait_rng rng = gait_rng_seeded(1, 0);
    const int draws = 30;
    gait_vec3 mean = {0};
    for (int i = 0; i < draws; i++) {
        gait_world_reset(block.world, block.robot->standing, &rng);
        const gait_vec3 middle = rig_at(&block, 0.5).pose.position;
        gait_vec3 centre = {0};
        for (int c = 0; c < block.now->contact_count; c++) {
            const gait_contact *contact = &block.now->contacts[c];
            centre = gait_add(centre, gait_scale(gait_sub(contact->position, middle),
                                                 contact->force.z / (2 * GAIT_EARTH_GRAVITY)));
        }
        assert_near(hypot(centre.x, centre.y), 0.03, 1e-3);
        mean = gait_add(mean, gait_scale(centre, 1.0 / draws));
    }
    assert_true(hypot(mean.x, mean.y) < 0.012); // it has no favourite side
    rig_free(&block);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_horn_offset_moves_the_joint_and_hides_from_its_servo),
        cmocka_unit_test(a_mass_shift_moves_the_centre_of_pressure_by_as_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
