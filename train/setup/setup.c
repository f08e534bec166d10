#include "train/setup/setup.h"

#include "base/memory.h"
#include "robots/templates/template.h"
#include "sim/task/walker.h"
#include "train/setup/pairing.h"
#include "train/setup/rewire.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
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

// The walk task follows commands. With another goal or a speed to reach, sprint is what is meant.
static bool means_sprint(const char *task, const gait_options *options)
{
    const char *goal = gait_options_find(options, "goal");
    return strcmp(task, "walk") == 0 && (goal ? strcasecmp(goal, "follow") != 0
                                              : gait_options_find(options, "until-speed") != NULL);
}

// So it is with a reward of the user's own that asks for no command, unless the task is named.
static bool means_no_commands(const char *task, const gait_options *options)
{
    const char *reward = gait_options_find(options, "reward");
    return strcmp(task, "walk") == 0 && reward && reward[0] &&
           !strcasestr(reward, GAIT_COMMAND_PREFIX) && !gait_options_find(options, "task") &&
           !gait_options_find(options, "goal");
}

// A reward formula takes the place of the task's terms, but not of those that are given with it.
static void make_way_for_reward(gait_task_def *task, const gait_options *options)
{
    const char *reward = gait_options_find(options, "reward");
    if (!reward || !reward[0])
        return;
    gait_task_drop_weights(task);
    memset(task->terms, 0, sizeof task->terms);
}

static bool choose_task(gait_setup *setup, const gait_options *options, gait_error *error)
{
    const char *name = gait_options_find(options, "task");
    gait_settings *settings = &setup->settings;
    if (setup->problem)
        return !name || gait_reject(error, "--task applies only to a robot; leave it out");
    if (!name && settings->train.task[0])
        return true;
    // A learner without a task cannot drive a robot, which gait_pair_learner will explain.
    const char *usual = settings->learner->task ? settings->learner->task : "classic";
    name = name ? name : usual;
    snprintf(settings->train.task, sizeof settings->train.task, "%s",
             means_sprint(name, options) || means_no_commands(name, options) ? "sprint" : name);
    const bool read = gait_task_read(settings->train.task, &settings->task, error);
    // The adapter's states are the poses last asked for, so the joints need time to reach them.
    if (settings->learner->kind != GAIT_LEARNS_CONTINUOUS)
        settings->task.wiring.servo_period = false;
    return read;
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
        !choose_task(setup, options, error))
        return false;
    make_way_for_reward(&setup->settings.task, options);
    const gait_train_def chosen = setup->settings.train;
    if (!gait_settings_apply(&setup->settings, options, error))
        return false;
    memcpy(setup->settings.train.task, chosen.task, sizeof chosen.task);
    for (int i = 0; options && i < options->count; i++) {
        const gait_option *option = &options->items[i];
        if (gait_group_of(option->name) != GAIT_GROUP_LIMITS)
            gait_options_add(&setup->options, option->name, option->value);
    }
    if (setup->source && measure_template(setup, named, &before, error))
        setup->robot = gait_robot_prepare(setup->source, &setup->settings.robot, error);
    return setup->robot || setup->problem;
}

bool gait_setup_wire(gait_setup *setup, gait_error *error)
{
    setup->wiring = gait_wiring_design(setup->robot, &setup->settings.task, error);
    return setup->wiring != NULL;
}

static void settle_timestep(gait_setup *setup)
{
    gait_settings *settings = &setup->settings;
    if (setup->wiring && isnan(settings->world.timestep))
        settings->world.timestep = gait_walker_timestep(setup->robot, &settings->task);
}

// One that cannot be wired can still be looked at, or play a written gait.
static bool needs_wiring(const gait_setup *setup)
{
    gait_error reason;
    return setup->robot && gait_can_be_wired(setup->robot, &reason);
}

// Applies the tunings that came as flags, or else those that came with the task.
static bool tune(gait_setup *setup, const gait_options *options, bool flagged, gait_error *error)
{
    gait_settings *settings = &setup->settings;
    const gait_task_def *task = &settings->task;
    const gait_wiring *wiring = setup->wiring;
    const struct {
        const char *flag, *list;
        bool applies;
    } tunings[] = {{"tuning", task->tuning, true},
                   {"reference-tuning", task->reference_tuning, wiring && wiring->reference},
                   {"balancing-tuning", task->balancing_tuning, wiring && wiring->gauges}};
    for (int i = 0; i < GAIT_COUNT(tunings); i++)
        if (tunings[i].applies &&
            flagged == (gait_options_find(options, tunings[i].flag) != NULL) &&
            !gait_settings_tune(settings, tunings[i].list, options, error))
            return false;
    return true;
}

gait_setup *gait_setup_create(const char *subject, const gait_options *options, gait_error *error)
{
    gait_setup *setup = GAIT_NEW(gait_setup, 1);
    setup->subject = gait_format("%s", subject);
    gait_settings_reset(&setup->settings, GAIT_GROUP_NONE);
    const bool resolved = read_subject(setup, error) && resolve(setup, true, options, error);
    gait_wiring_def *wiring = &setup->settings.task.wiring;
    wiring->servo_period = wiring->servo_period && wiring->priors && isnan(wiring->period);
    if (!resolved || (needs_wiring(setup) && !gait_setup_wire(setup, error)) ||
        !tune(setup, options, false, error) || !tune(setup, options, true, error)) {
        gait_setup_destroy(setup);
        return NULL;
    }
    settle_timestep(setup);
    return setup;
}

static bool changes_robot(const gait_options *options)
{
    for (int i = 0; options && i < options->count; i++)
        if (gait_group_of(options->items[i].name) == GAIT_GROUP_ROBOT)
            return true;
    return false;
}

// A saved run's robot may have been guessed at by an earlier version.
static void copy_guesses(gait_robot *robot, gait_robot *original)
{
    gait_archive saved = {0};
    gait_robot_persist_guesses(original, &saved);
    gait_archive reader = gait_archive_reader(&saved);
    gait_robot_persist_guesses(robot, &reader);
    gait_archive_free(&saved);
}

static gait_setup *vary(const gait_setup *base, const char *subject, const gait_options *options,
                        bool trains, gait_error *error)
{
    gait_setup *setup = GAIT_NEW(gait_setup, 1);
    gait_settings *settings = &setup->settings;
    setup->subject = gait_format("%s", subject ? subject : base->subject);
    *settings = base->settings;
    settings->robot.format_1 = settings->robot.format_1 && !subject;
    if (base->wiring &&
        settings->world.timestep == gait_walker_timestep(base->robot, &settings->task))
        settings->world.timestep = NAN; // it was chosen for the old robot and task
    setup->origin = base->origin;
    gait_options_add_all(&setup->options, &base->options);
    bool made = (subject ? read_subject(setup, error) : copy_subject(setup, base, error)) &&
                resolve(setup, subject != NULL, options, error);
    if (made && setup->robot && !subject && !changes_robot(options))
        copy_guesses(setup->robot, base->robot);
    if (made && setup->robot)
        made = base->wiring ? gait_inherit_wiring(setup, base, trains, error)
                            : !needs_wiring(setup) || gait_setup_wire(setup, error);
    // A policy that exists already was shaped by its learner's settings, so those stay unless
    // asked.
    if (!made || (trains && !tune(setup, options, true, error))) {
        gait_setup_destroy(setup);
        return NULL;
    }
    settle_timestep(setup);
    return setup;
}

gait_setup *gait_setup_vary(const gait_setup *base, const char *subject,
                            const gait_options *options, gait_error *error)
{
    return vary(base, subject, options, false, error);
}

gait_setup *gait_setup_retrain(const gait_setup *base, const char *subject,
                               const gait_options *options, gait_error *error)
{
    return vary(base, subject, options, true, error);
}

gait_setup gait_setup_with_wear(const gait_setup *setup, gait_wear wear)
{
    gait_setup view = *setup;
    view.settings.world.wear = wear;
    return view;
}

void gait_setup_note(gait_setup *setup, const char *format, ...)
{
    char text[GAIT_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    *GAIT_APPEND(setup->notes, setup->note_count) = gait_format("%s", text);
}

void gait_setup_destroy(gait_setup *setup)
{
    if (!setup)
        return;
    for (int i = 0; i < setup->note_count; i++)
        free(setup->notes[i]);
    free((void *)setup->notes);
    gait_problem_destroy(setup->problem);
    gait_wiring_destroy(setup->wiring);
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
    gait_env *env = NULL;
    if (setup->problem)
        env = gait_problem_env_create(setup->problem);
    else if (gait_can_be_wired(setup->robot, error))
        env = gait_walker_create(setup->robot, setup->wiring, &settings->world, &settings->task,
                                 error);
    return env ? gait_pair_learner(settings->learner, env, setup->subject, &settings->adapter,
                                   error)
               : NULL;
}

gait_env *gait_setup_training_env(const gait_setup *setup, gait_error *error)
{
    const gait_wear own = setup->settings.world.wear;
    const bool randomised = own == GAIT_AS_WRITTEN && setup->settings.task.randomise;
    const gait_setup view = gait_setup_with_wear(setup, randomised ? GAIT_RANDOMISED : own);
    return gait_setup_env(&view, error);
}
