// Properties of the whole world, on random robots, and how it meets failure.
#include "tests/sim/rig.h"

#include "base/pool.h"

#include <stdio.h>

static gait_vec3 random_vector(gait_rng *rng, double size)
{
    const gait_vec3 way = {gait_rng_normal(rng), gait_rng_normal(rng), gait_rng_normal(rng)};
    return gait_scale(gait_normalize(way), size * gait_rng_uniform(rng, 0.5, 1));
}

// A trunk with one to four limbs of one or two hinged capsules, dropped from a little height.
static char *random_robot(gait_rng *rng, const char *actuator)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    (void)fprintf(out,
                  "<mujoco><default><geom conaffinity='0' friction='%g'/></default><worldbody>"
                  "<geom type='plane' size='0 0 1' conaffinity='1'/><body pos='0 0 .45'>"
                  "<freejoint/><geom type='box' size='.08 .05 .03' mass='1'/>",
                  gait_rng_uniform(rng, 0.2, 1.2));
    int joints = 0;
    for (int limbs = 1 + gait_rng_below(rng, 4); limbs > 0; limbs--) {
        const int length = 1 + gait_rng_below(rng, 2);
        gait_vec3 at = random_vector(rng, 0.08);
        for (int i = 0; i < length; i++) {
            const gait_vec3 axis = random_vector(rng, 1);
            const gait_vec3 end = random_vector(rng, 0.15);
            (void)fprintf(out,
                          "<body pos='%g %g %g'><joint name='j%d' axis='%g %g %g' range='-50 50' "
                          "armature='%g' damping='%g' frictionloss='%g'/><geom type='capsule' "
                          "fromto='0 0 0 %g %g %g' size='.015' mass='.1'/>",
                          at.x, at.y, at.z, joints++, axis.x, axis.y, axis.z,
                          gait_rng_uniform(rng, 0.001, 0.01), gait_rng_uniform(rng, 0, 0.2),
                          gait_rng_uniform(rng, 0, 0.03), end.x, end.y, end.z);
            at = end;
        }
        for (int i = 0; i < length; i++)
            (void)fputs("</body>", out);
    }
    (void)fputs("</body></worldbody><actuator>", out);
    for (int i = 0; i < joints; i++)
        (void)fprintf(out, "<%s joint='j%d'/>", actuator, i);
    (void)fputs("</actuator></mujoco>", out);
    (void)fclose(out);
    return text;
}

static double energy(const rig *subject)
{
    double sum = 0;
    for (int i = 0; i < subject->robot->link_count; i++) {
        const gait_link *link = &subject->robot->links[i];
        const gait_link_state *now = &subject->now->links[i];
        const gait_vec3 local = gait_unrotate(now->pose.rotation, now->spin);
        const double spin[3] = {local.x, local.y, local.z};
        for (int k = 0; k < 9; k++)
            sum += spin[k / 3] * link->inertia[k / 3][k % 3] * spin[k % 3] / 2;
        sum += link->joint.armature * now->rotor_rate * now->rotor_rate / 2 +
               link->mass * (gait_dot(now->velocity, now->velocity) / 2 +
                             GAIT_EARTH_GRAVITY * gait_transform(now->pose, link->centre).z);
    }
    return sum;
}

static void a_passive_robot_gains_no_energy(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(4, 0);
    for (int trial = 0; trial < 40; trial++) {
        rig passive = rig_make(trial % 2 ? "backlash=2deg" : "", random_robot(&rng, "motor"));
        const double start = energy(&passive);
        double least = start;
        while (passive.now->time < 3) {
            assert_true(gait_world_step(passive.world));
            // Mending the joints' drift after a hard landing gives a little back.
            assert_true(energy(&passive) <= fmin(start, least + 0.02 * start));
            least = fmin(least, energy(&passive));
        }
        rig_free(&passive);
    }
}

static void flail(const rig *subject, gait_rng *rng)
{
    if (gait_rng_below(rng, 8) == 0)
        for (int i = 0; i < subject->robot->actuator_count; i++)
            gait_world_aim(subject->world, i, gait_rng_uniform(rng, -0.8, 0.8));
}

static void the_gap_is_never_exceeded(void **state)
{
    (void)state;
    gait_rng rng = gait_rng_seeded(5, 0);
    for (int trial = 0; trial < 20; trial++) {
        rig driven =
            rig_make("backlash=2deg", random_robot(&rng, "position kp='10' forcerange='-1.5 1.5'"));
        const double h = gait_world_timestep(driven.world);
        const gait_link_state *last = &driven.now->links[driven.robot->link_count - 1];
        double widest = 0;
        while (driven.now->time < 3) {
            // The rotor's own motion gives the gap, whatever the world chooses to report.
            const double rotor = last->rotor_angle;
            flail(&driven, &rng);
            assert_true(gait_world_step(driven.world));
            widest = fmax(widest, fabs(last->angle - (rotor + h * last->rotor_rate)));
            assert_true(fabs(last->angle) < 51 * GAIT_DEGREE + 0.02);
        }
        assert_near(widest, GAIT_DEGREE, 0.1 * GAIT_DEGREE);
        rig_free(&driven);
    }
}

static uint64_t hash_of(gait_world *world)
{
    gait_archive archive = {0};
    gait_world_persist(world, &archive);
    const uint64_t hash = gait_archive_hash(&archive);
    gait_archive_free(&archive);
    return hash;
}

static bool flail_for(const rig *subject, gait_rng rng, int steps)
{
    bool solved = true;
    for (int step = 0; step < steps && solved; step++) {
        flail(subject, &rng);
        solved = gait_world_step(subject->world);
    }
    return solved;
}

static const char *const EVERYTHING =
    "terrain=rough:1cm friction=0.4..1.2 delay=0..40ms payload=0..0.2 push=0.3 backlash=1..2deg";

static void a_restored_world_goes_on_bit_for_bit(void **state)
{
    (void)state;
    rig original = rig_load("quad", EVERYTHING);
    gait_rng rng = gait_rng_seeded(6, 0);
    gait_world_reset(original.world, original.robot->standing, &rng);
    for (uint64_t round = 0; round < 10; round++) {
        rig copy = rig_load("quad", EVERYTHING);
        gait_archive saved = {0};
        gait_world_persist(original.world, &saved);
        gait_archive reader = gait_archive_reader(&saved);
        gait_world_persist(copy.world, &reader);
        assert_false(reader.broken);
        assert_true(flail_for(&original, gait_rng_seeded(7, round), 70));
        assert_true(flail_for(&copy, gait_rng_seeded(7, round), 70));
        assert_int_equal(hash_of(copy.world), hash_of(original.world));
        gait_archive_free(&saved);
        rig_free(&copy);
    }
    rig_free(&original);
}

static void flail_job(void *rigs, int index)
{
    flail_for((rig *)rigs + index, gait_rng_seeded(8, 0), 1000);
}

static void worlds_on_several_threads_agree_with_one_alone(void **state)
{
    (void)state;
    rig rigs[4];
    for (int i = 0; i < GAIT_COUNT(rigs); i++)
        rigs[i] = rig_load("quad", "");
    gait_pool *pool = gait_pool_create(3);
    gait_pool_run(pool, flail_job, rigs, 3);
    gait_pool_destroy(pool);
    flail_job(rigs, 3);
    assert_near(rigs[3].now->time, 1000 * gait_world_timestep(rigs[3].world), 1e-9);
    for (int i = 0; i < GAIT_COUNT(rigs); i++) {
        assert_int_equal(hash_of(rigs[i].world), hash_of(rigs[3].world));
        rig_free(&rigs[i]);
    }
}

static void a_hopeless_step_is_counted_and_a_reset_mends_the_world(void **state)
{
    (void)state;
    rig fresh = rig_load("quad", "");
    rig hurt = rig_load("quad", "");
    assert_true(flail_for(&fresh, gait_rng_seeded(9, 0), 100));
    const double impulses[] = {0, 1e12, 1e300, INFINITY, NAN};
    for (int i = 0; i < GAIT_COUNT(impulses); i++) {
        const double height = rig_at(&hurt, 0.1).pose.position.z;
        if (i == 0)
            gait_world_control(hurt.world, 0, NAN);
        gait_world_change(
            hurt.world,
            &(gait_change){.type = GAIT_PUSH_LINK, .link = 2, .impulse = {impulses[i], 0, 0}});
        assert_false(gait_world_step(hurt.world));
        assert_int_equal(hurt.now->divergences, i + 1);
        assert_near(rig_at(&hurt, 0).pose.position.z, height, 0);
        gait_world_reset(hurt.world, hurt.robot->written, NULL);
    }
    assert_true(flail_for(&hurt, gait_rng_seeded(9, 0), 100));
    assert_near(hurt.now->links[0].pose.position.x, fresh.now->links[0].pose.position.x, 0);
    rig_free(&fresh);
    rig_free(&hurt);
}

// Lengths scale with the size and times with its root, so the same commands give the same motion.
static void a_robot_of_any_size_moves_alike(void **state)
{
    (void)state;
    const double scales[] = {1, 0.01, 0.1, 10};
    double expected = 0;
    for (int i = 0; i < GAIT_COUNT(scales); i++) {
        char *flags = gait_format("scale=%g timestep=%.17g", scales[i], 0.01 * sqrt(scales[i]));
        rig sized = rig_load("quad", flags);
        free(flags);
        assert_true(flail_for(&sized, gait_rng_seeded(10, 0), 30));
        const double height = sized.now->links[0].pose.position.z / scales[i];
        expected = i == 0 ? height : expected;
        assert_near(height, expected, 1e-3);
        assert_true(flail_for(&sized, gait_rng_seeded(10, 1), 1000));
        rig_free(&sized);
    }
}

static void a_push_in_flight_gives_its_momentum(void **state)
{
    (void)state;
    rig ball = rig_make("payload=1kg",
                        gait_format("<mujoco><worldbody><body pos='0 0 9'><freejoint/>"
                                    "<geom size='.1' mass='3'/></body></worldbody></mujoco>"));
    gait_world_change(ball.world, &(gait_change){.type = GAIT_PUSH_LINK, .impulse = {2, 0, 0}});
    const gait_vec3 velocity = rig_at(&ball, 1).velocity;
    assert_near(velocity.x, 0.5, 1e-9);
    assert_near(velocity.z, -GAIT_EARTH_GRAVITY, 1e-9);
    rig_free(&ball);
}

static void bad_flags_are_refused_with_their_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"backlash=fl_kne=1deg", "fl_knee"},
        {"backlash=2", "deg"},
        {"payload=100", "100g"},
        {"terrain=rough:1", "1cm"},
        {"delay=0,04s", "decimals"},
        {"delay=1h", "--delay"},
        {"terrain=slop:5deg", "mean 'slope"},
        {"terrain=steps", "steps:2cm"},
    };
    gait_robot *quad = load_robot("quad", "");
    for (int i = 0; i < GAIT_COUNT(cases); i++) {
        const gait_world_def def = world_def(cases[i][0]);
        gait_error error;
        assert_null(gait_world_create(quad, &def, 0, &error));
        assert_int_equal(error.status, GAIT_BAD_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
    gait_robot_destroy(quad);
}

// The edges of a friction cone to either side of the plane are the same row.
static void a_planar_robot_never_stalls_the_solver(void **state)
{
    (void)state;
    rig flat = rig_make(
        "backlash=2deg timestep=12.5ms",
        gait_format(
            "<mujoco><default><geom type='capsule' size='.04' fromto='0 0 0 0 0 -.3'/></default>"
            "<worldbody><geom type='plane'/><body pos='0 0 .64'><joint type='slide' axis='1 0 0'/>"
            "<joint type='slide'/><joint axis='0 1 0'/><geom fromto='-.4 0 0 .4 0 0'/>"
            "<body pos='-.4 0 0'><joint name='a' %1$s/><geom/><body pos='0 0 -.3'><joint name='b' "
            "%1$s/><geom/></body></body>"
            "<body pos='.4 0 0'><joint name='c' %1$s/><geom/><body pos='0 0 -.3'><joint name='d' "
            "%1$s/><geom/></body></body>"
            "</body></worldbody><actuator><motor joint='a'/><motor joint='b'/><motor "
            "joint='c'/><motor joint='d'/></actuator></mujoco>",
            "axis='0 1 0' armature='.1' damping='3'"));
    gait_rng rng = gait_rng_seeded(1, 0);
    gait_joint_position pose[7];
    for (int episode = 0; episode < 300; episode++) {
        memcpy(pose, flat.robot->standing, sizeof pose);
        for (int i = 0; i < 4; i++)
            pose[3 + i].value += gait_rng_uniform(&rng, -0.05, 0.05);
        gait_world_reset(flat.world, pose, &rng);
        for (int i = 0; i < 4; i++)
            gait_world_control(flat.world, i, gait_rng_uniform(&rng, -30, 30));
        rig_at(&flat, 0.1);
    }
    rig_free(&flat);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_passive_robot_gains_no_energy),
        cmocka_unit_test(the_gap_is_never_exceeded),
        cmocka_unit_test(a_restored_world_goes_on_bit_for_bit),
        cmocka_unit_test(worlds_on_several_threads_agree_with_one_alone),
        cmocka_unit_test(a_hopeless_step_is_counted_and_a_reset_mends_the_world),
        cmocka_unit_test(a_planar_robot_never_stalls_the_solver),
        cmocka_unit_test(a_robot_of_any_size_moves_alike),
        cmocka_unit_test(a_push_in_flight_gives_its_momentum),
        cmocka_unit_test(bad_flags_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
