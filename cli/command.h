// A subcommand. cli/commands/NAME.c defines `const gait_subcommand gait_NAME_subcommand`.
#ifndef GAIT_CLI_COMMAND_H
#define GAIT_CLI_COMMAND_H

#include "train/setup/grid.h"
#include "train/setup/settings.h"

#include <jansson.h>

typedef struct gait_subcommand gait_subcommand;

// One parsed command line. A flag is `--name value` or `--name=value`; a switch may stand alone,
// and -o is --out. Given twice, a flag that holds a list adds to it, and any other is refused.
typedef struct {
    const gait_subcommand *command;
    const char *const *operands;
    int operand_count;
    const void *def;     // the command's own parameters, checked and set
    gait_options own;    // the same as typed, for flags that may be repeated
    gait_options shared; // flags from its groups: the names are known, the values not yet checked
    json_t *json;        // NULL without --json; else the object that is printed after success
} gait_call;

struct gait_subcommand {
    const char *name;
    const char *summary;         // one line, without a full stop
    const char *operands;        // "ROBOT|RUN..."
    const char *details;         // lines of at most 80 columns; may be NULL
    const char *const *examples; // whole command lines; NULL ends the list
    int min_operands, max_operands;
    const gait_param *params; // may be NULL; hides a shared parameter of the same name
    size_t def_size;
    unsigned groups; // the gait_group bits that it takes
    // Lists of its own flags, each ended by NULL or NULL itself.
    const char *const *outputs;  // those besides --out that name a file or folder to write
    const char *const *repeated; // those besides --vary that it reads one by one from `own`
    // The frame prints the error and exits 2 or 1. Results go to stdout, unless there is `json`.
    bool (*run)(const gait_call *call, gait_error *error);
};

extern const gait_subcommand *const gait_subcommands[]; // NULL ends the list

// Calls `visit` for each flag of a command but --help and --json: first its own, whose section is
// named after it and has group 0, then the shared ones that they do not hide.
typedef void gait_flag_visitor(void *context, const gait_section *section, const gait_param *param);
void gait_subcommand_flags(const gait_subcommand *command, gait_flag_visitor *visit, void *context);

// Fills a call from the words after the command's name. Free it even after a failure.
bool gait_call_parse(gait_call *call, const gait_subcommand *command, int count,
                     const char *const *words, gait_error *error);
void gait_call_free(gait_call *call);
// Adds an axis for each --vary. Refuses one that is also fixed, or is no flag of the command.
bool gait_call_vary(const gait_call *call, gait_grid *grid, gait_error *error);

bool gait_is_listed(const char *const *names, const char *name); // accepts NULL for no names

#endif
