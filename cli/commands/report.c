#include "train/report/report.h"
#include "base/memory.h"
#include "cli/command.h"
#include "train/run/json.h"

#ifdef GAIT_VIEWER
#include "viewer/portrait.h"
static const gait_illustrator *const ILLUSTRATOR =
    &(const gait_illustrator){gait_portrait_png, gait_film_gif};
#else
static const gait_illustrator *const ILLUSTRATOR = NULL;
#endif

#include <limits.h>
#include <string.h>

typedef struct {
    char out[GAIT_TEXT_SIZE], curves[GAIT_TEXT_SIZE];
} report_def;

static const gait_param params[] = {
    {"out", GAIT_PARAM_TEXT, .offset = offsetof(report_def, out), .initial = "report.html",
     .help = "a .html page, a .svg figure or a .csv table of runs; may be repeated"},
    {"curves", GAIT_PARAM_TEXT, .offset = offsetof(report_def, curves), .initial = "",
     .help = "a CSV file for the learning curves and their bands"},
    {0},
};

typedef void report_writer(const gait_report *report, FILE *out);

static void write_page(const gait_report *report, FILE *out)
{
    gait_report_html(report, ILLUSTRATOR, out);
}

// NULL for a file of unknown kind.
static report_writer *writer_for(const gait_option *flag)
{
    static const struct {
        const char *extension;
        report_writer *write;
    } kinds[] = {{".html", write_page},
                 {".htm", write_page},
                 {".svg", gait_report_svg},
                 {".csv", gait_report_runs_csv}};
    if (strcmp(flag->name, "curves") == 0)
        return gait_report_curves_csv;
    const char *extension = strrchr(flag->value, '.');
    for (int i = 0; extension && i < GAIT_COUNT(kinds); i++)
        if (strcasecmp(extension, kinds[i].extension) == 0)
            return kinds[i].write;
    return NULL;
}

static bool write_files(const gait_call *call, const gait_options *files, gait_error *error)
{
    for (int i = 0; i < files->count; i++)
        if (!writer_for(&files->items[i]))
            return gait_reject(error, "%s: end the name in .html, .svg or .csv",
                               files->items[i].value);
    gait_report report;
    bool written = gait_report_gather(&report, call->operands, call->operand_count, error);
    for (int i = 0; written && i < files->count; i++) {
        const gait_option *file = &files->items[i];
        gait_text_buffer buffer;
        writer_for(file)(&report, gait_text_open(&buffer));
        written = gait_text_save(&buffer, file->value, error);
        if (written)
            fprintf(stderr, "Wrote %s\n", file->value);
    }
    if (call->json)
        gait_json_int(call->json, "conditions", report.count);
    gait_report_free(&report);
    return written;
}

static bool run_report(const gait_call *call, gait_error *error)
{
    gait_options files = {0};
    gait_options_add_all(&files, &call->own);
    if (files.count == 0)
        gait_options_add(&files, "out", ((const report_def *)call->def)->out);
    const bool written = write_files(call, &files, error);
    gait_options_free(&files);
    return written;
}

const gait_subcommand gait_report_subcommand = {
    .name = "report",
    .summary = "Compare runs and studies in a web page, a figure or a table",
    .operands = "RUN|STUDY...",
    .details = "The page needs no other file. It has learning curves with confidence bands,\n"
               "sortable tables, footfall diagrams and the command that repeats each run.\n"
               "Runs that differ only in their seed and length are pooled, going by their\n"
               "settings and the contents of their files. The page of a single run adds a film,\n"
               "and the reward with its terms.",
    .examples = (const char *const[]){"gaitlab report study -o report.html",
                                      "gaitlab report runs/* -o speeds.svg -o runs.csv", NULL},
    .min_operands = 1,
    .max_operands = INT_MAX,
    .params = params,
    .def_size = sizeof(report_def),
    .outputs = (const char *const[]){"curves", NULL},
    .repeated = (const char *const[]){"out", "curves", NULL},
    .run = run_report,
};
