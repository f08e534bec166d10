#include "cli/help.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_WIDTH = 80,
    HELP_COLUMN = 28
};

void gait_print_overview(void)
{
    puts("gaitlab: a workbench where legged robots learn to walk\n\n"
         "Usage: gaitlab COMMAND [ARGUMENTS]\n\nCommands:");
    for (const gait_subcommand *const *command = gait_subcommands; *command; command++)
        printf("  %-8s %s\n", (*command)->name, (*command)->summary);
    puts("\nStart with `gaitlab train quad`. `gaitlab COMMAND --help` has flags and examples.");
}

static char *choices_placeholder(const char *const *choices)
{
    gait_text_buffer buffer;
    FILE *out = gait_text_open(&buffer);
    for (const char *const *choice = choices; *choice; choice++)
        fprintf(out, "%s%s", choice == choices ? "" : "|", *choice);
    return gait_text_take(&buffer);
}

char *gait_flag_placeholder(const gait_param *param)
{
    static const char *const units[] = {
        [GAIT_UNIT_NONE] = "X",          [GAIT_UNIT_TIME] = "TIME", [GAIT_UNIT_ANGLE] = "ANGLE",
        [GAIT_UNIT_LENGTH] = "LENGTH",   [GAIT_UNIT_MASS] = "MASS", [GAIT_UNIT_TORQUE] = "TORQUE",
        [GAIT_UNIT_TURN_RATE] = "SPEED",
    };
    switch (param->type) {
    case GAIT_PARAM_REAL:
        return gait_format("%s", units[param->unit]);
    case GAIT_PARAM_RANGE:
        return gait_format("%s[..%s]", units[param->unit], units[param->unit]);
    case GAIT_PARAM_INT:
    case GAIT_PARAM_COUNT:
        return gait_format("N");
    case GAIT_PARAM_SWITCH:
        return gait_format("[on|off]");
    case GAIT_PARAM_CHOICE:
        return choices_placeholder(param->choices);
    case GAIT_PARAM_TEXT:
        break;
    }
    return gait_format("TEXT");
}

void gait_print_entry(const char *term, const char *text)
{
    int column = printf("  %s", term);
    for (const char *word = text; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        if (word == text ? column > HELP_COLUMN - 2 : column + 1 + length > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length;
    }
    putchar('\n');
}

void gait_print_flag(const gait_param *param)
{
    char *placeholder = gait_flag_placeholder(param);
    char *term = gait_format("--%s %s", param->name, placeholder);
    char *text = param->initial[0] ? gait_format("%s (default: %s)", param->help, param->initial)
                                   : gait_format("%s", param->help);
    gait_print_entry(term, text);
    free(text);
    free(term);
    free(placeholder);
}

// `context` points to the group whose heading was printed last.
static void print_in_section(void *context, const gait_section *section, const gait_param *param)
{
    gait_group *group = context;
    if (section->group == GAIT_GROUP_LEARNER)
        return;
    if (section->group != *group)
        printf("\nFlags (%s%s):\n", section->name,
               section->group == GAIT_GROUP_TASK ? "; the task file overrides these defaults" : "");
    *group = section->group;
    gait_print_flag(param);
}

void gait_print_help(const gait_subcommand *command)
{
    printf("%s.\n\nUsage: gaitlab %s %s [FLAGS]\n", command->summary, command->name,
           command->operands);
    if (command->details)
        printf("\n%s\n", command->details);
    puts("\nExamples:");
    for (const char *const *example = command->examples; *example; example++)
        printf("  %s\n", *example);
    puts("\nFlags:");
    gait_print_entry("--json", "print the result as one JSON object");
    gait_group group = GAIT_GROUP_NONE;
    gait_subcommand_flags(command, print_in_section, &group);
    if (command->groups & GAIT_GROUP_LEARNER)
        puts("\nEach learner has flags of its own, which `gaitlab list LEARNER` shows.");
}
