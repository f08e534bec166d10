#include "train/setup/settings.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static const gait_param limit_params[] = {
    {"steps", GAIT_PARAM_COUNT, GAIT_UNIT_NONE, offsetof(gait_limits, steps), "auto", 0, 1e15,
     "stop at this many decisions over all lanes; auto is no limit for a robot", NULL},
    {"time", GAIT_PARAM_REAL, GAIT_UNIT_TIME, offsetof(gait_limits, time), "auto", 0, 1e8,
     "stop after this much wall time; auto is 5min if no other limit is given", NULL},
    {"until-speed", GAIT_PARAM_REAL, GAIT_UNIT_NONE, offsetof(gait_limits, until_speed), "0", 0,
     1000, "stop when 10 episodes average this many m/s; 0 is no limit", NULL},
    {"threads", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(gait_limits, threads), "0", 0, 1024,
     "threads to use, which never changes a result; 0 is one per core", NULL},
    {0},
};

static const gait_param train_params[] = {
    {"learner", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(gait_train_def, learner), "", 0, 0,
     "learner's name; a robot gets ppo, and a textbook problem its usual one", NULL},
    {"task", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(gait_train_def, task), "", 0, 0,
     "bundled task or task file; each learner has its own default", NULL},
    {"seed", GAIT_PARAM_COUNT, GAIT_UNIT_NONE, offsetof(gait_train_def, seed), "1", 0, 0x1p63,
     "the same seed gives the same run", NULL},
    {"fail", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(gait_train_def, fail), "", 0, 0,
     "JOINT@STEP jams a joint at that decision, JOINT@STEP:cut cuts its power; commas make a list",
     NULL},
    {"from", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(gait_train_def, from), "", 0, 0,
     "run whose saved policy and settings are the start", NULL},
    {0},
};

static const gait_section common_sections[] = {
    {"limits", GAIT_GROUP_LIMITS, limit_params, offsetof(gait_settings, limits)},
    {"train", GAIT_GROUP_TRAIN, train_params, offsetof(gait_settings, train)},
    {"robot", GAIT_GROUP_ROBOT, gait_robot_params, offsetof(gait_settings, robot)},
    {"world", GAIT_GROUP_WORLD, gait_world_params, offsetof(gait_settings, world)},
    {"task", GAIT_GROUP_TASK, NULL /* gathered at run time */, offsetof(gait_settings, task)},
    {"adapter", GAIT_GROUP_ADAPTER, gait_adapter_params, offsetof(gait_settings, adapter)},
};

bool gait_section_at(int index, gait_section *section)
{
    if (index < GAIT_COUNT(common_sections)) {
        *section = common_sections[index];
        section->params = section->params ? section->params : gait_task_params();
        return true;
    }
    const gait_learner_type *const *learner = gait_learners;
    for (int i = GAIT_COUNT(common_sections); i < index && *learner; i++)
        learner++;
    if (*learner)
        *section = (gait_section){(*learner)->name, GAIT_GROUP_LEARNER, (*learner)->params,
                                  offsetof(gait_settings, learner_def)};
    return *learner != NULL;
}

void gait_settings_reset(gait_settings *settings, unsigned groups)
{
    memset(settings, 0, sizeof *settings);
    settings->groups = groups;
    gait_section section;
    for (int i = 0; i < GAIT_COUNT(common_sections) && gait_section_at(i, &section); i++)
        gait_params_reset(section.params, (char *)settings + section.offset);
}

bool gait_settings_choose(gait_settings *settings, const gait_learner_type *learner,
                          gait_error *error)
{
    if (learner->def_size > sizeof settings->learner_def)
        return gait_fail(error, "the parameters of %s take more than %zu bytes", learner->name,
                         sizeof settings->learner_def);
    settings->learner = learner;
    snprintf(settings->train.learner, sizeof settings->train.learner, "%s", learner->name);
    memset(settings->learner_def, 0, sizeof settings->learner_def);
    gait_params_reset(learner->params, settings->learner_def);
    return true;
}

bool gait_settings_uses(const gait_settings *settings, const gait_section *section)
{
    if (!(settings->groups & section->group))
        return false;
    const gait_learner_type *learner = settings->learner;
    if (section->group == GAIT_GROUP_ADAPTER)
        return learner && learner->kind == GAIT_LEARNS_DISCRETE;
    if (section->group == GAIT_GROUP_LEARNER)
        return learner && strcmp(section->name, learner->name) == 0;
    return true;
}

const char *gait_current_name(const char *name)
{
    return strcasecmp(name, "trace") == 0 ? "trace-decay" : name;
}

static bool refuse_elsewhere(const gait_settings *settings, const gait_section *owner,
                             const char *name, gait_error *error)
{
    if (settings->learner && gait_params_find(settings->learner->params, name))
        return gait_reject(error,
                           "--%s sets how %s learns, and nothing is learned here; give it to "
                           "`gaitlab train`, or vary it with `gaitlab sweep`",
                           name, settings->learner->name);
    if (owner->group == GAIT_GROUP_LEARNER && settings->learner)
        return gait_reject(error, "--%s is a flag of %s, not of %s; see `gaitlab list %s`", name,
                           owner->name, settings->learner->name, settings->learner->name);
    if (owner->group == GAIT_GROUP_ADAPTER)
        return gait_reject(error, "--%s applies only to a discrete learner on a robot", name);
    if (settings->learner && (owner->group & GAIT_GROUPS_SIMULATION))
        return gait_reject(error, "--%s applies only to a robot; leave it out", name);
    return gait_reject(error, "--%s does not apply here; leave it out", name);
}

bool gait_settings_set(gait_settings *settings, const char *name, const char *text,
                       gait_error *error)
{
    gait_suggestion nearest = {.typed = name};
    gait_section section, owner = {0};
    for (int i = 0; gait_section_at(i, &section); i++) {
        const gait_param *param = gait_params_find(section.params, name);
        if (gait_settings_uses(settings, &section)) {
            if (param)
                return gait_param_set(param, (char *)settings + section.offset, text, error);
            gait_params_suggest(section.params, &nearest);
        } else if (param && !owner.name) {
            owner = section;
        }
    }
    if (owner.name)
        return refuse_elsewhere(settings, &owner, name, error);
    if (gait_current_name(name) != name)
        return gait_reject(error, "'%s' is no parameter; the learners' parameter is now called %s",
                           name, gait_current_name(name));
    return gait_reject(error, "unknown parameter '%s'%s", name, nearest.hint);
}

bool gait_settings_apply(gait_settings *settings, const gait_options *options, gait_error *error)
{
    for (int i = 0; options && i < options->count; i++)
        if (!gait_settings_set(settings, options->items[i].name, options->items[i].value, error))
            return false;
    return true;
}

bool gait_settings_tune(gait_settings *settings, const char tuning[GAIT_TEXT_SIZE],
                        const gait_options *options, gait_error *error)
{
    char list[GAIT_TEXT_SIZE];
    memcpy(list, tuning, sizeof list);
    for (char *rest = list[0] ? list : NULL; rest;) {
        char *value = strsep(&rest, ","), *name = strsep(&value, "=");
        const gait_learner_type *learner = gait_learner_find(gait_trim(strsep(&name, ".")), error);
        const gait_param *param =
            learner && name ? gait_params_find(learner->params, gait_trim(name)) : NULL;
        if (!param || !value)
            return gait_reject(error,
                               "tuning: '%s' is not a list like ppo.clip=0.2, ac.rate=0.01; see "
                               "`gaitlab list LEARNER` for the names",
                               tuning);
        if (learner == settings->learner && !gait_options_find(options, param->name) &&
            !gait_param_set(param, settings->learner_def, gait_trim(value), error))
            return false;
    }
    return true;
}

gait_group gait_group_of(const char *name)
{
    gait_section section;
    for (int i = 0; gait_section_at(i, &section); i++)
        if (gait_params_find(section.params, name))
            return section.group;
    return GAIT_GROUP_NONE;
}
