#include "train/export/sources.h"

#include "base/file.h"
#include "base/memory.h"
#include "train/export/c_text.h"
#include "train/export/log.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    gait_player *player;
    gait_plain_policy policy;
    const gait_input *inputs;
    const gait_output *outputs;
    char **identifiers; // per observation, NULL unless it is given; then per output
    int given;          // observations that the firmware's caller supplies
    int history;        // decisions remembered
    int ticks;          // decisions in one turn of the clock
    gait_footprint size;
} firmware;

static void survey(firmware *self)
{
    const int observations = self->policy.observations;
    self->identifiers = GAIT_NEW(char *, observations + self->policy.actions);
    self->history = self->ticks = 1;
    for (int i = 0; i < observations; i++) {
        const gait_input *input = &self->inputs[i];
        if (gait_input_is_given(input)) {
            self->given++;
            self->identifiers[i] =
                gait_c_identifier("POLICY_IN_", input->name, self->identifiers, i);
        } else if (input->source == GAIT_INPUT_CLOCK) {
            self->ticks = input->age;
        } else if (input->age > self->history) {
            self->history = input->age;
        }
    }
    char **of_outputs = self->identifiers + observations;
    for (int o = 0; o < self->policy.actions; o++)
        of_outputs[o] = gait_c_identifier("POLICY_OUT_", self->outputs[o].name, of_outputs, o);
    self->size.state = (size_t)(1 + self->history * self->policy.actions) * sizeof(float);
    self->size.stack = (size_t)(observations + self->policy.actions) * sizeof(float);
}

static void list_inputs(const firmware *self, FILE *out)
{
    fputs("enum {\n", out);
    for (int i = 0; i < self->policy.observations; i++) {
        const gait_input *input = &self->inputs[i];
        if (!self->identifiers[i])
            continue;
        fprintf(out, "    %s, /* ", self->identifiers[i]);
        gait_c_comment(out, input->name);
        fprintf(out, ": %s%s */\n", input->unit[0] ? input->unit : "no unit",
                input->source == GAIT_INPUT_PRIVILEGED ? "; HARD TO MEASURE on this robot"
                : input->source == GAIT_INPUT_COMMAND  ? "; chosen by whoever steers"
                                                       : "");
    }
    fputs("    POLICY_INPUTS\n};\n\n", out);
}

static void list_outputs(const firmware *self, FILE *out)
{
    bool angles = true;
    fputs("enum {\n", out);
    for (int o = 0; o < self->policy.actions; o++) {
        const gait_output *output = &self->outputs[o];
        fprintf(out, "    %s, /* ", self->identifiers[self->policy.observations + o]);
        gait_c_comment(out, output->name);
        fprintf(out, ": %s, %.4g to %.4g */\n", output->unit, output->low, output->high);
        angles = angles && strcmp(output->unit, "rad") == 0;
    }
    fprintf(out, "    POLICY_OUTPUTS\n};\n\n#define POLICY_GIVES_ANGLES %d\n", angles);
}

static void write_interface(firmware *self, FILE *out)
{
    fprintf(out, "/* A policy that %s learned for ", self->player->type->name);
    gait_c_comment(out, gait_world_robot(gait_walker_world(self->player->walker))->name);
    fprintf(out,
            ". Angles have the robot file's zeros and axes.\n"
            " * Its constants take %zu bytes of flash. In RAM, its state takes %zu bytes and a\n"
            " * step's arrays %zu bytes of stack. It needs C99 and math.h, and no heap. */\n"
            "#ifndef POLICY_H\n#define POLICY_H\n\n"
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
            self->size.constants, self->size.state, self->size.stack);
    list_inputs(self, out);
    list_outputs(self, out);
    fprintf(out,
            "#define POLICY_PERIOD_US %.0fUL /* from one step to the next */\n"
            "#define POLICY_HISTORY %d\n\n"
            "typedef struct {\n"
            "    long tick;\n"
            "    float past[POLICY_HISTORY * POLICY_OUTPUTS]; /* actions, the newest first */\n"
            "} policy_state;\n\n"
            "/* The outputs that hold the standing pose. Start from there. */\n"
            "extern const float policy_start[POLICY_OUTPUTS];\n\n"
            "void policy_reset(policy_state *state);\n"
            "/* Returns 1, or 0 with nothing changed if an input is not a finite number. */\n"
            "int policy_step(policy_state *state, const float *inputs, float *outputs);\n\n"
            "#ifdef __cplusplus\n}\n#endif\n\n#endif\n",
            1e6 * self->player->env->spec.period, self->history);
}

static void write_layers(firmware *self, FILE *out)
{
    const gait_plain_policy *policy = &self->policy;
    int widest = 1;
    for (int l = 0; l < policy->layer_count; l++) {
        const gait_layer *layer = &policy->layers[l];
        char name[32];
        (void)snprintf(name, sizeof name, "weights_%d", l);
        self->size.constants +=
            gait_c_array(out, name, layer->weights, layer->inputs * layer->outputs);
        (void)snprintf(name, sizeof name, "biases_%d", l);
        if (layer->biases)
            self->size.constants += gait_c_array(out, name, layer->biases, layer->outputs);
        if (layer->outputs > widest)
            widest = layer->outputs;
    }
    fprintf(out, "#define WIDEST %d\nstatic const layer layers[LAYERS] = {\n", widest);
    for (int l = 0; l < policy->layer_count; l++) {
        const gait_layer *layer = &policy->layers[l];
        fprintf(out, "    {%d, %d, weights_%d, ", layer->inputs, layer->outputs, l);
        if (layer->biases)
            fprintf(out, "biases_%d, %d},\n", l, layer->squashed);
        else
            fprintf(out, "0, %d},\n", layer->squashed);
        self->size.constants += 5 * sizeof(int32_t);
    }
    fputs("};\n\n", out);
    self->size.stack += 2 * (size_t)widest * sizeof(float);
}

static void write_reflex(firmware *self, FILE *out)
{
    const gait_layer *reflex = self->policy.reflex;
    self->size.constants +=
        gait_c_array(out, "reflex_weights", reflex->weights, reflex->inputs * reflex->outputs);
    self->size.stack += (size_t)reflex->outputs * sizeof(float);
    fprintf(out,
            "#define HAS_REFLEX\nstatic const layer reflex = {%d, %d, reflex_weights, 0, 0};\n\n",
            reflex->inputs, reflex->outputs);
}

static void write_rules(firmware *self, FILE *out)
{
    static const float zeros[GAIT_MAX_WIDTH];
    const gait_plain_policy *policy = &self->policy;
    // C has no empty array, so a policy without rules gets one that does the same: nothing.
    const gait_rules rules =
        policy->rules.count > 0 ? policy->rules : (gait_rules){1, zeros, zeros, zeros};
    fprintf(out, "#define RULES %d\n", rules.count);
    self->size.constants +=
        gait_c_array(out, "rule_centres", rules.centres, rules.count * policy->observations);
    self->size.constants +=
        gait_c_array(out, "rule_actions", rules.actions, rules.count * policy->actions);
    self->size.constants += gait_c_array(out, "rule_priorities", rules.priorities, rules.count);
}

static void write_ranges(firmware *self, FILE *out)
{
    const gait_robot *robot = gait_world_robot(gait_walker_world(self->player->walker));
    float start[GAIT_MAX_WIDTH];
    fputs("static const output_range ranges[POLICY_OUTPUTS] = {\n", out);
    for (int o = 0; o < self->policy.actions; o++) {
        const gait_output *output = &self->outputs[o];
        const float range[] = {(float)output->centre, (float)output->span, (float)output->low,
                               (float)output->high};
        fputs("    {", out);
        gait_c_floats(out, range, GAIT_COUNT(range));
        fputs("},\n", out);
        start[o] = output->is_angle ? (float)robot->standing[robot->actuators[o].link].value : 0;
        self->size.constants += sizeof range + sizeof *start;
    }
    fputs("};\n\nconst float policy_start[POLICY_OUTPUTS] = {\n    ", out);
    gait_c_floats(out, start, self->policy.actions);
    fputs("};\n\n", out);
}

// A table, since sinf rounds differently from one library to the next.
static void write_clock(firmware *self, int observation, FILE *out)
{
    float *values = GAIT_NEW(float, self->ticks);
    for (int tick = 0; tick < self->ticks; tick++)
        values[tick] = (float)sin(
            2 * GAIT_PI * ((double)tick / self->ticks + self->inputs[observation].index / 4.0));
    char name[32];
    (void)snprintf(name, sizeof name, "clock_%d", observation);
    self->size.constants += gait_c_array(out, name, values, self->ticks);
    free(values);
}

static void write_observe(firmware *self, FILE *out)
{
    for (int i = 0; i < self->policy.observations; i++)
        if (self->inputs[i].source == GAIT_INPUT_CLOCK)
            write_clock(self, i, out);
    fputs("static void observe(const policy_state *state, const float *inputs, float *x)\n{\n"
          "    (void)state;\n    (void)inputs;\n",
          out);
    for (int i = 0; i < self->policy.observations; i++) {
        const gait_input *input = &self->inputs[i];
        fprintf(out, "    x[%d] = ", i);
        if (input->source == GAIT_INPUT_CLOCK) {
            fprintf(out, "clock_%d[state->tick]", i);
        } else if (input->source == GAIT_INPUT_PAST_ACTION) {
            fprintf(out, "state->past[%d]", (input->age - 1) * self->policy.actions + input->index);
        } else {
            fprintf(out, "(inputs[%s] - ", self->identifiers[i]);
            gait_c_floats(out, &(float){(float)input->offset}, 1);
            fputs(") * ", out);
            gait_c_floats(out, &(float){(float)input->scale}, 1);
        }
        fputs(";\n", out);
    }
    fputs("}\n", out);
}

static void write_numbers(firmware *self, FILE *out)
{
    const gait_plain_policy *policy = &self->policy;
    fprintf(out,
            "/* For policy.c alone. */\n"
            "#define OBSERVATIONS %d\n#define CLOCK_TICKS %d\n#define LAYERS %d\n\n",
            policy->observations, self->ticks, policy->layer_count);
    if (policy->mean) {
        fputs("#define INPUT_LIMIT ", out);
        gait_c_floats(out, &policy->limit, 1);
        fputc('\n', out);
        self->size.constants += gait_c_array(out, "means", policy->mean, policy->observations);
        self->size.constants += gait_c_array(out, "scales", policy->scale, policy->observations);
    }
    (policy->layer_count > 0 ? write_layers : write_rules)(self, out);
    if (policy->reflex)
        write_reflex(self, out);
    write_ranges(self, out);
    write_observe(self, out);
}

static void write_vectors(firmware *self, FILE *out)
{
    fprintf(out,
            "/* A row per step: 1 where an episode starts, the inputs, then the outputs. */\n"
            "#define VECTORS %d\n"
            "static const float vectors[VECTORS][1 + POLICY_INPUTS + POLICY_OUTPUTS] = {\n",
            GAIT_TEST_VECTORS);
    float row[1 + 2 * GAIT_MAX_WIDTH];
    uint64_t episode = 0;
    int left = 0; // decisions in the episode
    for (int step = 0; step < GAIT_TEST_VECTORS; step++) {
        row[0] = left == 0;
        if (left == 0) {
            gait_player_reset(self->player, 1, episode++);
            left = self->player->env->spec.episode_steps;
        }
        const gait_ending ending = gait_log_step(self->player, row + 1, row + 1 + self->given);
        left = ending == GAIT_RUNNING ? left - 1 : 0;
        fputs("   {", out);
        gait_c_floats(out, row, 1 + self->given + self->policy.actions);
        fputs("},\n", out);
    }
    fputs("};\n", out);
}

static char *text_of(firmware *self, void (*write)(firmware *self, FILE *out))
{
    gait_text_buffer buffer;
    write(self, gait_text_open(&buffer));
    return gait_text_take(&buffer);
}

gait_sources gait_sources_of(gait_player *player)
{
    firmware self = {.player = player,
                     .policy = player->type->plain_policy(player->learner),
                     .inputs = gait_walker_inputs(player->walker),
                     .outputs = gait_walker_outputs(player->walker)};
    survey(&self);
    // The numbers come first, since the interface states their size.
    gait_sources sources = {.numbers = text_of(&self, write_numbers)};
    sources.interface = text_of(&self, write_interface);
    sources.vectors = text_of(&self, write_vectors);
    sources.size = self.size;
    for (int i = 0; i < self.policy.observations + self.policy.actions; i++)
        free(self.identifiers[i]);
    free(self.identifiers);
    return sources;
}

void gait_sources_free(gait_sources *sources)
{
    free(sources->numbers);
    free(sources->interface);
    free(sources->vectors);
}
