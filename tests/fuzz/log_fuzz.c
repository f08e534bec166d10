// Reads a servo's log, and fits the start of any that is accepted.
#include "tests/fuzz/input.h"

#include "train/fit/fit.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const gait_servo_sheet preset = {
        .stall_torque = 0.18, .no_load_speed = 10, .kp = 0.7, .armature = 3e-4};
    const gait_log_units units = {.top_speed = preset.no_load_speed};
    gait_error error;
    gait_servo_log log;
    if (!gait_servo_log_read(&log, input_file(data, size), &units, &error))
        return 0;
    while (log.rows[log.count - 1].time > 0.1)
        log.count--;
    gait_fit fit;
    if (gait_fit_servo(&fit, &preset, &(gait_rig){0.06, 0.07, 0}, &log, &error)) {
        gait_text_buffer drawing;
        gait_fit_draw(&fit, &log, gait_text_open(&drawing));
        free(gait_text_take(&drawing));
        gait_fit_free(&fit);
    }
    free(log.rows);
    return 0;
}
