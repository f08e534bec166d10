// Reads a servo file and fits it to a robot.
#include "tests/fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const gait_robot_source *source;
    gait_error error;
    if (!source)
        assert_ok(source = gait_robot_source_read("crawler-a", &error), error);
    gait_robot_def def = {0};
    gait_params_reset(gait_robot_params, &def);
    snprintf(def.servo, sizeof def.servo, "%s", input_file(data, size));
    gait_robot_destroy(gait_robot_prepare(source, &def, &error));
    return 0;
}
