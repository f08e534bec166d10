// The lines of an MDP file that are not its table.
#include "base/memory.h"
#include "sim/problems/mdp_file.h"
#include "sim/problems/mdp_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define FILLER " \t,;\"" // what a spreadsheet puts around a cell

enum {
    MOST_IN_A_ROW = 7, // places in a picture that is left to us; more make a square
    STEPS_PER_RULE = 2000,
    LEAST_STEPS = 20000,
    MOST_STEPS = 5000000,
};

static const char *const KEYS[GAIT_MDP_SETTINGS] = {"summary", "learner", "steps", "discount",
                                                    "start",   "goals",   "pits",  "picture"};

static bool is_header(const char *line)
{
    char *words = gait_format("%.*s", (int)strcspn(line, "#=\n"), line);
    int count = 0;
    bool has_state = false, has_action = false;
    for (char *rest = words, *word; (word = strsep(&rest, FILLER)); count += *word != '\0') {
        has_state = has_state || strcasecmp(word, "state") == 0;
        has_action = has_action || strcasecmp(word, "action") == 0;
    }
    free(words);
    return has_state && has_action && count > 2;
}

// The last line that could be one, since a title may speak of a state and an action too.
static const char *find_header(const char *text)
{
    const char *header = NULL;
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n')
        header = is_header(line) ? line : header;
    return header;
}

bool gait_mdp_text_has_header(const char *text)
{
    return find_header(text) != NULL;
}

// A # opens a comment at the start of a line, or as a word of its own; #N/A is a spreadsheet's
// error. A spreadsheet may have put a quote before it.
static void cut_comment(char *line)
{
    char *mark = strchr(line, '#');
    while (mark && mark > line + strspn(line, " \t\"") &&
           !(strchr(FILLER, mark[-1]) && strchr(" \t", mark[1])))
        mark = strchr(mark + 1, '#');
    if (mark)
        mark[mark > line && mark[-1] == '"' ? -1 : 0] = '\0';
}

static bool assigns(const char *line)
{
    line += strspn(line, FILLER);
    const size_t length = strspn(line, LETTERS);
    return length > 0 && line[length + strspn(line + length, " \t")] == '=';
}

// Above the table any sign or none may follow a key, and a line with no key is a title.
static bool take_setting(gait_mdp_reader *reader, char *line, gait_place place)
{
    line += strspn(line, FILLER);
    char *after = line + strspn(line, LETTERS);
    const bool is_title = !assigns(line);
    if (after == line || (*after && !strchr(FILLER "=:", *after)))
        return true;
    char *value = after + strspn(after, FILLER "=:");
    *after = '\0';
    gait_suggestion nearest = {.typed = line};
    for (int key = 0; key < GAIT_MDP_SETTINGS; key++) {
        gait_suggest(&nearest, KEYS[key]);
        if (strcasecmp(line, KEYS[key]) != 0)
            continue;
        if (reader->settings[key].value)
            return gait_reject_at(reader->error, place, "%s is set on line %ld too; keep one",
                                  KEYS[key], reader->settings[key].place.line);
        size_t length = strlen(value);
        while (length > 0 && strchr(FILLER, value[length - 1]))
            length--;
        reader->settings[key].value = gait_format("%.*s", (int)length, value);
        reader->settings[key].place = place;
        return length > 0 || gait_reject_at(reader->error, place, "%s needs a value", KEYS[key]);
    }
    return is_title || strcasecmp(line, "sep") == 0 || // a hint for spreadsheets

           gait_reject_at(reader->error, place,
                          "'%.40s' is not one of summary, learner, steps, discount, start, goals, "
                          "pits and picture%s",
                          line, nearest.hint);
}

// Names are parted by commas, semicolons or tabs if there are any, and otherwise by spaces.
static gait_csv_row split_names(const char *list)
{
    gait_csv_row names = {0};
    char *copy = gait_format("%s", list);
    const char *separators = strpbrk(list, ",;\t\"") ? ",;\t\"" : " ";
    for (char *rest = copy, *name; (name = strsep(&rest, separators));)
        if (*gait_trim(name))
            *GAIT_APPEND(names.cells, names.count) = gait_format("%s", gait_trim(name));
    free(copy);
    return names;
}

static gait_csv_row ending_names(const gait_mdp_reader *reader, gait_mdp_setting key,
                                 const char *usual)
{
    return split_names(reader->settings[key].value ? reader->settings[key].value : usual);
}

// Single tabs come from a spreadsheet, where a cell may be empty. Other tabs only line things up.
static bool is_lined_up(const char *header)
{
    char *line = gait_format("%.*s", (int)strcspn(header, "#\n"), header);
    const char *trimmed = gait_trim(line);
    const bool lined_up = !strchr(trimmed, '\t') || strstr(trimmed, "\t\t") ||
                          strstr(trimmed, " \t") || strstr(trimmed, "  ");
    free(line);
    return lined_up;
}

bool gait_mdp_take_settings(gait_mdp_reader *reader, char *text)
{
    const char *header = find_header(text);
    gait_place place = {reader->file, 1};
    if (!header)
        return gait_reject_at(reader->error, place,
                              "no header; start the table with the line "
                              "'state action next probability reward'");
    const bool lined_up = is_lined_up(header);
    char *out = text;
    for (char *rest = text, *line; (line = strsep(&rest, "\n")); place.line++) {
        cut_comment(line);
        if (line < header || assigns(line)) {
            if (!take_setting(reader, line, place))
                return false;
        } else {
            for (const char *in = line; *in; in++)
                *out++ = (char)(lined_up && *in == '\t' ? ' ' : *in);
        }
        *out++ = rest ? '\n' : '\0';
    }
    reader->goals = ending_names(reader, GAIT_MDP_GOALS, "goal");
    reader->pits = ending_names(reader, GAIT_MDP_PITS, "pit");
    return true;
}

int gait_mdp_state_named(const gait_problem *problem, const char *name)
{
    for (int state = 0; state < problem->mdp.states; state++)
        if (strcasecmp(problem->states[state].name, name) == 0)
            return state;
    return GAIT_MDP_UNKNOWN;
}

static bool holds(const gait_csv_row *names, const char *name)
{
    for (int i = 0; i < names->count; i++)
        if (strcasecmp(names->cells[i], name) == 0)
            return true;
    return false;
}

bool gait_mdp_find_place(const gait_mdp_reader *reader, const char *name, gait_place at,
                         gait_cell *place)
{
    const gait_problem *problem = reader->problem;
    const int state = gait_mdp_state_named(problem, name);
    const bool is_goal = holds(&reader->goals, name), is_pit = holds(&reader->pits, name);
    const int meanings = (state != GAIT_MDP_UNKNOWN) + is_goal + is_pit;
    *place = is_goal || is_pit ? (gait_cell){.kind = is_goal ? GAIT_CELL_GOAL : GAIT_CELL_PIT}
                               : (gait_cell){GAIT_CELL_STATE, state};
    if (meanings > 1)
        return gait_reject_at(reader->error, at,
                              "'%.40s' can be only one of a goal, a pit and a state with lines of "
                              "its own; rename one, or delete its lines",
                              name);
    gait_suggestion nearest = {.typed = name};
    for (int i = 0; meanings == 0 && i < problem->mdp.states; i++)
        gait_suggest(&nearest, problem->states[i].name);
    return meanings == 1 ||
           gait_reject_at(reader->error, at,
                          "there is no state '%.40s'; give it lines of its own, or if it ends an "
                          "episode, list it after 'goals =' or 'pits ='%s",
                          name, nearest.hint);
}

static bool mark_starts(gait_mdp_reader *reader)
{
    gait_problem *problem = reader->problem;
    const char *list = reader->settings[GAIT_MDP_START].value;
    const gait_place at = reader->settings[GAIT_MDP_START].place;
    const int only = list ? gait_mdp_state_named(problem, list) : 0;
    if (only != GAIT_MDP_UNKNOWN) {
        problem->states[only].is_start = true;
        return true;
    }
    gait_csv_row names = split_names(list);
    bool marked = true;
    for (int i = 0; marked && i < names.count; i++) {
        gait_cell start;
        marked = gait_mdp_find_place(reader, names.cells[i], at, &start) &&
                 (start.kind == GAIT_CELL_STATE ||
                  gait_reject_at(reader->error, at, "'%.40s' ends an episode; start in a state",
                                 names.cells[i]));
        if (marked)
            problem->states[start.state].is_start = true;
    }
    marked = marked && (names.count > 0 || gait_reject_at(reader->error, at, "name a state"));
    gait_csv_row_free(&names);
    return marked;
}

static bool ends_in(const gait_mdp *mdp, gait_cell_kind kind)
{
    for (const gait_branch *branch = mdp->branches; branch < mdp->branches + mdp->branch_count;
         branch++)
        if (branch->next == GAIT_MDP_END && branch->at_goal == (kind == GAIT_CELL_GOAL))
            return true;
    return false;
}

static void draw_own_picture(gait_problem *problem)
{
    int count = 0;
    for (int state = 0; state < problem->mdp.states; state++)
        *GAIT_APPEND(problem->cells, count) = (gait_cell){GAIT_CELL_STATE, state};
    for (gait_cell_kind kind = GAIT_CELL_GOAL; kind <= GAIT_CELL_PIT; kind++)
        if (ends_in(&problem->mdp, kind))
            *GAIT_APPEND(problem->cells, count) = (gait_cell){.kind = kind};
    problem->columns = count <= MOST_IN_A_ROW ? count : (int)ceil(sqrt(count));
    problem->rows = (int)ceil((double)count / problem->columns);
    while (count < problem->rows * problem->columns)
        *GAIT_APPEND(problem->cells, count) = (gait_cell){.kind = GAIT_CELL_WALL};
}

static int times_drawn(const gait_problem *problem, gait_cell place)
{
    int times = 0;
    for (int i = 0; i < problem->rows * problem->columns; i++)
        times += problem->cells[i].kind == place.kind && problem->cells[i].state == place.state;
    return times;
}

static bool check_picture(const gait_mdp_reader *reader, gait_place at)
{
    const gait_problem *problem = reader->problem;
    for (int state = 0; state < problem->mdp.states; state++)
        if (times_drawn(problem, (gait_cell){GAIT_CELL_STATE, state}) != 1)
            return gait_reject_at(reader->error, at, "the picture must show '%s' exactly once",
                                  problem->states[state].name);
    for (gait_cell_kind kind = GAIT_CELL_GOAL; kind <= GAIT_CELL_PIT; kind++)
        if (ends_in(&problem->mdp, kind) && times_drawn(problem, (gait_cell){.kind = kind}) == 0)
            return gait_reject_at(reader->error, at, "the picture must show a %s too",
                                  kind == GAIT_CELL_GOAL ? "goal" : "pit");
    return true;
}

// A slash parts its rows, and a dot is a gap.
static bool read_picture(gait_mdp_reader *reader, char *picture, gait_place at)
{
    gait_problem *problem = reader->problem;
    gait_csv_row *rows = NULL;
    for (char *row; (row = strsep(&picture, "/"));) {
        const gait_csv_row names = split_names(row);
        *GAIT_APPEND(rows, problem->rows) = names;
        problem->columns = names.count > problem->columns ? names.count : problem->columns;
    }
    const int most = 4 * GAIT_MDP_MOST_STATES;
    bool read = (int64_t)problem->rows * problem->columns <= most ||
                gait_reject_at(reader->error, at, "a picture may have at most %d places", most);
    problem->cells = GAIT_NEW(gait_cell, read ? problem->rows * problem->columns : 0);
    for (int row = 0; row < problem->rows; row++) {
        for (int i = 0; read && i < rows[row].count; i++)
            read = strcmp(rows[row].cells[i], ".") == 0 ||
                   gait_mdp_find_place(reader, rows[row].cells[i], at,
                                       &problem->cells[row * problem->columns + i]);
        gait_csv_row_free(&rows[row]);
    }
    free(rows);
    return read && check_picture(reader, at);
}

// Leaves the value alone if the file does not set it.
static bool read_number(const gait_mdp_reader *reader, gait_mdp_setting key, gait_range allowed,
                        double *value)
{
    char *text = reader->settings[key].value, *comma = text ? strchr(text, ',') : NULL;
    if (comma && key == GAIT_MDP_DISCOUNT)
        *comma = '.';
    if (!text ||
        gait_parse_quantity(text, GAIT_UNIT_NONE, allowed, KEYS[key], value, reader->error))
        return true;
    gait_error_locate(reader->error, reader->settings[key].place);
    return false;
}

// A line above the header is a title, unless it names an action and a place as a line below does.
static bool check_titles(const gait_mdp_reader *reader)
{
    const gait_problem *problem = reader->problem;
    char *above =
        gait_format("%.*s", (int)(find_header(problem->table) - problem->table), problem->table);
    gait_place at = {reader->file, 0};
    bool is_row = false;
    for (char *rest = above, *line; !is_row && (line = strsep(&rest, "\n")); at.line++) {
        cut_comment(line);
        gait_csv_row words = split_names(line);
        for (int i = 0; words.count > 2 && i < problem->mdp.choices; i++)
            is_row |= strcasecmp(words.cells[1], problem->choices[i].name) == 0 &&
                      gait_mdp_find_place(reader, words.cells[2], at, &(gait_cell){0});
        gait_csv_row_free(&words);
    }
    free(above);
    return !is_row ||
           gait_reject_at(reader->error, at, "this line belongs under the header; move it");
}

bool gait_mdp_apply_settings(gait_mdp_reader *reader)
{
    gait_problem *problem = reader->problem;
    gait_problem_info *info = &problem->info;
    const char *summary = reader->settings[GAIT_MDP_SUMMARY].value;
    const char *learner = reader->settings[GAIT_MDP_LEARNER].value;
    const char *usual = problem->mdp.choices > 1 ? "q" : "td";
    gait_text_append(info->summary, sizeof info->summary, summary ? summary : "");
    gait_text_append(info->learner, sizeof info->learner, learner ? learner : usual);
    info->learner_line = reader->settings[GAIT_MDP_LEARNER].place.line;

    const double rules = problem->mdp.states * problem->mdp.choices;
    double steps = fmin(fmax(STEPS_PER_RULE * rules, LEAST_STEPS), MOST_STEPS);
    info->discount = NAN;
    if (!read_number(reader, GAIT_MDP_STEPS, (gait_range){1, 1e12}, &steps) ||
        !read_number(reader, GAIT_MDP_DISCOUNT, (gait_range){0, 1}, &info->discount) ||
        !check_titles(reader) || !mark_starts(reader))
        return false;
    info->steps = (int64_t)steps;

    char *picture = reader->settings[GAIT_MDP_PICTURE].value;
    if (!picture)
        draw_own_picture(problem);
    return !picture || read_picture(reader, picture, reader->settings[GAIT_MDP_PICTURE].place);
}
