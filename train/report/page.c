// A report as one HTML page that needs no other file.
#include "train/report/report.h"

#include "base/memory.h"

#include <inttypes.h>
#include <libxml/xmlwriter.h>
#include <stdlib.h>

static const char HEAD[] =
    "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width'>\n<title>gaitlab report</title>\n<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #222; max-width: 1200px;"
    " margin: 2em auto; padding: 0 1em }\n"
    "h2 { margin: 1.6em 0 0.2em } p, figcaption { color: #555 } .failed { color: #b00020 }\n"
    "body > svg, .tiles > svg, img { max-width: 100%; height: auto }\n"
    ".tiles { display: flex; flex-wrap: wrap } figure { margin: 0 1em 1em 0; width: 280px }\n"
    "table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 0.3em 0.7em; border-bottom: 1px solid #e4e4e4; text-align: left }\n"
    "th button { all: unset; cursor: pointer } th button:focus-visible { outline: auto }\n"
    "[aria-sort=ascending]::after { content: ' \\25b2' }\n"
    "[aria-sort=descending]::after { content: ' \\25bc' }\n"
    "code { font-size: 12px; user-select: all }\n"
    "</style>\n<h1>gaitlab report</h1>\n";

static const char SORTING[] =
    "<script>\n"
    "for (const head of document.querySelectorAll('th')) head.onclick = () => {\n"
    "  const sign = head.ariaSort == 'ascending' ? -1 : 1;\n"
    "  for (const other of head.parentNode.cells) other.ariaSort = null;\n"
    "  head.ariaSort = sign > 0 ? 'ascending' : 'descending';\n"
    "  const body = head.closest('table').tBodies[0];\n"
    "  const text = row => row.cells[head.cellIndex].textContent;\n"
    "  const order = (a, b) => !a - !b ||\n"
    "    sign * (a - b || a.localeCompare(b, 'en', {numeric: true}));\n"
    "  body.append(...[...body.rows].sort((a, b) => order(text(a), text(b))));\n"
    "};\n</script>\n";

static void begin_table(FILE *out, const char *const *headings)
{
    fputs("<table><thead><tr>", out);
    for (; *headings; headings++)
        fprintf(out, "<th><button>%s</button>", *headings);
    fputs("<tbody>\n", out);
}

static void element(FILE *out, const char *tag, const char *text)
{
    fprintf(out, "<%s>", tag);
    gait_write_markup_text(out, text);
    fprintf(out, "</%s>", tag);
}

static void number_cell(FILE *out, double value, int decimals)
{
    fputs("<td>", out);
    if (isfinite(value))
        fprintf(out, "%.*f", decimals, gait_shown(value, decimals));
}

static void begin_row(FILE *out, const gait_condition *condition, bool failed)
{
    fputs(failed ? "\n<tr class='failed'>" : "\n<tr>", out);
    element(out, "td", condition->subject);
    element(out, "td", condition->label);
}

static void write_conditions(const gait_report *report, FILE *out)
{
    fprintf(out,
            "<h2>Results</h2>\n<p>Each saved policy ran %d new episodes. Speed is the median over "
            "seeds, in m/s (under a reward formula or for a textbook problem, "
            "reward per decision). Low and high bound its "
            "95%% confidence interval; under six seeds they are the lowest and highest run. "
            "Final is the speed of the last policy evaluated in training; a run has collapsed if "
            "that is under half its saved policy's. Click a heading to sort.</p>\n",
            GAIT_SCORED_EPISODES);
    begin_table(out, (const char *const[]){"Robot", "Condition", "Speed", "Low", "High", "Final",
                                           "Collapsed", "Done", "Failed", "Unfinished",
                                           "Median run", "Priors", NULL});
    for (int i = 0; i < report->count; i++) {
        const gait_report_group *group = &report->groups[i];
        int states[GAIT_SCORE_STATES] = {0};
        for (int k = 0; k < group->run_count; k++)
            states[group->runs[k].score.state]++;
        begin_row(out, &group->condition, states[GAIT_SCORE_FAILED] > 0 || group->collapsed > 0);
        number_cell(out, group->speed.median, 3);
        number_cell(out, group->speed.low, 3);
        number_cell(out, group->speed.high, 3);
        number_cell(out, group->final_speed.median, 3);
        fprintf(out, "<td>%d<td>%d<td>%d<td>%d", group->collapsed, states[GAIT_SCORE_DONE],
                states[GAIT_SCORE_FAILED], states[GAIT_SCORE_WAITING]);
        element(out, "td", group->typical < 0 ? "" : group->runs[group->typical].score.verdict);
        element(out, "td", group->priors.text);
    }
    fputs("</table>\n", out);
}

static void write_runs(const gait_report *report, FILE *out)
{
    fputs("<h2>Runs</h2>\n<p>Each command repeats its run exactly on the same build and machine, "
          "apart from changes made by hand while watching it.</p>\n",
          out);
    begin_table(out, (const char *const[]){"Robot", "Condition", "Seed", "Decisions", "Speed",
                                           "Final", "Cost of transport", "Falls (%)", "Verdict",
                                           "Reward", "Its terms", "Command", NULL});
    for (int i = 0; i < report->count; i++) {
        const gait_report_group *group = &report->groups[i];
        for (int k = 0; k < group->run_count; k++) {
            const gait_report_run *run = &group->runs[k];
            begin_row(out, &group->condition,
                      run->score.state == GAIT_SCORE_FAILED || gait_score_collapsed(&run->score));
            fprintf(out, "<td>%" PRId64 "<td>%" PRId64, run->seed, run->score.steps);
            number_cell(out, run->score.speed, 3);
            number_cell(out, run->score.final_speed, 3);
            number_cell(out, run->score.cost_of_transport, 2);
            number_cell(out, 100 * run->score.fall_rate, 0);
            element(out, "td", run->score.verdict);
            number_cell(out, run->score.reward, 3);
            element(out, "td", run->score.terms);
            fputs("<td>", out);
            element(out, "code", run->command ? run->command : "");
        }
    }
    fputs("</table>\n", out);
}

// NULL if the group has no robot to show.
static gait_run *open_typical(const gait_report_group *group)
{
    gait_error error;
    return group->is_robot && group->typical >= 0
               ? gait_run_open(group->runs[group->typical].folder, &error)
               : NULL;
}

static void write_base64(FILE *out, const unsigned char *bytes, size_t size)
{
    xmlTextWriter *writer = xmlNewTextWriter(xmlOutputBufferCreateFile(out, NULL));
    xmlTextWriterWriteBase64(writer, (const char *)bytes, 0, (int)size);
    xmlFreeTextWriter(writer);
}

static bool write_portrait(const gait_report_group *group, const gait_illustrator *illustrator,
                           FILE *out)
{
    gait_run *run = open_typical(group);
    size_t size = 0;
    gait_error error;
    unsigned char *png = run ? illustrator->png(run->setup->robot, 560, 400, &size, &error) : NULL;
    gait_run_close(run);
    if (!png)
        return false;
    fputs("<figure><img width='280' alt='The robot, standing' src='data:image/png;base64,", out);
    write_base64(out, png, size);
    fputs("'>", out);
    element(out, "figcaption", group->condition.subject);
    fputs("</figure>\n", out);
    free(png);
    return true;
}

static void write_portraits(const gait_report *report, const gait_illustrator *illustrator,
                            FILE *out)
{
    fputs("<div class='tiles'>\n", out);
    gait_options shown = {0};
    for (int i = 0; i < report->count; i++) {
        const char *subject = report->groups[i].condition.subject;
        if (!gait_options_find(&shown, subject) &&
            write_portrait(&report->groups[i], illustrator, out))
            gait_options_add(&shown, subject, "");
    }
    gait_options_free(&shown);
    fputs("</div>\n", out);
}

static void write_footfalls(const gait_report *report, FILE *out)
{
    bool begun = false;
    for (int i = 0; i < report->count; i++) {
        const gait_report_group *group = &report->groups[i];
        gait_run *run = open_typical(group);
        if (!run)
            continue;
        if (!begun)
            fputs("<h2>Footfalls</h2>\n<p>Of the run nearest each median.</p>\n"
                  "<div class='tiles'>\n",
                  out);
        begun = true;
        char *title =
            gait_format("%s: %s%sseed %" PRId64, group->condition.subject, group->condition.label,
                        group->condition.label[0] ? ", " : "", group->runs[group->typical].seed);
        gait_report_footfalls(run, title, out);
        free(title);
        gait_run_close(run);
    }
    if (begun)
        fputs("</div>\n", out);
}

// NULL unless the report is of one run, which is done.
static gait_run *open_single(const gait_report *report)
{
    gait_error error;
    if (report->count != 1 || report->groups->run_count != 1 || report->groups->typical < 0)
        return NULL;
    gait_run *run = gait_run_open(report->groups->runs->folder, &error);
    if (run && gait_run_refresh(run, &error))
        return run;
    gait_run_close(run);
    return NULL;
}

static bool write_film(const gait_run *run, const gait_illustrator *illustrator, FILE *out)
{
    size_t size = 0;
    gait_error error;
    unsigned char *gif = illustrator->gif(run, &size, &error);
    if (!gif)
        return false;
    fputs("<p><img alt='A film of the saved policy' src='data:image/gif;base64,", out);
    write_base64(out, gif, size);
    fputs("'></p>\n", out);
    free(gif);
    return true;
}

static void write_change(const gait_robot *robot, const gait_event *event, FILE *out)
{
    static const char *const names[] = {
        [GAIT_SET_FRICTION] = "friction",       [GAIT_SET_BACKLASH] = "backlash (rad)",
        [GAIT_SET_STRENGTH] = "motor strength", [GAIT_JAM_JOINT] = "jammed",
        [GAIT_CUT_JOINT] = "power cut",         [GAIT_MEND_JOINT] = "mended",
        [GAIT_PUSH_LINK] = "push (N s)"};
    const gait_change *change = &event->change;
    if (!robot || !gait_change_fits(change, robot))
        return;
    fprintf(out, "\n<tr><td>%" PRId64 "<td>%s", event->steps, names[change->type]);
    if (change->type == GAIT_PUSH_LINK)
        fprintf(out, "<td>%.3g", gait_length(change->impulse));
    else if (change->type < GAIT_JAM_JOINT)
        fprintf(out, "<td>%.3g", change->value);
    else
        element(out, "td", robot->links[change->link].joint.name);
}

static void write_changes(const gait_run *run, FILE *out)
{
    const gait_history *history = &run->history;
    if (history->event_count + history->tuning_count == 0)
        return;
    fputs("<h2>Changes during training</h2>\n", out);
    begin_table(out, (const char *const[]){"Decisions", "Change", "Value or joint", NULL});
    int event = 0;
    for (int i = 0; i <= history->tuning_count; i++) {
        const int64_t until = i < history->tuning_count ? history->tunings[i].steps : INT64_MAX;
        for (; event < history->event_count && history->events[event].steps <= until; event++)
            write_change(run->setup->robot, &history->events[event], out);
        if (i == history->tuning_count)
            break;
        fprintf(out, "\n<tr><td>%" PRId64, until);
        element(out, "td", history->tunings[i].dial);
        fprintf(out, "<td>%.3g", history->tunings[i].value);
    }
    fputs("</table>\n", out);
}

static void write_details(const gait_run *run, FILE *out)
{
    if (run->history.curve_count > 0) {
        fputs(
            "<h2>Reward</h2>\n<p>Per decision. In training, the learner explores; the terms add up "
            "to that reward. A trial has no exploration.</p>\n",
            out);
        gait_report_rewards(&run->history, out);
    }
    write_changes(run, out);
}

void gait_report_html(const gait_report *report, const gait_illustrator *illustrator, FILE *out)
{
    fputs(HEAD, out);
    gait_run *single = open_single(report);
    if (illustrator && !(single && write_film(single, illustrator, out)))
        write_portraits(report, illustrator, out);
    write_conditions(report, out);
    fputs("<h2>Learning</h2>\n<p>Lines and bars are medians over seeds; bands and whiskers are "
          "their intervals. A run that stopped early holds its last value.</p>\n",
          out);
    gait_report_svg(report, out);
    if (single)
        write_details(single, out);
    gait_run_close(single);
    write_footfalls(report, out);
    write_runs(report, out);
    fprintf(out, "<p>Made by gaitlab " GAIT_VERSION ".</p>\n%s</html>\n", SORTING);
}
