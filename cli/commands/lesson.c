#include "train/lessons/lesson.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/help.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_SIZE = 20,
    CELL_SIZE = 4 * NUMBER_SIZE,
};

typedef struct {
    char learner[GAIT_TEXT_SIZE], out[GAIT_TEXT_SIZE];
    int seeds, threads;
} lesson_flags;

static const gait_param params[] = {
    {"seeds", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(lesson_flags, seeds), "0", 0, 1000,
     "runs of each case; 0 is the lesson's own number", NULL},
    {"learner", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(lesson_flags, learner), "", 0, 0,
     "in place of ac, in the lessons that use only ac", NULL},
    {"threads", GAIT_PARAM_INT, GAIT_UNIT_NONE, offsetof(lesson_flags, threads), "0", 0, 1024,
     "0 is one per core; no result depends on it", NULL},
    {"out", GAIT_PARAM_TEXT, GAIT_UNIT_NONE, offsetof(lesson_flags, out), "", 0, 0,
     "the plot's file, in place of lesson-NAME.svg", NULL},
    {0},
};

static void show_progress(void *bar, double share_done)
{
    gait_bar_advance(bar, share_done, "measuring");
}

static void number_text(double value, int decimals, char text[NUMBER_SIZE])
{
    if (isfinite(value))
        snprintf(text, NUMBER_SIZE, "%.*f", decimals, gait_shown(value, decimals));
    else
        snprintf(text, NUMBER_SIZE, "%s", isnan(value) ? "" : "never");
}

// "0.412 (0.380..0.450)", or the median alone where the seeds agree.
static void estimate_text(gait_estimate estimate, int decimals, char text[CELL_SIZE])
{
    char median[NUMBER_SIZE], low[NUMBER_SIZE], high[NUMBER_SIZE];
    number_text(estimate.median, decimals, median);
    number_text(estimate.low, decimals, low);
    number_text(estimate.high, decimals, high);
    if (strcmp(low, high) == 0)
        snprintf(text, CELL_SIZE, "%s", median);
    else
        snprintf(text, CELL_SIZE, "%s (%s..%s)", median, low, high);
}

// As Markdown, which reads well in a terminal and pastes into a handout.
static void print_table(const gait_lesson *lesson, const gait_finding *findings)
{
    const int rows = 1 + gait_lesson_cases(lesson), columns = 1 + gait_lesson_columns(lesson);
    char cells[1 + GAIT_MAX_CASES][1 + GAIT_MAX_LESSON_COLUMNS][CELL_SIZE] = {0};
    int widths[1 + GAIT_MAX_LESSON_COLUMNS] = {0};
    for (int i = 1; i < rows * columns; i++) {
        const int row = i / columns, column = i % columns;
        char *cell = cells[row][column];
        if (row > 0 && column > 0)
            estimate_text(findings[row - 1].columns[column - 1], lesson->decimals, cell);
        else
            snprintf(cell, CELL_SIZE, "%s",
                     row > 0 ? lesson->cases[row - 1].label : lesson->columns[column - 1]);
        widths[column] = (int)fmax(widths[column], (double)strlen(cell));
    }
    char rule[CELL_SIZE];
    memset(rule, '-', sizeof rule);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++)
            printf("| %-*s ", widths[column], cells[row][column]);
        puts("|");
        for (int column = 0; row == 0 && column < columns; column++)
            printf("| %.*s %s", widths[column], rule, column == columns - 1 ? "|\n" : "");
    }
}

static void print_findings(const gait_lesson *lesson, const gait_lesson_def *def,
                           const gait_finding *findings)
{
    printf("%s\n\n%s\n\n", lesson->question, lesson->method);
    for (int i = 0; i < def->flags->count; i++)
        printf("%s --%s %s", i ? "" : "Changed here by", def->flags->items[i].name,
               def->flags->items[i].value);
    if (def->flags->count > 0)
        puts(".\n");
    print_table(lesson, findings);
    printf("\nMedians of %d seed%s", def->seeds, def->seeds == 1 ? "" : "s");
    if (lesson->takes_any_learner)
        printf(" of %s", def->learner ? def->learner : "ac");
    puts(def->seeds <= 8 ? ", with their range." : ", with 95% confidence intervals.");
}

static void add_findings(json_t *json, const gait_lesson *lesson, const gait_finding *findings)
{
    json_t *cases = json_object();
    for (int row = 0; row < gait_lesson_cases(lesson); row++) {
        json_t *columns = json_object();
        for (int i = 0; i < gait_lesson_columns(lesson); i++) {
            json_t *estimate = json_object();
            gait_json_real(estimate, "median", findings[row].columns[i].median);
            gait_json_real(estimate, "low", findings[row].columns[i].low);
            gait_json_real(estimate, "high", findings[row].columns[i].high);
            json_object_set_new(columns, lesson->columns[i], estimate);
        }
        json_object_set_new(cases, lesson->cases[row].label, columns);
    }
    json_object_set_new(json, "cases", cases);
}

static void list_lessons(json_t *json)
{
    for (const gait_lesson *const *lesson = gait_lessons; *lesson; lesson++) {
        if (json)
            gait_json_text(json, (*lesson)->name, (*lesson)->question);
        else
            gait_print_entry((*lesson)->name, (*lesson)->question);
    }
}

static bool run_lesson(const gait_call *call, gait_error *error)
{
    if (call->operand_count == 0) {
        list_lessons(call->json);
        return true;
    }
    const gait_lesson *lesson = gait_lesson_find(call->operands[0], error);
    if (!lesson)
        return false;
    const lesson_flags *flags = call->def;
    const char *extension = strrchr(gait_file_name(flags->out), '.');
    if (extension && strcasecmp(extension, ".svg") != 0)
        return gait_reject(error, "%s: the plot is SVG; end the name in .svg", flags->out);
    gait_bar bar = {.started = gait_clock_now()};
    const gait_lesson_def def = {.seeds = flags->seeds ? flags->seeds : lesson->seeds,
                                 .threads = flags->threads ? flags->threads : gait_core_count(),
                                 .learner = flags->learner[0] ? flags->learner : NULL,
                                 .flags = &call->shared,
                                 .on_progress = show_progress,
                                 .context = &bar};
    gait_finding findings[GAIT_MAX_CASES];
    const bool measured = gait_lesson_run(lesson, &def, findings, error);
    gait_bar_clear(&bar);
    if (!measured)
        return false;

    char *path =
        flags->out[0] ? gait_format("%s", flags->out) : gait_format("lesson-%s.svg", lesson->name);
    if (call->json) {
        gait_json_int(call->json, "seeds", def.seeds);
        gait_json_text(call->json, "plot", path);
        add_findings(call->json, lesson, findings);
    } else {
        print_findings(lesson, &def, findings);
        fflush(stdout);
    }
    const bool plotted = gait_lesson_plot(lesson, findings, path, error);
    if (plotted)
        fprintf(stderr, "The plot is in %s\n", path);
    free(path);
    return plotted;
}

const gait_subcommand gait_lesson_subcommand = {
    .name = "lesson",
    .summary = "Run a classic experiment over several seeds",
    .operands = "[NAME]",
    .details = "Prints a table of what was measured, and writes a plot to the current folder.\n"
               "Without a name it lists the lessons. Robot, world and task flags apply to every\n"
               "case of a lesson on robots, unless the lesson sets them itself.",
    .examples = (const char *const[]){"gaitlab lesson", "gaitlab lesson td",
                                      "gaitlab lesson backward --learner ps --seeds 20",
                                      "gaitlab lesson written-vs-learned --friction 0.3", NULL},
    .max_operands = 1,
    .params = params,
    .def_size = sizeof(lesson_flags),
    .groups = GAIT_GROUPS_SIMULATION,
    .run = run_lesson,
};
