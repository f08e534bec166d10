#include "train/study/sweep.h"
#include "base/clock.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/study_report.h"
#include "train/study/ranks.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

typedef struct {
    char learner[GAIT_TEXT_SIZE], vary[GAIT_TEXT_SIZE], out[GAIT_TEXT_SIZE];
    int64_t seed;
    int seeds, threads;
    bool dry_run;
} sweep_def;

static const gait_param params[] = {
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
    const double per_cell = (gait_clock_now() - work->started) / work->finished;
    gait_bar_show(&work->bar, (double)done / work->count, per_cell * (work->count - done),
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

static bool plan(const gait_call *call, gait_sweep *sweep, gait_error *error)
{
    const sweep_def *def = call->def;
    *sweep = (gait_sweep){.subjects = call->operands,
                          .subject_count = call->operand_count,
                          .options = &call->shared,
                          .study = {.folder = def->out[0] ? gait_format("%s", def->out) : NULL,
                                    .first_seed = def->seed,
                                    .seeds = def->seeds}};
    // The learner is the first axis, wherever its flag stands.
    if (def->learner[0] && !gait_grid_add(&sweep->grid, "learner", def->learner, error))
        return false;
    return gait_call_vary(call, &sweep->grid, error) && gait_sweep_plan(sweep, error);
}

// Rank 0 prepares the folder and has the last word. The others speak only of their own failures.
static bool run_on_rank(const gait_call *call, gait_sweep *sweep, gait_ranks ranks,
                        gait_error *error)
{
    const sweep_def *def = call->def;
    const bool leads = ranks.rank == 0;
    bool sound = plan(call, sweep, error);
    if (sound && leads)
        sound = def->dry_run ? gait_sweep_fit_folder(sweep, error) : gait_sweep_claim(sweep, error);
    if (sound && leads && def->dry_run)
        gait_report_plan(&sweep->study, call->json);
    if (!ranks.all_agree(sound) || def->dry_run)
        return sound;
    sound = (leads || gait_sweep_fit_folder(sweep, error)) &&
            run_share(sweep, ranks, def->threads, error);
    ranks.all_agree(sound);
    return sound && (!leads || gait_report_study(&sweep->study, call->json, error));
}

static bool run_sweep(const gait_call *call, gait_error *error)
{
    gait_ranks ranks;
    if (!gait_ranks_join(&ranks, error))
        return false;
    if (ranks.rank > 0 && !freopen("/dev/null", "w", stdout)) // so that there is one JSON object
        return gait_fail(error, "/dev/null: %s", strerror(errno));
    gait_sweep sweep;
    const bool succeeded = run_on_rank(call, &sweep, ranks, error);
    ranks.leave();
    gait_sweep_free(&sweep);
    return succeeded;
}

const gait_subcommand gait_sweep_subcommand = {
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
    .params = params,
    .def_size = sizeof(sweep_def),
    .groups = GAIT_GROUPS_ALL,
    .run = run_sweep,
};
