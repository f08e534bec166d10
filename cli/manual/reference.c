// One reference, set in Markdown or in roff.
#include "cli/manual/manual.h"

#include "base/memory.h"
#include "cli/help.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In each template, % stands for the next text.
typedef struct {
    const char *chapter, *heading, *paragraph, *code, *table, *flag;
    const char *(*escape)(char letter, bool in_code); // NULL keeps the letter
} markup;

static const char *escape_markdown(char letter, bool in_code)
{
    if (letter == '|' && !in_code)
        return "\\|";
    return letter == '<' && !in_code ? "&lt;" : NULL;
}

static const char *escape_roff(char letter, bool in_code)
{
    (void)in_code;
    switch (letter) {
    case '\\':
        return "\\e";
    case '-':
        return "\\-";
    case '\n':
        return "\n\\&"; // a line that starts with a dot or quote would be a request
    default:
        return NULL;
    }
}

static const markup MARKDOWN = {
    .chapter = "\n## %\n",
    .heading = "\n### %\n",
    .paragraph = "\n%\n",
    .code = "\n```sh\n%\n```\n",
    .table = "\n| Flag | Value | Default | Meaning |\n|---|---|---|---|\n",
    .flag = "| `--%` | % | % | % |\n",
    .escape = escape_markdown,
};

static const markup ROFF = {
    .chapter = ".SH %\n",
    .heading = ".SS %\n",
    .paragraph = ".PP\n\\&%\n",
    .code = ".PP\n.RS 4\n.EX\n\\&%\n.EE\n.RE\n",
    .table = "",
    .flag = ".TP\n\\fB\\-\\-%\\fR \\fI%\\fR (default %)\n\\&%\n",
    .escape = escape_roff,
};

static void fill(const markup *style, const char *template, const char *const *texts)
{
    for (const char *t = template; *t; t++) {
        if (*t != '%') {
            putchar(*t);
            continue;
        }
        for (const char *c = *texts++; *c; c++) {
            const char *escaped = style->escape(*c, template == style->code);
            fputs(escaped ? escaped : (char[]){*c, '\0'}, stdout);
        }
    }
}

static void put(const markup *style, const char *template, const char *text)
{
    fill(style, template, &text);
}

// Puts a text and frees it.
static void put_made(const markup *style, const char *template, char *text)
{
    put(style, template, text);
    free(text);
}

static char *describe_value(const gait_param *param)
{
    char *placeholder = gait_flag_placeholder(param);
    if (param->min == param->max) // not a number
        return placeholder;
    char low[GAIT_QUANTITY_SIZE], high[GAIT_QUANTITY_SIZE];
    gait_quantity_brief(param->min, param->unit, low);
    gait_quantity_brief(param->max, param->unit, high);
    char *text = gait_format("%s, %s to %s", placeholder, low, high);
    free(placeholder);
    return text;
}

static void put_flags(const markup *style, const gait_param *params)
{
    if (params && params->name)
        fputs(style->table, stdout);
    for (const gait_param *param = params; param && param->name; param++) {
        char *value = describe_value(param);
        fill(style, style->flag,
             (const char *[]){param->name, value, param->initial[0] ? param->initial : "none",
                              param->help});
        free(value);
    }
}

static void put_shared_groups(const markup *style, unsigned groups)
{
    gait_text_buffer buffer;
    FILE *out = gait_text_open(&buffer);
    fputs("It takes these shared flags too:", out);
    gait_section section;
    for (int i = 0; groups && gait_section_at(i, &section); i++) {
        if (!(groups & section.group))
            continue;
        groups &= ~section.group;
        fprintf(out, " %s%c", section.group == GAIT_GROUP_LEARNER ? "the learner's" : section.name,
                groups ? ',' : '.');
    }
    put_made(style, style->paragraph, gait_text_take(&buffer));
}

static void put_command(const markup *style, const gait_subcommand *command)
{
    put(style, style->heading, command->name);
    put_made(style, style->paragraph, gait_format("%s.", command->summary));
    put_made(style, style->code,
             gait_format("gaitlab %s %s [FLAGS]", command->name, command->operands));
    if (command->details)
        put(style, style->paragraph, command->details);
    put_flags(style, command->params);
    if (command->groups)
        put_shared_groups(style, command->groups);
    gait_text_buffer buffer;
    FILE *out = gait_text_open(&buffer);
    for (const char *const *example = command->examples; *example; example++)
        fprintf(out, "%s%s", example == command->examples ? "" : "\n", *example);
    put_made(style, style->code, gait_text_take(&buffer));
}

static void put_body(const markup *style)
{
    put(style, style->paragraph,
        "ROBOT is an MJCF or URDF file, or a bundled name. RUN is a run folder. A flag is written\n"
        "--name value or --name=value, and -o is short for --out. Every command takes --help, and\n"
        "--json for one JSON object on standard output. Messages go to standard error.\n"
        "The exit status is 0 for success, 2 for bad input or usage, and 1 for any other failure.");
    put(style, style->chapter, "Commands");
    for (const gait_subcommand *const *command = gait_subcommands; *command; command++)
        put_command(style, *command);
    put(style, style->chapter, "Shared flags");
    gait_section section;
    for (int i = 0; gait_section_at(i, &section); i++) {
        const char *kind = section.group == GAIT_GROUP_LEARNER ? "learner " : "";
        put_made(style, style->heading, gait_format("Flags: %s%s", kind, section.name));
        put_flags(style, section.params);
    }
}

void gait_print_reference(void)
{
    puts("# Command and parameter reference\n\n"
         "`./dev reference` writes this page from the parameter tables in the source.");
    put_body(&MARKDOWN);
}

void gait_print_man_page(void)
{
    puts(".TH GAITLAB 1 \"\" \"gaitlab " GAIT_VERSION "\"\n"
         ".SH NAME\ngaitlab \\- a workbench where legged robots learn to walk\n"
         ".SH SYNOPSIS\n.B gaitlab\n.I COMMAND\n[\\fIOPERANDS\\fR] [\\fIFLAGS\\fR]\n"
         ".SH DESCRIPTION");
    put_body(&ROFF);
}
