#include "cli/command.h"
#include "cli/console.h"
#include "train/evaluate/trace.h"
#include "train/script/script.h"

typedef struct {
    char gait[GAIT_TEXT_SIZE], trace[GAIT_TEXT_SIZE];
    double time, period;
} play_def;

static const gait_param params[] = {
    {"gait", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(play_def, gait), "", 0, 0,
     "gait file or bundled gait; without one, every control is zero", NULL},
    {"time", GAIT_PARAM_REAL, GAIT_UNIT_TIME, offsetof(play_def, time), "10s", 0, 1e6,
     "simulated time to play for", NULL},
    {"period", GAIT_PARAM_REAL, GAIT_UNIT_TIME, offsetof(play_def, period), "auto", 1e-4, 100,
     "time between updates of the controls; auto follows the gait's rows", NULL},
    {"trace", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(play_def, trace), "", 0, 0,
     "CSV file for the pose, joints, torques and foot contacts at every physics step", NULL},
    {0},
};

// A gait written in degrees is the usual cause.
static void note_clipping(const gait_script *script, const gait_robot *robot)
{
    for (int i = 0; i < script->rows * robot->actuator_count; i++) {
        const gait_actuator *actuator = &robot->actuators[i % robot->actuator_count];
        const double slack = 0.01 * (actuator->control_high - actuator->control_low);
        const double control = script->controls[i];
        if (control < actuator->control_low - slack || control > actuator->control_high + slack) {
            fprintf(stderr,
                    "note: the gait asks %s for %g, which is cut to %.3g..%.3g; angles are in "
                    "radians\n",
                    actuator->name, control, actuator->control_low, actuator->control_high);
            return;
        }
    }
}

static void report(const gait_call *call, const gait_world *world, const gait_travel *travel)
{
    if (!call->json) {
        printf("%s went %.3f m in %g s: %.3f m/s ahead, %.3f m/s over the ground, turning %.0f "
               "deg.\n",
               gait_world_robot(world)->name, travel->displacement, travel->seconds,
               gait_shown(travel->speed, 3), travel->ground_speed,
               gait_shown(travel->turn / GAIT_DEGREE, 0));
        return;
    }
    gait_json_real(call->json, "seconds", travel->seconds);
    gait_json_real(call->json, "speed", travel->speed);
    gait_json_real(call->json, "ground_speed", travel->ground_speed);
    gait_json_real(call->json, "displacement", travel->displacement);
    gait_json_real(call->json, "turn", travel->turn);
    gait_json_real(call->json, "timestep", gait_world_timestep(world));
}

static bool play_in(const gait_call *call, const gait_script *script, gait_world *world,
                    gait_error *error)
{
    const play_def *def = call->def;
    gait_trace *trace = NULL;
    if (def->trace[0]) {
        trace = gait_trace_open(def->trace, gait_world_robot(world), error);
        if (!trace)
            return false;
        gait_trace_row(trace, world);
        gait_world_observe(world, gait_trace_row, trace);
    }
    gait_travel travel;
    const bool played = gait_script_play(script, world, def->time, &travel, error);
    if (!gait_trace_close(trace, error) || !played)
        return false;
    report(call, world, &travel);
    return true;
}

static bool play_on(const gait_call *call, const gait_robot *robot, const gait_world_def *world_def,
                    gait_error *error)
{
    const play_def *def = call->def;
    gait_script script = {0};
    if (def->gait[0] && !gait_script_read(&script, def->gait, robot, error))
        return false;
    script.period = isnan(def->period) ? 0 : def->period;
    gait_world *world = gait_script_world(&script, robot, world_def, error);
    if (world) {
        gait_print_notes(robot);
        note_clipping(&script, robot);
        if (script.omitted > 0)
            fprintf(stderr,
                    "note: the gait has no column for %d of %d actuators, which stay at zero\n",
                    script.omitted, robot->actuator_count);
    }
    const bool played = world && play_in(call, &script, world, error);
    gait_world_destroy(world);
    gait_script_free(&script);
    return played;
}

// A trunk with no joint floats, as in `train`, unless the file is plainly a rig on a bench.
static gait_robot *load_robot(const gait_call *call, gait_robot_def def, gait_error *error)
{
    if (gait_options_find(&call->shared, "base"))
        return gait_robot_load(call->operands[0], &def, error);
    def.base = GAIT_BASE_WRITTEN;
    gait_robot *held = gait_robot_load(call->operands[0], &def, error);
    if (held && held->links[held->root].joint.type != GAIT_JOINT_FIXED)
        return held;
    def.base = GAIT_BASE_AUTO;
    gait_robot *loose = gait_robot_load(call->operands[0], &def, error);
    const bool is_rig = held && (!loose || held->actuator_count == 0 ||
                                 (loose->leg_count < 2 && held->floor == GAIT_NO_INDEX));
    if (is_rig)
        fprintf(stderr,
                "note: '%s' has no joint and is held still, like a rig's base (--base auto frees "
                "it, as `train` does)\n",
                held->links[held->root].name);
    gait_robot_destroy(is_rig ? loose : held);
    return is_rig ? held : loose;
}

static bool run_play(const gait_call *call, gait_error *error)
{
    gait_settings settings;
    gait_settings_reset(&settings, GAIT_GROUP_ROBOT | GAIT_GROUP_WORLD);
    if (!gait_settings_apply(&settings, &call->shared, error))
        return false;
    gait_robot *robot = load_robot(call, settings.robot, error);
    const bool played = robot && play_on(call, robot, &settings.world, error);
    gait_robot_destroy(robot);
    return played;
}

const gait_subcommand gait_play_subcommand = {
    .name = "play",
    .summary = "Run a written gait, or just the physics",
    .operands = "ROBOT",
    .details =
        "Starts from the pose in the file, undisturbed. A trunk with no joint floats, as in\n"
        "`train`, unless the file is a rig: it has no actuator, or neither a floor nor two\n"
        "legs. A gait is a CSV file with the column `seconds` and one for each actuator.\n"
        "Each row is held for that long, and the rows repeat.",
    .examples =
        (const char *const[]){"gaitlab play quad --gait quad",
                              "gaitlab play crawler-a --gait mine.csv --backlash 3deg",
                              "gaitlab play pendulum.xml --time 2s --trace swing.csv", NULL},
    .min_operands = 1,
    .max_operands = 1,
    .params = params,
    .def_size = sizeof(play_def),
    .groups = GAIT_GROUP_ROBOT | GAIT_GROUP_WORLD,
    .outputs = (const char *const[]){"trace", NULL},
    .run = run_play,
};
