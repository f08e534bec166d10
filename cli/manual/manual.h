// What the build writes from the commands' parameter tables, to standard output.
#ifndef GAIT_CLI_MANUAL_MANUAL_H
#define GAIT_CLI_MANUAL_MANUAL_H

void gait_print_reference(void); // docs/reference.md
void gait_print_man_page(void);
void gait_print_completion(void); // for bash

#endif
