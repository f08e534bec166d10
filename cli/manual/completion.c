#include "cli/manual/manual.h"

#include "base/memory.h"
#include "cli/command.h"
#include "sim/problems/problem.h"

#include <stdio.h>
#include <string.h>

static void print_assets(gait_asset_kind kind)
{
    char **names = gait_asset_names(kind);
    for (char **name = names; *name; name++)
        printf(" %s", *name);
    gait_asset_names_free(names);
}

static void print_flag(void *context, const gait_section *section, const gait_param *param)
{
    (void)context, (void)section;
    printf(" --%s", param->name);
}

// A case of what may follow a flag. A switch may stand alone, so it has none.
static void print_values(void *context, const gait_section *section, const gait_param *param)
{
    (void)context, (void)section;
    if (param->type == GAIT_PARAM_SWITCH)
        return;
    printf("        --%s) words='", param->name);
    for (const char *const *choice = param->choices; choice && *choice; choice++)
        printf(" %s", *choice);
    if (strcmp(param->name, "learner") == 0)
        for (const gait_learner_type *const *learner = gait_learners; *learner; learner++)
            printf(" %s", (*learner)->name);
    const gait_asset_kind kinds[] = {gait_robot_assets, gait_servo_assets, gait_task_assets};
    for (int i = 0; i < GAIT_COUNT(kinds); i++)
        if (strcmp(param->name, kinds[i].noun) == 0)
            print_assets(kinds[i]);
    puts("' ;;");
}

static void print_command(const gait_subcommand *command)
{
    printf("    %s)\n        flags='--help --json", command->name);
    gait_subcommand_flags(command, print_flag, NULL);
    puts("'\n        case $3 in");
    gait_subcommand_flags(command, print_values, NULL);
    printf("        *) words='");
    if (strstr(command->operands, "ROBOT"))
        print_assets(gait_robot_assets);
    for (int i = 0; (command->groups & GAIT_GROUP_LEARNER) && gait_problem_listed(i); i++)
        printf(" %s", gait_problem_listed(i));
    puts("' ;;\n        esac ;;");
}

void gait_print_completion(void)
{
    printf("# bash completion for gaitlab. Where no word fits, bash offers file names.\n"
           "_gaitlab() {\n    local flags='--help --version' words='");
    for (const gait_subcommand *const *command = gait_subcommands; *command; command++)
        printf(" %s", (*command)->name);
    puts("'\n    ((COMP_CWORD == 1)) || case ${COMP_WORDS[1]} in");
    for (const gait_subcommand *const *command = gait_subcommands; *command; command++)
        print_command(*command);
    puts("    esac\n"
         "    [[ $2 != -* ]] || words=$flags\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
         "}\n"
         "complete -o default -F _gaitlab gaitlab");
}
