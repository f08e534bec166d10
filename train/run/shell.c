#include "train/run/shell.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void gait_shell_append(char **line, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,/:=@";
    const char *quote = word[0] && !word[strspn(word, plain)] ? "" : "'";
    char *escaped = GAIT_NEW(char, 4 * strlen(word) + 1), *end = escaped;
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            end = stpcpy(end, "'\\'");
        *end++ = *c;
    }
    char *longer = gait_format("%s %s%s%s", *line, quote, escaped, quote);
    free(escaped);
    free(*line);
    *line = longer;
}
