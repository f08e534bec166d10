// ODE's own failures. Under LeakSanitizer this also shows that nothing is left behind.
#include "sim/physics/ode_guard.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_assertion_inside_a_step_ends_only_that_world)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
