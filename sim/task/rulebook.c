#include "sim/task/rulebook.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char TERM_WORD[] = "term";

#define RULE(rule, name, text)                                                                     \
    [rule] = {name, GAIT_PARAM_TEXT, .offset = offsetof(gait_task_def, rules[rule]),               \
              .initial = "", .help = (text)}

// clang-format off
const gait_param gait_rulebook_params[] = {
    RULE(GAIT_RULE_REWARD, "reward", "formula that replaces the task's reward, such as 'height - 0.1 * power'; see `gaitlab list names`"),
    RULE(GAIT_RULE_FALL, "fall-when", "formula that also ends an episode as a fall, such as 'abs(y) > 1'"),
    RULE(GAIT_RULE_SUCCEED, "succeed-when", "formula that ends an episode as a success"),
    RULE(GAIT_RULE_START_JOINTS, "start-joints", "formula for each joint's angle as an episode starts, such as 'random(lowest_angle, highest_angle)'"),
    RULE(GAIT_RULE_START_ROLL, "start-roll", "formula for the trunk's roll as an episode starts, such as 90deg"),
    RULE(GAIT_RULE_START_PITCH, "start-pitch", "the same for its pitch"),
    RULE(GAIT_RULE_TARGET_DISTANCE, "target-distance", "formula for how far from the start each episode's target lies; the sensor target reads it"),
    RULE(GAIT_RULE_TARGET_BEARING, "target-bearing", "the same for its angle to the left of straight ahead"),
    {"terms", GAIT_PARAM_TEXT, .offset = offsetof(gait_task_def, terms), .initial = "",
     .help = "'NAME = FORMULA; ...' to add to the reward, in place of the task file's `term NAME = FORMULA` lines"},
    {"finish-reward", GAIT_PARAM_REAL, .offset = offsetof(gait_task_def, finish_weight), .initial = "30", .max = 1000,
     .help = "on a success, the recent gain per decision, so that succeeding never loses"},
};
// clang-format on

gait_formula_role gait_rule_role(gait_rule rule)
{
    return (gait_formula_role){gait_rulebook_params[rule].name,
                               rule == GAIT_RULE_START_JOINTS ? GAIT_OF_JOINT : GAIT_OF_BODY,
                               .at_start = rule >= GAIT_RULE_START_JOINTS};
}

static bool is_plain_name(const char *name)
{
    for (const char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && !strchr("-_", *letter))
            return false;
    return isalpha((unsigned char)name[0]) && strlen(name) <= GAIT_TERM_NAME_LENGTH;
}

// A term's name heads a column of the run's metrics, beside these and the built-in terms.
static bool is_taken(const gait_named_terms *terms, const char *name)
{
    static const char *const columns[] = {"steps",          "speed",      "best_speed",
                                          "training_speed", "reward",     "falls",
                                          "trial_reward",   "trial_miss", "formula"};
    bool taken = strchr(name, '-') && gait_params_find(gait_task_params(), name);
    for (int i = 0; i < GAIT_COUNT(columns); i++)
        taken = taken || strcasecmp(columns[i], name) == 0;
    for (int i = 0; i < terms->count; i++)
        taken = taken || strcasecmp(terms->items[i].name, name) == 0;
    return taken;
}

bool gait_named_terms_split(gait_named_terms *terms, const char *list, gait_error *error)
{
    *terms = (gait_named_terms){0};
    gait_text_append(terms->text, sizeof terms->text, list);
    for (char *rest = terms->text; rest;) {
        char *formula = strsep(&rest, ";");
        const char *name = gait_trim(strsep(&formula, "="));
        if (!formula && !name[0])
            continue;
        if (!formula || !is_plain_name(name))
            return gait_reject(error,
                               "a term is NAME = FORMULA, where the name has up to %d letters, "
                               "digits, - and _; not '%.60s'",
                               GAIT_TERM_NAME_LENGTH, name);
        if (is_taken(terms, name))
            return gait_reject(
                error, "a term or a figure is already called '%s'; choose another name", name);
        if (terms->count == GAIT_MAX_NAMED_TERMS)
            return gait_reject(error, "a task may name at most %d terms; add some of them together",
                               GAIT_MAX_NAMED_TERMS);
        terms->items[terms->count].name = name;
        terms->items[terms->count++].formula = gait_trim(formula);
    }
    return true;
}

static bool add_terms(gait_task_def *task, const char *more, gait_error *error)
{
    if (strlen(task->terms) + strlen(more) + 2 >= sizeof task->terms)
        return gait_reject(error, "the terms are longer than %zu bytes in all; shorten them",
                           sizeof task->terms - 1);
    gait_text_append(task->terms, sizeof task->terms, task->terms[0] ? "; " : "");
    gait_text_append(task->terms, sizeof task->terms, more);
    gait_named_terms terms, added;
    if (!gait_named_terms_split(&terms, task->terms, error) ||
        !gait_named_terms_split(&added, more, error))
        return false;
    for (int i = 0; i < added.count; i++)
        if (!gait_formula_check(added.items[i].formula,
                                (gait_formula_role){.name = added.items[i].name}, error))
            return false;
    return true;
}

// Sets `taken` if the line has no more to say to gait_params_parse.
static bool read_line(gait_task_def *task, char *line, bool *taken, gait_error *error)
{
    char *value = gait_trim(strsep(&line, "#"));
    const size_t word = strlen(TERM_WORD);
    *taken = strncasecmp(value, TERM_WORD, word) == 0 && isspace((unsigned char)value[word]);
    if (*taken)
        return add_terms(task, gait_trim(value + word), error);
    const char *key = gait_trim(strsep(&value, "="));
    const char *formula = value ? gait_trim(value) : "";
    *taken = value && strcasecmp(key, "terms") == 0;
    if (*taken)
        return add_terms(task, formula, error);
    for (gait_rule rule = 0; formula[0] && rule < GAIT_RULE_COUNT; rule++) {
        const gait_formula_role role = gait_rule_role(rule);
        if (strcasecmp(key, role.name) != 0)
            continue;
        if (rule == GAIT_RULE_REWARD)
            gait_task_drop_weights(task);
        return gait_param_set(&gait_rulebook_params[rule], task, formula, error) &&
               gait_formula_check(formula, role, error);
    }
    return true;
}

bool gait_rulebook_read(gait_task_def *task, char *text, const char *path, gait_error *error)
{
    for (gait_place place = {path, 1}; *text; place.line++) {
        const size_t length = strcspn(text, "\n");
        char *line = gait_format("%.*s", (int)length, text);
        bool taken = false;
        const bool sound = read_line(task, line, &taken, error);
        free(line);
        if (!sound) {
            gait_error_locate(error, place);
            return false;
        }
        if (taken)
            memset(text, ' ', length);
        text += length + (text[length] != '\0');
    }
    return true;
}
