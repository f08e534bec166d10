// Saves a trainer to its run folder, and brings it back.
#include "train/loop/trainer_state.h"

#include "base/clock.h"
#include "base/memory.h"
#include "train/run/manifest.h"
#include "train/run/metrics.h"
#include "train/run/run.h"

#include <stdlib.h>

static const double SAVE_EVERY = 2;      // s, at the least
static const double SAVING_SHARE = 0.01; // of the time, at the most

static void persist_learning(gait_trainer *trainer, gait_archive *archive)
{
    trainer->type->persist_policy(trainer->learner, archive);
    trainer->type->persist_training(trainer->learner, archive);
    gait_lanes_persist(&trainer->lanes, archive);
}

uint64_t gait_trainer_hash(gait_trainer *trainer)
{
    gait_archive archive = {0};
    persist_learning(trainer, &archive);
    const uint64_t hash = gait_archive_hash(&archive);
    gait_archive_free(&archive);
    return hash;
}

static void persist_checkpoint(void *context, gait_archive *archive)
{
    gait_trainer *trainer = context;
    gait_history_persist(&trainer->history, archive); // first, for gait_run_refresh
    if (archive->loading && !gait_trainer_retune(trainer))
        archive->broken = true;
    GAIT_PERSIST(archive, "step limit", trainer->asked.steps);
    GAIT_PERSIST(archive, "time limit", trainer->asked.time);
    GAIT_PERSIST(archive, "until speed", trainer->asked.until_speed);
    gait_steps_persist(&trainer->progress.steps, archive);
    gait_steps_persist(&trainer->progress.episodes, archive);
    gait_steps_persist(&trainer->progress.divergences, archive);
    gait_steps_persist(&trainer->tally.steps, archive);
    gait_steps_persist(&trainer->tally.falls, archive);
    GAIT_PERSIST(archive, "progress", trainer->tally.progress);
    GAIT_PERSIST(archive, "reward", trainer->tally.reward);
    if (!gait_archive_is_format_1(archive))
        GAIT_PERSIST_ARRAY(archive, "terms", trainer->tally.terms,
                           gait_trainer_env(trainer)->spec.term_count);
    gait_changes_persist(&trainer->changes, archive);
    gait_selector_persist(trainer->selector, archive);
    persist_learning(trainer, archive);
}

static bool write_policy(const gait_trainer *trainer, const char *folder, gait_error *error)
{
    gait_run view = {.steps = trainer->progress.steps,
                     .until_speed = trainer->asked.until_speed,
                     .best = *gait_trainer_best(trainer)};
    return gait_folder_save(folder, GAIT_POLICY_KIND, gait_run_persist_policy, &view, error);
}

// The checkpoint goes last. After a kill the others can only be ahead of it, and a resumed run
// catches up with them.
static bool write_results(gait_trainer *trainer, const char *folder, gait_error *error)
{
    const double began = gait_clock_now();
    if (!write_policy(trainer, folder, error) ||
        !gait_metrics_write(&trainer->history, folder, error) ||
        !gait_folder_save(folder, GAIT_CHECKPOINT_KIND, persist_checkpoint, trainer, error))
        return false;
    const double now = gait_clock_now();
    trainer->next_save = now + fmax(SAVE_EVERY, (now - began) / SAVING_SHARE);
    return true;
}

// A textbook problem keeps its latest policy, with the score of the last evaluation. So does a
// robot until one has been tried. The selector is not told, so that saving changes no choice.
static void keep_latest(gait_trainer *trainer)
{
    const gait_policy *best = gait_selector_best(trainer->selector);
    if (gait_selector_has_chosen(trainer->selector))
        return;
    gait_trainer_current(trainer, &trainer->latest);
    trainer->latest.speed = best->speed;
}

bool gait_trainer_save(gait_trainer *trainer, gait_error *error)
{
    const char *folder = trainer->folder.path;
    if (!gait_trainer_check(trainer, error)) { // the last good checkpoint stays
        if (folder)
            write_policy(trainer, folder, error);
        return false;
    }
    keep_latest(trainer);
    if (folder && trainer->unsaved)
        trainer->unsaved = !write_results(trainer, folder, error);
    return !folder || !trainer->unsaved;
}

static bool fill_folder(void *context, const char *folder, gait_error *error)
{
    gait_trainer *trainer = context;
    return write_results(trainer, folder, error) &&
           gait_manifest_write(trainer->setup, folder, error);
}

bool gait_trainer_attach(gait_trainer *trainer, const char *folder, gait_error *error)
{
    if (!gait_trainer_save(trainer, error))
        return false;
    gait_folder_release(&trainer->folder);
    char *path = folder ? gait_format("%s", folder)
                        : gait_folder_reserve(trainer->setup->subject, trainer->type->name);
    trainer->unsaved = !gait_folder_create(&trainer->folder, path, fill_folder, trainer, error);
    free(path);
    return !trainer->unsaved;
}

const char *gait_trainer_folder(const gait_trainer *trainer)
{
    return trainer->folder.path;
}

static gait_setup *resumed_setup(const char *folder, const gait_options *limits, gait_error *error)
{
    for (int i = 0; limits && i < limits->count; i++) {
        if (gait_group_of(limits->items[i].name) != GAIT_GROUP_LIMITS) {
            gait_error_set(error, GAIT_BAD_INPUT, (gait_place){0},
                           "--resume continues a run exactly, so it cannot take --%s; to go on "
                           "with other settings, use --from",
                           limits->items[i].name);
            return NULL;
        }
    }
    gait_setup *setup = gait_manifest_read(folder, error);
    if (setup && gait_settings_apply(&setup->settings, limits, error))
        return setup;
    gait_setup_destroy(setup);
    return NULL;
}

gait_trainer *gait_trainer_resume(const char *folder, const gait_options *limits, gait_error *error)
{
    const double started = gait_clock_now();
    gait_trainer *trainer =
        gait_trainer_assemble(resumed_setup(folder, limits, error), NULL, started, error);
    if (!trainer || !gait_folder_lock(&trainer->folder, folder, error) ||
        !gait_folder_load(folder, GAIT_CHECKPOINT_KIND, persist_checkpoint, trainer, error)) {
        gait_trainer_destroy(trainer);
        return NULL;
    }
    const gait_limits *given = &trainer->setup->settings.limits;
    gait_trainer_set_limits(trainer, gait_limits_are_given(given) ? given : &trainer->asked);
    return trainer;
}
