// A subcommand. cli/commands/NAME.c defines `const gait_command gait_NAME_command`.
#ifndef GAIT_CLI_COMMAND_H
#define GAIT_CLI_COMMAND_H

#include "train/setup/grid.h"
#include "train/setup/settings.h"

#include <jansson.h>

// One parsed command line. A flag is `--name value` or `--name=value`; a switch may stand alone,
// and -o is --out.
typedef struct {
    const char *const *operands;
    int operand_count;
    const void *def;     // the command's own parameters, checked and set
    gait_options own;    // the same as typed, for flags that may be repeated
    gait_options shared; // flags from its groups: the names are known, the values not yet checked
    json_t *json;        // NULL without --json; else the object that is printed after success
} gait_call;

typedef struct {
    const char *name;
    const char *summary;         // one line, without a full stop
    const char *operands;        // "ROBOT|RUN..."
    const char *details;         // lines of at most 80 columns; may be NULL
    const char *const *examples; // whole command lines; NULL ends the list
    int min_operands, max_operands;
    const gait_param *params; // may be NULL; hides a shared parameter of the same name
    size_t def_size;
    unsigned groups;            // the gait_group bits that it takes
    const char *const *outputs; // its own flags that name a file to write, then NULL; may be NULL
    // The frame prints the error and exits 2 or 1. Results go to stdout, unless there is `json`.
    bool (*run)(const gait_call *call, gait_error *error);
} gait_command;

extern const gait_command *const gait_commands[]; // NULL ends the list

// Calls `visit` for each flag of a command but --help and --json: first its own, whose section is
// named after it and has group 0, then the shared ones that they do not hide.
typedef void gait_flag_visitor(void *context, const gait_section *section, const gait_param *param);
void gait_command_flags(const gait_command *command, gait_flag_visitor *visit, void *context);

// Fills a call from the words after the command's name. Free it even after a failure.
bool gait_call_parse(gait_call *call, const gait_command *command, int count,
                     const char *const *words, gait_error *error);
void gait_call_free(gait_call *call);
// Adds an axis for each --vary.
bool gait_call_vary(const gait_call *call, gait_grid *grid, gait_error *error);

#endif
