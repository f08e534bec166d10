// Keeps a slip in an output's name from destroying the user's work.
#ifndef GAIT_CLI_OUTPUTS_H
#define GAIT_CLI_OUTPUTS_H

#include "cli/command.h"

// Refuses an output that is another output too, one of the call's inputs, a file that one of those
// takes in, a bundled file, or a run's or study's own.
bool gait_check_outputs(const gait_call *call, gait_error *error);

#endif
