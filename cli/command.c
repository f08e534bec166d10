#include "cli/command.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define GAIT_COMMAND(name) extern const gait_subcommand gait_##name##_subcommand;
#include "commands.inc"
#undef GAIT_COMMAND

const gait_subcommand *const gait_subcommands[] = {
#define GAIT_COMMAND(name) &gait_##name##_subcommand,
#include "commands.inc" // NOLINT(readability-duplicate-include)
#undef GAIT_COMMAND
    NULL,
};

void gait_subcommand_flags(const gait_subcommand *command, gait_flag_visitor *visit, void *context)
{
    gait_section section = {command->name, GAIT_GROUP_NONE, command->params, 0};
    for (const gait_param *param = command->params; param && param->name; param++)
        visit(context, &section, param);
    for (int i = 0; gait_section_at(i, &section); i++) {
        if (!(command->groups & section.group))
            continue;
        for (const gait_param *param = section.params; param->name; param++)
            if (!command->params || !gait_params_find(command->params, param->name))
                visit(context, &section, param);
    }
}

typedef struct {
    gait_suggestion nearest; // holds the name that is sought
    const gait_param *param;
    bool own;
} flag_search;

static void match_flag(void *context, const gait_section *section, const gait_param *param)
{
    flag_search *search = context;
    if (search->param)
        return;
    if (strcasecmp(param->name, search->nearest.typed) == 0) {
        search->param = param;
        search->own = section->group == GAIT_GROUP_NONE;
    }
    gait_suggest(&search->nearest, param->name);
}

static bool is_switch_word(const char *word)
{
    static const gait_param any_switch = {"switch", GAIT_PARAM_SWITCH, .initial = "off"};
    bool on = false;
    gait_error ignored;
    return gait_param_set(&any_switch, &on, word, &ignored);
}

// The words that are still to be read.
typedef struct {
    const char *const *next, *const *end;
} word_list;

// NULL if the flag needs a value and none follows.
static const char *take_value(const gait_param *param, word_list *words)
{
    const bool more = words->next < words->end && strncmp(*words->next, "--", 2) != 0;
    if (param->type == GAIT_PARAM_SWITCH && !(more && is_switch_word(*words->next)))
        return "on";
    return more ? *words->next++ : NULL;
}

static bool is_any_commands_flag(const char *name)
{
    for (const gait_subcommand *const *command = gait_subcommands; *command; command++)
        if ((*command)->params && gait_params_find((*command)->params, name))
            return true;
    return gait_group_of(name) != GAIT_GROUP_NONE;
}

static bool refuse_flag(const gait_subcommand *command, flag_search *search, gait_error *error)
{
    const char *name = search->nearest.typed;
    gait_suggest(&search->nearest, "json");
    gait_suggest(&search->nearest, "help");
    if ((command->groups & GAIT_GROUP_LEARNER) && gait_current_name(name) != name)
        return gait_reject(error, "%s does not take --%s; the learners' flag is now --%s",
                           command->name, name, gait_current_name(name));
    if (is_any_commands_flag(name))
        return gait_reject(error, "%s does not take --%s; see `gaitlab %s --help`", command->name,
                           name, command->name);
    if (search->nearest.hint[0])
        return gait_reject(error, "unknown flag --%s%s", name, search->nearest.hint);
    if (command->groups & GAIT_GROUP_LEARNER)
        return gait_reject(error,
                           "unknown flag --%s; see `gaitlab %s --help`, and `gaitlab list LEARNER` "
                           "for a learner's flags",
                           name, command->name);
    return gait_reject(error, "unknown flag --%s; see `gaitlab %s --help`", name, command->name);
}

bool gait_is_listed(const char *const *names, const char *name)
{
    while (names && *names && strcmp(*names, name) != 0)
        names++;
    return names && *names;
}

// In a list such as "knee=1deg,knee=2deg" the first value would be lost.
static bool check_list(const gait_option *flag, gait_error *error)
{
    gait_options named = {0};
    char *list = gait_format("%s", flag->value);
    bool sound = true;
    for (char *rest = list; rest && sound;) {
        char *item = strsep(&rest, ","), *equals = strrchr(item, '=');
        if (!equals)
            continue;
        *equals = '\0';
        const char *name = gait_trim(item);
        for (int i = 0; sound && i < named.count; i++)
            sound = strcmp(named.items[i].name, name) != 0 ||
                    gait_reject(error, "--%s gives '%s' two values; keep one", flag->name, name);
        gait_options_add(&named, name, "");
    }
    free(list);
    gait_options_free(&named);
    return sound;
}

// Returns the flag as it now stands. A repeated list grows, and no other value is ever replaced.
static const gait_option *add_flag(gait_options *flags, const gait_subcommand *command,
                                   const char *name, const char *value, gait_error *error)
{
    const bool stands_alone = strcmp(name, "vary") == 0 || gait_is_listed(command->repeated, name);
    gait_option *flag = flags->items;
    int index = stands_alone ? flags->count : 0;
    while (index < flags->count && strcmp(flag[index].name, name) != 0)
        index++;
    if (index == flags->count)
        gait_options_add(flags, name, value);
    flag = &flags->items[index];
    if (strcmp(flag->value, value) != 0) {
        if (!gait_option_is_list(name)) {
            (void)gait_reject(error, "--%s is given twice, as '%s' and as '%s'; keep one", name,
                              flag->value, value);
            return NULL;
        }
        char *both = gait_format("%s,%s", flag->value, value);
        free(flag->value);
        flag->value = both;
    }
    return !gait_option_is_list(name) || check_list(flag, error) ? flag : NULL;
}

static bool parse_flag(gait_call *call, const gait_subcommand *command, const char *name,
                       const char *value, word_list *words, gait_error *error)
{
    if (strcmp(name, "json") == 0) {
        call->json = call->json ? call->json : json_object();
        return !value ||
               gait_reject(error, "--json takes no value; write it alone or leave it out");
    }
    flag_search search = {.nearest.typed = strcmp(name, "o") == 0 ? "out" : name};
    gait_subcommand_flags(command, match_flag, &search);
    if (!search.param)
        return refuse_flag(command, &search, error);
    value = value ? value : take_value(search.param, words);
    if (!value)
        return gait_reject(error, "--%s needs a value: %s", search.param->name, search.param->help);
    const gait_option *flag = add_flag(search.own ? &call->own : &call->shared, command,
                                       search.param->name, value, error);
    return flag &&
           (!search.own || gait_param_set(search.param, (void *)call->def, flag->value, error));
}

static bool check_operands(const gait_call *call, const gait_subcommand *command, gait_error *error)
{
    if (call->operand_count < command->min_operands)
        return gait_reject(error, "%s needs %s, as in `%s`", command->name, command->operands,
                           command->examples[0]);
    return call->operand_count <= command->max_operands ||
           gait_reject(error, "%s did not expect '%s'; see `gaitlab %s --help`", command->name,
                       call->operands[command->max_operands], command->name);
}

bool gait_call_parse(gait_call *call, const gait_subcommand *command, int count,
                     const char *const *words, gait_error *error)
{
    const char **operands = GAIT_NEW(const char *, count + 1);
    void *def = gait_alloc(1, command->def_size);
    *call = (gait_call){.command = command, .operands = operands, .def = def};
    if (command->params)
        gait_params_reset(command->params, def);

    bool parsed = true, flags_ended = false;
    for (word_list rest = {words, words + count}; parsed && rest.next < rest.end;) {
        const char *word = *rest.next++;
        if (flags_ended || word[0] != '-' || !word[1]) {
            operands[call->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else {
            char *flag = gait_format("%s", word + strspn(word, "-")), *value = flag;
            strsep(&value, "=");
            parsed = parse_flag(call, command, flag, value, &rest, error);
            free(flag);
        }
    }
    return parsed && check_operands(call, command, error);
}

void gait_call_free(gait_call *call)
{
    free((void *)call->operands);
    free((void *)call->def);
    gait_options_free(&call->own);
    gait_options_free(&call->shared);
    json_decref(call->json);
}

static bool check_varied(const gait_call *call, const char *name, gait_error *error)
{
    flag_search search = {.nearest.typed = name};
    gait_subcommand_flags(call->command, match_flag, &search);
    if (!search.param)
        return refuse_flag(call->command, &search, error);
    if (gait_options_find(&call->shared, name) || gait_options_find(&call->own, name))
        return gait_reject(error, "%s is both fixed and varied; drop --%s", name, name);
    return true;
}

bool gait_call_vary(const gait_call *call, gait_grid *grid, gait_error *error)
{
    for (int i = 0; i < call->own.count; i++) {
        const gait_option *flag = &call->own.items[i];
        if (strcmp(flag->name, "vary") == 0 &&
            !(gait_grid_vary(grid, flag->value, error) &&
              check_varied(call, grid->axes[grid->count - 1].items[0].name, error)))
            return false;
    }
    return true;
}
