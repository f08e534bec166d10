// Reads a servo file and fits it to a robot.
#include "tests/fuzz/input.h"

#include "robots/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const gait_robot_source *source;
    static gait_robot_def def;
    gait_error error;
    if (!source) {
        source = gait_robot_source_read("crawler-a", &error);
        assert_ok(source, error);
        gait_params_reset(gait_robot_params, &def);
        snprintf(def.servo, sizeof def.servo, "%s", scratch_path("fuzz.servo"));
    }
    write_bytes(def.servo, data, size);
    gait_robot_destroy(gait_robot_prepare(source, &def, &error));
    return 0;
}
