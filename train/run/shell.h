// Command lines that a user can paste into a shell.
#ifndef GAIT_TRAIN_RUN_SHELL_H
#define GAIT_TRAIN_RUN_SHELL_H

// Appends a space and a word to a command line, quoted if a shell needs that. `line` is replaced.
void gait_shell_append(char **line, const char *word);

#endif
