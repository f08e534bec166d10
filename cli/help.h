// Help text, made from the commands' parameter tables.
#ifndef GAIT_CLI_HELP_H
#define GAIT_CLI_HELP_H

#include "cli/command.h"

void gait_print_overview(void);
void gait_print_help(const gait_subcommand *command);
void gait_print_entry(const char *term, const char *text); // in two columns, wrapped
void gait_print_flag(const gait_param *param);
// What a flag takes, such as "N", "TIME", "X[..X]" or "[on|off]". The caller frees it.
char *gait_flag_placeholder(const gait_param *param);

#endif
