#include "cli/command.h"
#include "cli/console.h"
#include "train/export/firmware.h"
#include "train/export/stride.h"
#include "train/run/run.h"

#include <string.h>
#include <strings.h>

typedef struct {
    char c[GAIT_TEXT_SIZE], gait[GAIT_TEXT_SIZE];
} export_def;

static const gait_param params[] = {
    {"c", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(export_def, c), "", 0, 0,
     "folder for the policy as C99, with its test and an Arduino sketch", NULL},
    {"gait", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(export_def, gait), "", 0, 0,
     "CSV file for one cycle of the gait, which needs no sensor and which `play` runs", NULL},
    {0},
};

static void report_unmeasurable(const gait_call *call, const gait_setup *setup)
{
    json_t *listed = json_array();
    int count = 0;
    for (int i = 0; i < setup->wiring->control.readings; i++) {
        if (gait_can_measure(setup->robot, setup->wiring->readings[i].quantity))
            continue;
        char name[GAIT_INPUT_NAME_SIZE];
        gait_wiring_observation_name(setup->wiring, i, name);
        fprintf(stderr, "%s%s",
                count++ ? ", " : "warning: the policy reads what this robot can hardly measure: ",
                name);
        json_array_append_new(listed, json_string(name));
    }
    if (count > 0)
        fputs(".\nTrain again with only the sensors that it has, such as --sensors "
              "commands,clock for none at all.\n",
              stderr);
    if (call->json)
        json_object_set(call->json, "unmeasurable", listed);
    json_decref(listed);
}

static bool export_c(const gait_call *call, const gait_setup *setup, gait_player *player,
                     const char *folder, gait_error *error)
{
    gait_footprint size;
    if (!gait_firmware_write(player, folder, &size, error))
        return false;
    if (call->json) {
        gait_json_int(call->json, "flash", (int64_t)size.constants);
        gait_json_int(call->json, "ram", (int64_t)(size.state + size.stack));
    } else {
        printf("Wrote the policy to %s; policy.h there lists its inputs and outputs.\n"
               "It needs %zu bytes of flash besides its code, %zu bytes of RAM, and a step every "
               "%g ms.\ntest/policy_test.c checks it against %d logged steps.\n",
               folder, size.constants, size.state + size.stack, 1000 * player->env->spec.period,
               GAIT_TEST_VECTORS);
    }
    report_unmeasurable(call, setup);
    return true;
}

static void report_gait(const gait_call *call, const gait_run *run, const gait_script *script,
                        const gait_travel *travel)
{
    const export_def *def = call->def;
    const double seconds = script->rows * script->seconds[0];
    if (call->json) {
        gait_json_int(call->json, "rows", script->rows);
        gait_json_real(call->json, "cycle_seconds", seconds);
        gait_json_real(call->json, "gait_speed", travel->speed);
        gait_json_real(call->json, "policy_speed", run->best.speed);
    } else {
        printf("Wrote a cycle of %d rows and %g s to %s.\nPlayed blind for %g s it goes %.3f m/s "
               "ahead and %.3f m/s over the ground, turning %.0f deg.\n",
               script->rows, seconds, def->gait, travel->seconds, gait_shown(travel->speed, 3),
               travel->ground_speed, gait_shown(travel->turn / GAIT_DEGREE, 0));
    }
    // With flags, the policy's speed was measured in another world.
    if (call->shared.count == 0 &&
        gait_task_goal(&run->setup->settings.task)->way.axes[GAIT_SPEED] > 0 &&
        travel->speed < run->best.speed / 2)
        fprintf(stderr,
                "warning: the policy makes %.3f m/s, so it depends on its sensors. Train with "
                "--sensors clock for a gait that plays blind.\n",
                run->best.speed);
}

static bool export_gait(const gait_call *call, const gait_run *run, gait_player *player,
                        const char *path, gait_error *error)
{
    gait_script script;
    gait_travel travel;
    const bool written = gait_stride_extract(player, run->setup, &script, &travel, error) &&
                         gait_script_write(&script, path, run->setup->robot, error);
    if (written)
        report_gait(call, run, &script, &travel);
    gait_script_free(&script);
    return written;
}

static bool can_export(const gait_run *run, gait_error *error)
{
    const gait_place place = {run->folder, 0};
    if (!run->setup->robot)
        return gait_reject_at(error, place, "this run is of a textbook problem; export a robot's");
    if (!run->setup->settings.learner->plain_policy)
        return gait_reject_at(error, place, "%s cannot be exported; train with ac, ps or ppo",
                              run->setup->settings.learner->name);
    if (run->best.steps == 0 && !run->setup->origin)
        fputs("warning: the run's best policy is still the untrained one.\n", stderr);
    return true;
}

static bool run_export(const gait_call *call, gait_error *error)
{
    const export_def *def = call->def;
    if (!def->c[0] && !def->gait[0])
        return gait_reject(error, "say what to export: --c FOLDER, --gait FILE.csv or both");
    const char *ending = strrchr(def->gait, '.');
    if (def->gait[0] && (!ending || strcasecmp(ending, gait_script_assets.extension) != 0))
        return gait_reject(error, "--gait names the file to write; end '%s' in .csv", def->gait);
    gait_run *run = gait_run_open(call->operands[0], error);
    const bool ready =
        run && can_export(run, error) && gait_run_override(run, NULL, &call->shared, error);
    if (ready && def->gait[0]) // it is played on a sound robot
        gait_note_mended_joints(run->setup, &run->best.changes, run->setup->robot);
    if (ready)
        gait_print_setup_notes(run->setup);
    gait_player *player = ready ? gait_player_create(run->setup, &run->best, error) : NULL;
    const bool done = player && (!def->c[0] || export_c(call, run->setup, player, def->c, error)) &&
                      (!def->gait[0] || export_gait(call, run, player, def->gait, error));
    gait_player_destroy(player);
    gait_run_close(run);
    return done;
}

const gait_command gait_export_command = {
    .name = "export",
    .summary = "Write a run's policy as C for a microcontroller, or as a gait file",
    .operands = "RUN",
    .details = "The C needs no heap and nothing but math.h. It takes readings in SI units and\n"
               "gives joint targets, with normalisation, history and limits built in. Robot,\n"
               "world and task flags work as on `eval`, and never change the policy's wiring.",
    .examples = (const char *const[]){"gaitlab export runs/quad-ppo-1 --c firmware",
                                      "gaitlab export crawl --gait crawl.csv", NULL},
    .min_operands = 1,
    .max_operands = 1,
    .params = params,
    .def_size = sizeof(export_def),
    .groups = GAIT_GROUPS_SIMULATION,
    .outputs = (const char *const[]){"c", "gait", NULL},
    .run = run_export,
};
