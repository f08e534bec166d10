#include "cli/manual/manual.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *kind = argc == 2 ? argv[1] : "";
    if (strcmp(kind, "reference") == 0) {
        gait_print_reference();
    } else if (strcmp(kind, "man") == 0) {
        gait_print_man_page();
    } else if (strcmp(kind, "completion") == 0) {
        gait_print_completion();
    } else {
        fputs("usage: gaitlab_manual reference|man|completion\n", stderr);
        return 2;
    }
    return fflush(stdout) != 0;
}
