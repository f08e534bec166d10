// ODE's own failures. Under LeakSanitizer this also shows that nothing is left behind.
#include "sim/physics/ode_guard.h"

#include "base/random.h"
#include "tests/support/test.h"

#include <math.h>

static gait_step_result step_with_torque(double torque)
{
    gait_ode_guard *guard = gait_ode_guard_create();
    dBodyID body = dBodyCreate(gait_ode_guard_world(guard));
    dBodyAddTorque(body, torque, 0, 0);
    const gait_step_result result = gait_ode_guard_step(guard, 0.5);
    if (result == GAIT_STEP_SOLVED)
        assert_near(dBodyGetAngularVel(body)[0], 0.5 * torque, 1e-12);
    gait_ode_guard_destroy(guard);
    return result;
}

static void an_assertion_inside_a_step_ends_only_that_world(void **state)
{
    (void)state;
    gait_ode_enter();
    if (dCheckConfiguration("ODE_EXT_no_debug"))
        skip();
    for (int i = 0; i < 3; i++) {
        assert_int_equal(step_with_torque(NAN), GAIT_STEP_BROKEN);
        assert_int_equal(step_with_torque(2), GAIT_STEP_SOLVED);
    }
}

enum {
    BODIES = 10
};

static double any(gait_rng *rng)
{
    return gait_rng_uniform(rng, -1, 1);
}

// A moving tree of hinges and balls, with motors free and bounded, and with contacts.
static void build_tree(dWorldID world, uint64_t seed, dBodyID bodies[BODIES])
{
    gait_rng rng = gait_rng_seeded(seed, 0);
    dWorldSetCFM(world, 1e-6);
    for (int i = 0; i < BODIES; i++) {
        dBodyID body = bodies[i] = dBodyCreate(world);
        dBodySetPosition(body, any(&rng), any(&rng), any(&rng));
        dBodySetAngularVel(body, any(&rng), any(&rng), any(&rng));
        const dContact contact = {
            .geom = {.pos = {any(&rng), any(&rng), any(&rng)}, .normal = {any(&rng), 0, 1}}};
        dJointAttach(dJointCreateContact(world, NULL, &contact), body, NULL);
        if (i == 0)
            continue;
        const bool ball = any(&rng) > 0.6;
        dJointID joint = (ball ? dJointCreateBall : dJointCreateHinge)(world, NULL);
        dJointAttach(joint, body, bodies[(int)gait_rng_uniform(&rng, 0, i)]);
        (ball ? dJointSetBallAnchor : dJointSetHingeAnchor)(joint, any(&rng), any(&rng), 0);
        if (ball)
            continue;
        dJointSetHingeAxis(joint, 1, any(&rng), any(&rng));
        dJointSetHingeParam(joint, dParamFMax, any(&rng) > 0 ? INFINITY : fmax(5 * any(&rng), 0));
    }
}

static void a_guarded_step_moves_bodies_as_a_plain_one_does(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        gait_ode_guard *guard = gait_ode_guard_create();
        dWorldID plain = dWorldCreate();
        dBodyID ours[BODIES];
        dBodyID theirs[BODIES];
        build_tree(gait_ode_guard_world(guard), seed, ours);
        build_tree(plain, seed, theirs);
        assert_int_equal(gait_ode_guard_step(guard, 0.01), GAIT_STEP_SOLVED);
        assert_true(dWorldStep(plain, 0.01));
        for (int i = 0; i < BODIES; i++) {
            for (int k = 0; k < 3; k++) {
                assert_near(dBodyGetLinearVel(ours[i])[k], dBodyGetLinearVel(theirs[i])[k], 1e-9);
                assert_near(dBodyGetAngularVel(ours[i])[k], dBodyGetAngularVel(theirs[i])[k], 1e-9);
            }
        }
        dWorldDestroy(plain);
        gait_ode_guard_destroy(guard);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_assertion_inside_a_step_ends_only_that_world),
        cmocka_unit_test(a_guarded_step_moves_bodies_as_a_plain_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
