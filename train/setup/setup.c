#include "train/setup/setup.h"

#include "base/memory.h"
#include "robots/templates/template.h"
#include "sim/task/walker.h"
#include "train/setup/pairing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char ROBOT_LEARNER[] = "ppo"; // the one that copes with any robot

static void set_groups(gait_setup *setup)
{
    setup->settings.groups = setup->problem
                                 ? GAIT_GROUP_LIMITS | GAIT_GROUP_TRAIN | GAIT_GROUP_LEARNER
                                 : GAIT_GROUPS_ALL;
}

// The robot reader suggests only robots, so a name that is nearer to a problem is refused here.
static bool check_spelling(const char *subject, gait_error *error)
{
    gait_suggestion robot = {.typed = subject}, problem = robot;
    char **names = gait_asset_names(gait_robot_assets);
    for (char **name = names; *name; name++)
        gait_suggest(&robot, *name);
    gait_asset_names_free(names);
    for (const gait_template *kind = gait_templates; kind->name; kind++)
        gait_suggest(&robot, kind->name);
    for (int i = 0; gait_problem_listed(i); i++)
        gait_suggest(&problem, gait_problem_listed(i));
    if (!problem.hint[0] || (robot.hint[0] && robot.distance <= problem.distance) ||
        strpbrk(subject, "./") || access(subject, F_OK) == 0)
        return true;
    return gait_reject(error, "%s: no such file, bundled robot or problem%s", subject,
                       problem.hint);
}

static bool read_subject(gait_setup *setup, gait_error *error)
{
    if (gait_problem_is_meant(setup->subject))
        setup->problem = gait_problem_read(setup->subject, error);
    else if (check_spelling(setup->subject, error))
        setup->source = gait_robot_source_read(setup->subject, error);
    set_groups(setup);
    return setup->problem || setup->source;
}

void gait_setup_save_subject(const gait_setup *setup, gait_archive *archive)
{
    int is_problem = setup->problem != NULL;
    gait_archive_int(archive, "is problem", &is_problem, 0, 1);
    if (is_problem)
        gait_problem_save(setup->problem, archive);
    else
        gait_robot_source_save(setup->source, archive);
}

bool gait_setup_load_subject(gait_setup *setup, gait_archive *archive)
{
    int is_problem = 0;
    gait_archive_int(archive, "is problem", &is_problem, 0, 1);
    if (is_problem)
        setup->problem = gait_problem_load(archive);
    else
        setup->source = gait_robot_source_load(archive);
    set_groups(setup);
    return setup->problem || setup->source;
}

static bool copy_subject(gait_setup *setup, const gait_setup *base, gait_error *error)
{
    gait_archive saved = {0};
    gait_setup_save_subject(base, &saved);
    gait_archive reader = gait_archive_reader(&saved);
    const bool copied = gait_setup_load_subject(setup, &reader);
    gait_archive_free(&saved);
    return copied || gait_fail(error, "%s: cannot copy it", base->subject);
}

// A problem's own discount stands in for the learner's default, as far as the learner can take it.
static void adopt_discount(gait_setup *setup)
{
    const gait_param *param = gait_params_find(setup->settings.learner->params, "discount");
    if (param && setup->problem && !isnan(setup->problem->info.discount))
        *(double *)((char *)setup->settings.learner_def + param->offset) =
            fmin(setup->problem->info.discount, param->max);
}

static bool choose_learner(gait_setup *setup, const char *name, gait_error *error)
{
    if (!name && setup->settings.learner)
        return true;
    const gait_problem_info *info = setup->problem ? &setup->problem->info : NULL;
    const char *usual = info ? info->learner : ROBOT_LEARNER;
    const gait_learner_type *learner = gait_learner_find(name ? name : usual, error);
    if (!learner && !name && info)
        gait_error_locate(error, (gait_place){info->name, info->learner_line});
    if (!learner || learner == setup->settings.learner)
        return learner != NULL;
    if (!gait_settings_choose(&setup->settings, learner, error))
        return false;
    adopt_discount(setup);
    return true;
}

static bool choose_task(gait_setup *setup, const char *name, gait_error *error)
{
    gait_settings *settings = &setup->settings;
    if (setup->problem)
        return !name || gait_reject(error, "--task applies only to a robot; leave it out");
    if (!name && settings->train.task[0])
        return true;
    // A learner without a task cannot drive a robot, which gait_pair_learner will explain.
    const char *usual = settings->learner->task ? settings->learner->task : "classic";
    snprintf(settings->train.task, sizeof settings->train.task, "%s", name ? name : usual);
    gait_params_reset(gait_task_params, &settings->task);
    return gait_task_read(settings->train.task, &settings->task, error);
}

// A template is made to measure when it is named, and again only if a dimension changes.
static bool measure_template(gait_setup *setup, bool named, const gait_dimensions *before,
                             gait_error *error)
{
    const gait_robot_def *def = &setup->settings.robot;
    if (!(named && gait_template_is_meant(setup->subject)) &&
        gait_dimensions_match(before, &def->dimensions))
        return true;
    gait_robot_source_destroy(setup->source);
    setup->source = gait_template_source(setup->subject, def, error);
    return setup->source != NULL;
}

static bool resolve(gait_setup *setup, bool named, const gait_options *options, gait_error *error)
{
    const gait_dimensions before = setup->settings.robot.dimensions;
    if (!choose_learner(setup, gait_options_find(options, "learner"), error) ||
        !choose_task(setup, gait_options_find(options, "task"), error) ||
        !gait_settings_apply(&setup->settings, options, error))
        return false;
    for (int i = 0; options && i < options->count; i++) {
        const gait_option *option = &options->items[i];
        if (gait_group_of(option->name) != GAIT_GROUP_LIMITS)
            gait_options_add(&setup->options, option->name, option->value);
    }
    if (setup->source && measure_template(setup, named, &before, error))
        setup->robot = gait_robot_prepare(setup->source, &setup->settings.robot, error);
    return setup->robot || setup->problem;
}

gait_setup *gait_setup_create(const char *subject, const gait_options *options, gait_error *error)
{
    gait_setup *setup = GAIT_NEW(gait_setup, 1);
    setup->subject = gait_format("%s", subject);
    gait_settings_reset(&setup->settings, GAIT_GROUP_NONE);
    if (read_subject(setup, error) && resolve(setup, true, options, error))
        return setup;
    gait_setup_destroy(setup);
    return NULL;
}

gait_setup *gait_setup_vary(const gait_setup *base, const char *subject,
                            const gait_options *options, gait_error *error)
{
    gait_setup *setup = GAIT_NEW(gait_setup, 1);
    setup->subject = gait_format("%s", subject ? subject : base->subject);
    setup->settings = base->settings;
    setup->origin = base->origin;
    gait_options_add_all(&setup->options, &base->options);
    if ((subject ? read_subject(setup, error) : copy_subject(setup, base, error)) &&
        resolve(setup, subject != NULL, options, error))
        return setup;
    gait_setup_destroy(setup);
    return NULL;
}

void gait_setup_destroy(gait_setup *setup)
{
    if (!setup)
        return;
    gait_problem_destroy(setup->problem);
    gait_robot_destroy(setup->robot);
    gait_robot_source_destroy(setup->source);
    gait_options_free(&setup->options);
    free(setup->subject);
    free(setup);
}

const char *gait_setup_name(const gait_setup *setup)
{
    return setup->problem ? setup->problem->info.name : setup->robot->name;
}

gait_env *gait_setup_env(const gait_setup *setup, gait_error *error)
{
    const gait_settings *settings = &setup->settings;
    gait_env *env =
        setup->problem ? gait_problem_env_create(setup->problem)
                       : gait_walker_create(setup->robot, &settings->world, &settings->task, error);
    return env ? gait_pair_learner(settings->learner, env, setup->subject, &settings->adapter,
                                   error)
               : NULL;
}

gait_env *gait_setup_walker(const gait_setup *setup, gait_env *env)
{
    return setup->problem ? NULL : gait_adapter_unwrap(env);
}
