#include "cli/outputs.h"

#include "train/run/folder.h"
#include "train/study/study.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_output(const gait_command *command, const gait_option *flag)
{
    for (const char *const *name = command->outputs; name && *name; name++)
        if (strcmp(*name, flag->name) == 0)
            return true;
    return false;
}

static bool same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool is_input(const gait_call *call, const gait_command *command, const char *path)
{
    bool found = false;
    for (int i = 0; i < call->operand_count; i++)
        found |= same_file(call->operands[i], path);
    for (int i = 0; i < call->shared.count; i++)
        found |= same_file(call->shared.items[i].value, path);
    for (int i = 0; i < call->own.count; i++) {
        const gait_option *flag = &call->own.items[i];
        found |= !is_output(command, flag) && same_file(flag->value, path);
    }
    return found;
}

static bool is_stored_work(const char *path)
{
    char *folder = realpath(path, NULL);
    if (!folder)
        return false;
    char *name = strrchr(folder, '/');
    *name++ = '\0';
    const bool owned = gait_folder_owns(folder, name) || gait_study_owns(folder, name);
    free(folder);
    return owned;
}

bool gait_check_outputs(const gait_call *call, const gait_command *command, gait_error *error)
{
    for (int i = 0; i < call->own.count; i++) {
        const gait_option *flag = &call->own.items[i];
        if (!is_output(command, flag))
            continue;
        const char *use = is_stored_work(flag->value)            ? "is part of a run or study"
                          : is_input(call, command, flag->value) ? "this command reads"
                                                                 : NULL;
        if (use)
            return gait_reject(error, "--%s would overwrite '%s', which %s; name another file",
                               flag->name, flag->value, use);
    }
    return true;
}
