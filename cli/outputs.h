// Keeps a slip in an output's name from destroying the user's work.
#ifndef GAIT_CLI_OUTPUTS_H
#define GAIT_CLI_OUTPUTS_H

#include "cli/command.h"

// Refuses an output that is also one of the call's inputs, or a run's or study's own file.
bool gait_check_outputs(const gait_call *call, const gait_command *command, gait_error *error);

#endif
