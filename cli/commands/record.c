#include "viewer/record.h"
#include "base/clock.h"
#include "cli/command.h"
#include "cli/console.h"

#include <stdio.h>

static bool show_progress(void *bar, double share_done)
{
    gait_bar_advance(bar, share_done, "recording");
    return !gait_interrupted();
}

static bool run_record(const gait_call *call, gait_error *error)
{
    const gait_record_def *def = call->def;
    gait_bar bar = {.started = gait_clock_now()};
    gait_catch_interrupts();
    const bool ok = gait_record(def, call->operands, call->operand_count, &call->shared,
                                show_progress, &bar, error);
    gait_bar_clear(&bar);
    if (ok && call->json)
        gait_json_text(call->json, "file", def->out);
    else if (ok)
        printf("Wrote %s\n", def->out);
    return ok;
}

const gait_subcommand gait_record_subcommand = {
    .name = "record",
    .summary = "Draw a run or a robot to a PNG, GIF or MP4 file, with no display",
    .operands = "RUN|ROBOT...",
    .details =
        "A run shows its saved policy, and a controller is taken on a drive. A robot stands,\n"
        "or plays --gait. Several race side by side. An MP4 needs the ffmpeg program.",
    .examples =
        (const char *const[]){
            "gaitlab record runs/quad-ac -o walk.gif",
            "gaitlab record runs/quad-ppo-1 --drive '3:0.2,0 2:0,0.5 1:stop' -o drive.mp4",
            "gaitlab record runs/quad-ppo-1 --strip -o stride.png",
            "gaitlab record runs/quad-ac --progress -o progress.gif",
            "gaitlab record quad --gait quad --moments 6 -o sheet.png", NULL},
    .min_operands = 1,
    .max_operands = GAIT_MAX_ACTORS,
    .params = gait_record_params,
    .def_size = sizeof(gait_record_def),
    .groups = GAIT_GROUPS_SIMULATION,
    .run = run_record,
};
