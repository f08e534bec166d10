#include "train/study/sweep.h"
#include "base/clock.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/console.h"
#include "train/json.h"
#include "train/shell.h"
#include "train/statistics.h"
#include "train/study/ranks.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char learner[GAIT_TEXT_SIZE], vary[GAIT_TEXT_SIZE], out[GAIT_TEXT_SIZE];
    int64_t seed;
    int seeds, threads;
    bool dry_run;
} sweep_def;

static const gait_param PARAMS[] = {
    {"learner", GAIT_PARAM_TEXT, .offset = offsetof(sweep_def, learner), .initial = "",
     .help = "learners to compare, with commas between them"},
    {"vary", GAIT_PARAM_TEXT, .offset = offsetof(sweep_def, vary), .initial = "",
     .help = "NAME=A,B,C tries each value of any flag below; may be repeated"},
    {"seeds", GAIT_PARAM_INT, .offset = offsetof(sweep_def, seeds), .initial = "5", .min = 1,
     .max = GAIT_MAX_SEEDS, .help = "runs of each condition"},
    {"seed", GAIT_PARAM_COUNT, .offset = offsetof(sweep_def, seed), .initial = "1", .max = 1e18,
     .help = "the first seed; the others count up from it"},
    {"threads", GAIT_PARAM_INT, .offset = offsetof(sweep_def, threads), .initial = "0", .max = 1024,
     .help = "cells to train at once; 0 is one per core, or one per MPI rank"},
    {"out", GAIT_PARAM_TEXT, .offset = offsetof(sweep_def, out), .initial = "",
     .help = "the study folder; by default one under runs/"},
    {"dry-run", GAIT_PARAM_SWITCH, .offset = offsetof(sweep_def, dry_run), .initial = "off",
     .help = "check and print the plan, and train nothing"},
    {0},
};

// One rank's share of the cells: they are dealt like cards.
typedef struct {
    const gait_sweep *sweep;
    gait_ranks ranks;
    int count, done_before;
    double started;
    pthread_mutex_t lock; // guards what follows
    int finished;
    gait_bar bar;
    gait_error *error;
    atomic_bool failed;
} share;

static int cell_of(const share *work, int index)
{
    return index * work->ranks.count + work->ranks.rank;
}

static bool is_done(const gait_study *study, int cell)
{
    return gait_study_score(study, cell).state == GAIT_SCORE_DONE;
}

static void show_progress(share *work)
{
    if (work->ranks.rank != 0 || !gait_bar_is_due(&work->bar))
        return;
    const int done = work->done_before + work->finished;
    const double pace = (gait_clock_now() - work->started) / work->finished;
    gait_bar_show(&work->bar, (double)done / work->count, pace * (work->count - done),
                  "%d of %d cells%s", done, work->count, work->ranks.count > 1 ? " on rank 0" : "");
}

static void run_cell(void *context, int index)
{
    share *work = context;
    const int cell = cell_of(work, index);
    if (work->failed || gait_interrupted() || is_done(&work->sweep->study, cell))
        return;
    gait_error error;
    const bool recorded = gait_sweep_cell(work->sweep, cell, gait_interrupted, &error);
    pthread_mutex_lock(&work->lock);
    if (!recorded) {
        *work->error = error;
        work->failed = true;
    }
    work->finished++;
    show_progress(work);
    pthread_mutex_unlock(&work->lock);
}

static bool run_share(const gait_sweep *sweep, gait_ranks ranks, int threads, gait_error *error)
{
    share work = {.sweep = sweep,
                  .ranks = ranks,
                  .started = gait_clock_now(),
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .bar = {.next = gait_clock_now()},
                  .error = error};
    for (; cell_of(&work, work.count) < gait_study_cells(&sweep->study); work.count++)
        work.done_before += is_done(&sweep->study, cell_of(&work, work.count));
    if (threads == 0)
        threads = ranks.count > 1 ? 1 : gait_core_count();
    if (ranks.rank == 0)
        fprintf(stderr, "%s: training %d of %d cells, %d at a time%s\n", sweep->study.folder,
                work.count - work.done_before, work.count, threads,
                ranks.count > 1 ? ", on rank 0; the other ranks have shares like it" : "");
    gait_catch_interrupts();
    gait_pool *pool = gait_pool_create(threads);
    gait_pool_run(pool, run_cell, &work, work.count);
    gait_pool_destroy(pool);
    gait_bar_clear(&work.bar);
    return !work.failed;
}

typedef struct {
    int robot, label;
} column_widths;

// Prints a condition's line of the table, or adds it to `rows`, and counts its cells by state.
static void summarise_condition(const gait_study *study, int index, column_widths widths,
                                json_t *rows, int states[3])
{
    double *speeds = GAIT_NEW(double, study->seeds);
    int done = 0;
    for (int i = 0; i < study->seeds; i++) {
        const gait_score score = gait_study_score(study, index * study->seeds + i);
        speeds[i] = score.speed;
        states[score.state]++;
        done += score.state == GAIT_SCORE_DONE;
    }
    const gait_estimate speed = gait_estimate_of(speeds, study->seeds);
    free(speeds);
    const gait_condition *condition = &study->conditions[index];
    if (rows) {
        json_t *row = json_object();
        gait_json_text(row, "robot", condition->subject);
        gait_json_text(row, "condition", condition->label);
        gait_json_int(row, "done", done);
        gait_json_real(row, "speed", speed.median);
        gait_json_real(row, "speed_low", speed.low);
        gait_json_real(row, "speed_high", speed.high);
        json_array_append_new(rows, row);
        return;
    }
    printf("%-*s %-*s %4d/%-4d", widths.robot, condition->subject, widths.label, condition->label,
           done, study->seeds);
    if (done > 0)
        printf(" %8.3f  %.3f to %.3f", gait_shown(speed.median, 3), gait_shown(speed.low, 3),
               gait_shown(speed.high, 3));
    putchar('\n');
}

static void summarise(const gait_study *study, json_t *json, int states[3])
{
    json_t *rows = json ? json_array() : NULL;
    column_widths widths = {14, 32};
    for (int i = 0; i < study->condition_count; i++) {
        widths.robot = (int)fmax(widths.robot, (double)strlen(study->conditions[i].subject));
        widths.label = (int)fmax(widths.label, (double)strlen(study->conditions[i].label));
    }
    if (!json)
        printf("%-*s %-*s %9s %8s  %s\n", widths.robot, "robot", widths.label, "condition",
               "done  ", "speed", "interval");
    for (int i = 0; i < study->condition_count; i++)
        summarise_condition(study, i, widths, rows, states);
    fflush(stdout);
    if (json) {
        gait_json_text(json, "study", study->folder);
        gait_json_int(json, "cells", gait_study_cells(study));
        gait_json_int(json, "done", states[GAIT_SCORE_DONE]);
        json_object_set_new(json, "conditions", rows);
    }
}

// Writes results.csv, and names each failed cell.
static bool list_cells(const gait_study *study, gait_error *error)
{
    gait_draft table;
    gait_score_csv_header(gait_draft_open(&table));
    for (int cell = 0; cell < gait_study_cells(study); cell++) {
        const gait_score score = gait_study_score(study, cell);
        char *folder = gait_study_run_folder(study, cell);
        gait_score_csv_row(table.out, &study->conditions[cell / study->seeds],
                           gait_study_seed(study, cell), &score,
                           folder + strlen(study->folder) + 1);
        if (score.state == GAIT_SCORE_FAILED)
            fprintf(stderr, "%s failed: %s\n", folder, score.verdict);
        free(folder);
    }
    char *path = gait_format("%s/results.csv", study->folder);
    const bool written = gait_draft_save(&table, path, error);
    free(path);
    return written;
}

static bool conclude(const gait_study *study, json_t *json, gait_error *error)
{
    int states[3] = {0};
    summarise(study, json, states);
    if (!list_cells(study, error))
        return false;
    if (states[GAIT_SCORE_DONE] < gait_study_cells(study))
        return gait_fail(error, "%d cells failed and %d are unfinished; the same command goes on",
                         states[GAIT_SCORE_FAILED], states[GAIT_SCORE_WAITING]);
    char *next = gait_format("gaitlab report");
    gait_shell_append(&next, study->folder);
    fprintf(stderr, "Next: %s -o report.html\n", next);
    free(next);
    return true;
}

static bool print_plan(const gait_sweep *sweep, json_t *json, gait_error *error)
{
    if (!gait_sweep_fits_folder(sweep, error))
        return false;
    const gait_study *study = &sweep->study;
    int states[3] = {0};
    summarise(study, json, states);
    if (!json)
        printf("%d conditions x %d seeds = %d cells in %s, %d still to train\n",
               study->condition_count, study->seeds, gait_study_cells(study), study->folder,
               gait_study_cells(study) - states[GAIT_SCORE_DONE]);
    return true;
}

static bool plan(const gait_call *call, gait_sweep *sweep, gait_error *error)
{
    const sweep_def *def = call->def;
    *sweep = (gait_sweep){.subjects = call->operands,
                          .subject_count = call->operand_count,
                          .options = &call->shared,
                          .study = {.folder = def->out[0] ? gait_format("%s", def->out) : NULL,
                                    .first_seed = def->seed,
                                    .seeds = def->seeds}};
    if (def->learner[0] && !gait_grid_add(&sweep->grid, "learner", def->learner, error))
        return false;
    for (int i = 0; i < call->own.count; i++) {
        const gait_option *flag = &call->own.items[i];
        if (strcmp(flag->name, "vary") == 0 && !gait_grid_vary(&sweep->grid, flag->value, error))
            return false;
    }
    return gait_sweep_plan(sweep, error);
}

// Rank 0 prepares the folder and has the last word. The others speak only of their own failures.
static bool run_on_rank(const gait_call *call, gait_sweep *sweep, gait_ranks ranks,
                        gait_error *error)
{
    const sweep_def *def = call->def;
    const bool leads = ranks.rank == 0;
    bool sound = plan(call, sweep, error);
    if (sound && leads)
        sound =
            gait_sweep_check(sweep, error) &&
            (def->dry_run ? print_plan(sweep, call->json, error) : gait_sweep_claim(sweep, error));
    if (!ranks.all_agree(sound) || def->dry_run)
        return sound;
    sound = run_share(sweep, ranks, def->threads, error);
    ranks.all_agree(sound);
    return sound && (!leads || conclude(&sweep->study, call->json, error));
}

static bool run(const gait_call *call, gait_error *error)
{
    gait_ranks ranks;
    if (!gait_ranks_join(&ranks, error))
        return false;
    if (ranks.rank > 0 && !freopen("/dev/null", "w", stdout)) // so that there is one JSON object
        return gait_fail(error, "/dev/null: %m");
    gait_sweep sweep;
    const bool succeeded = run_on_rank(call, &sweep, ranks, error);
    ranks.leave();
    gait_sweep_free(&sweep);
    return succeeded;
}

const gait_command gait_sweep_command = {
    .name = "sweep",
    .summary = "Train every combination of robots, learners and settings over several seeds",
    .operands = "ROBOT...",
    .details = "Each combination is a condition, and each seed of a condition a cell with a run\n"
               "folder of its own. The table gives the median speed and its confidence interval.\n"
               "Repeat the command to go on after a stop, to retry failed cells or to add seeds.\n"
               "Under mpirun the ranks share the cells, with the same results.",
    .examples =
        (const char *const[]){
            "gaitlab sweep quad crawler-a --learner ac,ps --vary backlash=0deg,1deg,3deg "
            "--seeds 10 --steps 10000 --out study",
            "gaitlab sweep quad --vary scale=0.8,1,1.2 --vary payload=0g,100g --dry-run", NULL},
    .min_operands = 1,
    .max_operands = GAIT_MAX_CONDITIONS,
    .params = PARAMS,
    .def_size = sizeof(sweep_def),
    .groups = GAIT_GROUPS_ALL,
    .run = run,
};
