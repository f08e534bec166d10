#include "train/study/sweep.h"

#include "base/file.h"
#include "base/memory.h"
#include "train/loop/trainer.h"
#include "train/run/run.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *subject_of(const gait_sweep *sweep, int condition)
{
    return sweep->subjects[condition / gait_grid_size(&sweep->grid)];
}

static void add_varied(const gait_sweep *sweep, int condition, gait_options *options)
{
    gait_grid_pick(&sweep->grid, condition % gait_grid_size(&sweep->grid), options);
}

static gait_options cell_options(const gait_sweep *sweep, int cell)
{
    gait_options options = {0};
    gait_options_add_all(&options, sweep->options);
    add_varied(sweep, cell / sweep->study.seeds, &options);
    char *seed = gait_format("%" PRId64, gait_study_seed(&sweep->study, cell));
    gait_options_add(&options, "seed", seed);
    gait_options_add(&options, "threads", "1");
    free(seed);
    return options;
}

static gait_trainer *start_cell(const gait_sweep *sweep, int cell, gait_error *error)
{
    gait_options options = cell_options(sweep, cell);
    gait_trainer *trainer =
        gait_trainer_start(subject_of(sweep, cell / sweep->study.seeds), &options, error);
    gait_options_free(&options);
    return trainer;
}

static bool has_namesake(const gait_sweep *sweep, int subject)
{
    const char *name = gait_file_name(sweep->subjects[subject]);
    for (int i = 0; i < sweep->subject_count; i++)
        if (i != subject && strcmp(gait_file_name(sweep->subjects[i]), name) == 0)
            return true;
    return false;
}

// A value may name a file, such as a task or a servo, whose contents then shape the cells too.
static void add_named_files(const gait_options *options, gait_archive *identity)
{
    for (int i = 0; i < options->count; i++) {
        gait_error not_a_file;
        size_t size = 0;
        char *bytes = gait_file_read(options->items[i].value, 1 << 20, &size, &not_a_file);
        if (bytes)
            gait_archive_bytes(identity, "file", bytes, size);
        free(bytes);
    }
}

// Names a subject's conditions, and adds all that shapes them to the identity.
static bool plan_subject(gait_sweep *sweep, int subject, gait_archive *identity, gait_error *error)
{
    gait_setup *setup = gait_setup_create(sweep->subjects[subject], NULL, error);
    if (!setup)
        return false;
    gait_options all = {0};
    gait_options_add_all(&all, sweep->options);
    for (int i = 0; i < sweep->grid.count; i++)
        gait_options_add_all(&all, &sweep->grid.axes[i]);
    uint64_t part = gait_condition_identity(setup, &all);
    GAIT_PERSIST(identity, "subject", part);
    add_named_files(&all, identity);
    gait_options_free(&all);

    const int size = gait_grid_size(&sweep->grid);
    for (int condition = subject * size; condition < (subject + 1) * size; condition++) {
        gait_options varied = {0};
        add_varied(sweep, condition, &varied);
        gait_condition *named = &sweep->study.conditions[condition];
        *named = gait_condition_of(setup, &varied);
        if (has_namesake(sweep, subject)) {
            named->subject[0] = '\0';
            gait_text_append(named->subject, sizeof named->subject, setup->subject);
        }
        gait_options_free(&varied);
    }
    gait_setup_destroy(setup);
    return true;
}

bool gait_sweep_plan(gait_sweep *sweep, gait_error *error)
{
    for (int i = 0; i < sweep->grid.count; i++) {
        const char *name = sweep->grid.axes[i].items[0].name;
        if (strcasecmp(name, "seed") == 0 || strcasecmp(name, "threads") == 0)
            return gait_reject(error, "%s cannot vary; --seeds N repeats each condition", name);
        if (gait_options_find(sweep->options, name))
            return gait_reject(error, "%s is both fixed and varied; drop --%s", name, name);
    }
    gait_study *study = &sweep->study;
    const int64_t count = (int64_t)sweep->subject_count * gait_grid_size(&sweep->grid);
    if (count > GAIT_MAX_CONDITIONS)
        return gait_reject(error, "that makes %" PRId64 " conditions, and the limit is %d", count,
                           GAIT_MAX_CONDITIONS);
    study->condition_count = (int)count;
    study->conditions = GAIT_NEW(gait_condition, count);
    gait_archive identity = {0};
    GAIT_PERSIST(&identity, "first seed", study->first_seed);
    bool planned = true;
    for (int subject = 0; planned && subject < sweep->subject_count; subject++)
        planned = plan_subject(sweep, subject, &identity, error);
    study->identity = gait_archive_hash(&identity);
    gait_archive_free(&identity);
    if (!study->folder)
        study->folder = gait_format("runs/study-%08" PRIx32, (uint32_t)study->identity);
    return planned;
}

// The conditions count through the values of one axis, each for `stride` conditions in a row.
static bool check_axis(const gait_sweep *sweep, int values, int stride, gait_error *error)
{
    for (int value = 0; value < values; value++) {
        gait_trainer *trainer = NULL;
        for (int i = 0; !trainer && i < sweep->study.condition_count; i++)
            if (i / stride % values == value)
                trainer = start_cell(sweep, i * sweep->study.seeds, error);
        if (!trainer)
            return false;
        gait_trainer_destroy(trainer);
    }
    return true;
}

bool gait_sweep_check(const gait_sweep *sweep, gait_error *error)
{
    int stride = gait_grid_size(&sweep->grid);
    bool sound = check_axis(sweep, sweep->subject_count, stride, error);
    for (int i = 0; sound && i < sweep->grid.count; i++) {
        stride /= sweep->grid.axes[i].count;
        sound = check_axis(sweep, sweep->grid.axes[i].count, stride, error);
    }
    return sound;
}

// What a sweep that was killed at its very start leaves behind does not count.
static bool is_content(const char *name)
{
    return name[0] != '.' && strcmp(name, "lock") != 0 && strcmp(name, "study.bin.part") != 0;
}

static bool has_contents(const char *folder)
{
    DIR *listing = opendir(folder);
    const struct dirent *entry = NULL;
    while (listing && (entry = readdir(listing)) && !is_content(entry->d_name))
        continue;
    const bool found = entry != NULL;
    if (listing)
        closedir(listing);
    return found;
}

bool gait_sweep_fits_folder(const gait_sweep *sweep, gait_error *error)
{
    const gait_place place = {sweep->study.folder, 0};
    if (!gait_study_exists(place.file))
        return !has_contents(place.file) ||
               gait_reject_at(error, place, "holds other files; name a new folder with --out");
    gait_study saved;
    bool fits = gait_study_read(&saved, place.file, error);
    if (fits && saved.identity != sweep->study.identity)
        fits = gait_reject_at(error, place,
                              "holds a study of other settings or files; "
                              "repeat its command exactly, or name a new folder with --out");
    if (fits && saved.seeds > sweep->study.seeds)
        fits = gait_reject_at(error, place, "already has %d seeds; ask for as many or more",
                              saved.seeds);
    gait_study_free(&saved);
    return fits;
}

bool gait_sweep_claim(gait_sweep *sweep, gait_error *error)
{
    const char *folder = sweep->study.folder;
    if (gait_folder_is_locked(folder))
        return gait_reject(error, "%s: another process is running this study", folder);
    // The second look is for a process that started another study there before we took the lock.
    return gait_sweep_fits_folder(sweep, error) && gait_folder_make(folder, error) &&
           gait_folder_lock(&sweep->lock, folder, error) && gait_sweep_fits_folder(sweep, error) &&
           gait_study_write(&sweep->study, error);
}

void gait_sweep_free(gait_sweep *sweep)
{
    gait_folder_release(&sweep->lock);
    gait_grid_free(&sweep->grid);
    gait_study_free(&sweep->study);
}

static gait_trainer *open_cell(const gait_sweep *sweep, int cell, gait_error *error)
{
    char *folder = gait_study_run_folder(&sweep->study, cell);
    gait_trainer *trainer = NULL;
    if (gait_run_exists(folder)) {
        const gait_options one_thread = {&(gait_option){"threads", "1"}, 1};
        trainer = gait_trainer_resume(folder, &one_thread, error);
    } else {
        trainer = start_cell(sweep, cell, error);
        if (trainer && !gait_trainer_attach(trainer, folder, error)) {
            gait_trainer_destroy(trainer);
            trainer = NULL;
        }
    }
    free(folder);
    return trainer;
}

static gait_score train_cell(gait_trainer *trainer, bool (*interrupted)(void))
{
    const gait_training_status *progress = gait_trainer_status(trainer);
    gait_error error;
    while (progress->stop == GAIT_STOP_NONE && !interrupted())
        if (!gait_trainer_round(trainer, &error))
            return gait_score_failure(&error);
    if (!gait_trainer_save(trainer, &error))
        return gait_score_failure(&error);
    if (progress->stop == GAIT_STOP_NONE)
        return gait_score_waiting();
    return gait_score_policy(gait_trainer_setup(trainer), gait_trainer_best(trainer),
                             progress->steps, NULL);
}

bool gait_sweep_cell(const gait_sweep *sweep, int cell, bool (*interrupted)(void),
                     gait_error *error)
{
    gait_trainer *trainer = open_cell(sweep, cell, error);
    gait_score score = trainer ? train_cell(trainer, interrupted) : gait_score_failure(error);
    gait_trainer_destroy(trainer);
    return score.state == GAIT_SCORE_WAITING ||
           gait_study_record(&sweep->study, cell, &score, error);
}
