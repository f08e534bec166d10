// Closed loops, against the geometry of their linkages.
#include "tests/sim/rig.h"

// m between the two ends of the loop that is furthest open.
static double widest_opening(const rig *made)
{
    double widest = 0;
    for (int i = 0; i < made->robot->loop_count; i++) {
        const gait_loop *loop = &made->robot->loops[i];
        gait_vec3 ends[2];
        for (int k = 0; k < 2; k++)
            ends[k] = loop->links[k] == GAIT_WORLD
                          ? loop->anchors[k]
                          : gait_transform(made->now->links[loop->links[k]].pose, loop->anchors[k]);
        widest = fmax(widest, gait_length(gait_sub(ends[0], ends[1])));
    }
    return widest;
}

static void a_parallelogram_turns_its_rocker_with_its_crank(void **state)
{
    (void)state;
    rig made = rig_make(
        "",
        gait_format(
            "%s",
            "<mujoco><default><joint axis='0 1 0' damping='.01'/>"
            "<geom type='capsule' size='.005' mass='.03' contype='0'/></default><worldbody>"
            "<body name='base' pos='.3 .2 1'><geom fromto='0 0 0 .1 0 0'/>"
            "<body><joint name='crank'/><geom fromto='0 0 0 0 0 -.05'/>"
            "<body name='coupler' pos='0 0 -.05'><joint/><geom fromto='0 0 0 .1 0 "
            "0'/></body></body>"
            "<body name='rocker' pos='.1 0 0'><joint name='rocker'/><geom fromto='0 0 0 0 0 -.05'/>"
            "</body></body></worldbody>"
            "<equality><connect body1='coupler' body2='rocker' anchor='.1 0 0'/></equality>"
            "<actuator><position joint='crank' kp='5' kv='.1'/></actuator></mujoco>"));
    gait_world_control(made.world, 0, 0.5);
    const double rocker = rig_at(&made, 2).angle;
    assert_near(rocker, gait_world_read_angle(made.world, 0), 1e-3);
    assert_near(rocker, 0.5, 0.01);
    assert_near(widest_opening(&made), 0, 1e-5);
    rig_free(&made);
}

// Each loop lies in a plane, so one of its three rows repeats the hinges.
static void five_bar_legs_stay_closed_while_they_thrash(void **state)
{
    (void)state;
    char *legs = gait_format("%s", "");
    char *loops = gait_format("%s", "");
    char *servos = gait_format("%s", "");
    for (int i = 0; i < 8; i++) {
        const double side = i % 2 ? -1 : 1;
        char *more[] = {
            gait_format("%s<body pos='%g %g 0'><joint name='hip%d' damping='.2' armature='.002' "
                        "range='-30 30'/><geom fromto='0 0 0 %g 0 -.04'/>"
                        "<body name='shin%d' pos='%g 0 -.04'><joint/>"
                        "<geom fromto='0 0 0 %g 0 -.07' contype='%d'/></body></body>",
                        legs, (i & 2 ? -0.1 : 0.1) + 0.015 * side, i & 4 ? -0.07 : 0.07, i,
                        0.04 * side, i, 0.04 * side, -0.055 * side, i % 2),
            i % 2 ? gait_format("%s<connect body1='shin%d' body2='shin%d' anchor='.055 0 -.07'/>",
                                loops, i, i - 1)
                  : gait_format("%s", loops),
            gait_format("%s<position joint='hip%d' kp='10' forcerange='-1.5 1.5'/>", servos, i)};
        free(legs);
        free(loops);
        free(servos);
        legs = more[0];
        loops = more[1];
        servos = more[2];
    }
    rig made = rig_make(
        "",
        gait_format(
            "<mujoco><default><joint axis='0 1 0' damping='.005'/>"
            "<geom type='capsule' size='.005' mass='.02' contype='0' conaffinity='0'/></default>"
            "<worldbody><geom type='plane' size='0 0 1' conaffinity='1'/><body pos='0 0 .115'>"
            "<freejoint/><geom type='box' size='.12 .05 .015' mass='.6' contype='1'/>%s</body>"
            "</worldbody><equality>%s</equality><actuator>%s</actuator></mujoco>",
            legs, loops, servos));
    assert_int_equal(made.robot->loop_count, 4);
    rig_at(&made, 1);
    assert_near(made.now->links[made.robot->root].pose.position.z, 0.115, 0.002);

    gait_rng rng = gait_rng_seeded(1, 0);
    for (int step = 0; step < 1500; step++) {
        for (int i = 0; step % 20 == 0 && i < made.robot->actuator_count; i++)
            gait_world_control(made.world, i, gait_rng_uniform(&rng, -0.5, 0.5));
        assert_true(gait_world_step(made.world));
        assert_near(widest_opening(&made), 0, 0.001);
    }
    assert_int_equal(made.now->retries, 0);
    rig_free(&made);
    free(legs);
    free(loops);
    free(servos);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parallelogram_turns_its_rocker_with_its_crank),
        cmocka_unit_test(five_bar_legs_stay_closed_while_they_thrash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
