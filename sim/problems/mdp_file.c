// The table of an MDP file.
#include "sim/problems/mdp_file.h"

#include "base/memory.h"
#include "sim/problems/mdp_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_LINES = 20000
};

static const double LARGEST_REWARD = 1e9;
static const double ROUNDING = 0.0021; // by which probabilities may miss 1, as 0.333 thrice does

typedef enum {
    STATE,
    ACTION,
    NEXT,
    PROBABILITY,
    REWARD,
    OBSERVATION,
    NOTE,
    COLUMNS,
} column;

static const char *const HEADINGS[COLUMNS][6] = {
    {"state"},
    {"action"},
    {"next", "next state", "next_state"},
    {"probability", "prob", "p"},
    {"reward"},
    {"observation"},
    {"note", "notes", "comment", "comments", "remarks"},
};

// A branch, and where it was written.
typedef struct {
    gait_branch branch;
    long line;
} entry;

typedef struct {
    gait_mdp_reader reader;
    gait_table table;
    int columns[COLUMNS]; // each one's place in the table, or GAIT_NO_COLUMN
    entry *entries;       // a row each
} parser;

static gait_place place_of(const parser *self, int row)
{
    return (gait_place){self->reader.file, self->table.rows[row].line};
}

static const char *cell(const parser *self, int row, column kind)
{
    const int at = self->columns[kind];
    return at == GAIT_NO_COLUMN ? "" : gait_table_cell(&self->table, row, at);
}

// COLUMNS if it is none of them.
static column column_headed(const char *heading, gait_suggestion *nearest)
{
    for (column kind = STATE; kind < COLUMNS; kind++) {
        gait_suggest(nearest, HEADINGS[kind][0]);
        for (const char *const *name = HEADINGS[kind]; *name; name++)
            if (strcasecmp(*name, heading) == 0)
                return kind;
    }
    return COLUMNS;
}

// An unknown column is refused, since a misspelt reward would pass for 0.
static bool find_columns(parser *self)
{
    const gait_place place = {self->reader.file, self->table.header.line};
    gait_error *error = self->reader.error;
    for (column kind = STATE; kind < COLUMNS; kind++)
        self->columns[kind] = GAIT_NO_COLUMN;
    for (int at = 0; at < self->table.header.count; at++) {
        gait_suggestion nearest = {.typed = gait_table_heading(&self->table, at)};
        const column kind = column_headed(nearest.typed, &nearest);
        if (kind == COLUMNS && nearest.typed[0])
            return gait_reject_at(error, place,
                                  "'%.40s' is not one of the columns state, action, next, "
                                  "probability, reward, observation and note%s",
                                  nearest.typed, nearest.hint);
        if (kind == COLUMNS)
            continue;
        if (self->columns[kind] != GAIT_NO_COLUMN)
            return gait_reject_at(error, place, "two columns are headed '%s'; keep one",
                                  HEADINGS[kind][0]);
        self->columns[kind] = at;
    }
    for (column kind = STATE; kind <= NEXT; kind++)
        if (self->columns[kind] == GAIT_NO_COLUMN)
            return gait_reject_at(error, place, "the header needs a column '%s'",
                                  HEADINGS[kind][0]);
    return true;
}

static bool check_cells(const parser *self, int row)
{
    gait_error *error = self->reader.error;
    const gait_place place = place_of(self, row);
    for (column kind = STATE; kind <= OBSERVATION; kind++) {
        if (kind <= NEXT && !cell(self, row, kind)[0])
            return gait_reject_at(error, place,
                                  "this line has no %s; fill it in, or start a comment with #",
                                  kind == NEXT ? "next state" : HEADINGS[kind][0]);
        if (kind != PROBABILITY && kind != REWARD &&
            strlen(cell(self, row, kind)) >= GAIT_PROBLEM_NAME_SIZE)
            return gait_reject_at(error, place, "'%.40s' is too long; a name may have %d bytes",
                                  cell(self, row, kind), GAIT_PROBLEM_NAME_SIZE - 1);
    }
    const bool ends_in_note = self->columns[NOTE] == self->table.header.count - 1;
    for (int at = 0; at < self->table.rows[row].count; at++)
        if (gait_table_cell(&self->table, row, at)[0] && !gait_table_heading(&self->table, at)[0] &&
            !(ends_in_note && at > self->columns[NOTE]))
            return gait_reject_at(error, place,
                                  "'%.40s' is under no heading; put quotes round a name with "
                                  "spaces, and start a comment with #",
                                  gait_table_cell(&self->table, row, at));
    return true;
}

// States and actions are numbered as they first appear.
static bool number_rule(parser *self, int row, gait_branch *branch)
{
    gait_problem *problem = self->reader.problem;
    gait_mdp *mdp = &problem->mdp;
    const char *state = cell(self, row, STATE), *action = cell(self, row, ACTION);
    branch->state = gait_mdp_state_named(problem, state);
    if (branch->state == GAIT_MDP_UNKNOWN) {
        if (mdp->states == GAIT_MDP_MOST_STATES)
            return gait_reject_at(self->reader.error, place_of(self, row),
                                  "a problem may have at most %d states", GAIT_MDP_MOST_STATES);
        branch->state = mdp->states;
        gait_text_append(GAIT_APPEND(problem->states, mdp->states)->name, GAIT_PROBLEM_NAME_SIZE,
                         state);
    }
    while (branch->choice < mdp->choices &&
           strcasecmp(problem->own_choices[branch->choice].name, action) != 0)
        branch->choice++;
    if (branch->choice == GAIT_PROBLEM_MOST_CHOICES)
        return gait_reject_at(self->reader.error, place_of(self, row),
                              "a problem may have at most %d actions", GAIT_PROBLEM_MOST_CHOICES);
    if (branch->choice == mdp->choices)
        gait_text_append(problem->own_choices[mdp->choices++].name, GAIT_PROBLEM_NAME_SIZE, action);
    return true;
}

static bool read_observation(parser *self, int row, gait_problem_state *state)
{
    const char *seen = cell(self, row, OBSERVATION);
    if (!state->seen_as[0])
        gait_text_append(state->seen_as, sizeof state->seen_as, seen);
    return !seen[0] || strcasecmp(state->seen_as, seen) == 0 ||
           gait_reject_at(self->reader.error, place_of(self, row),
                          "state '%s' is seen as '%s' on an earlier line; a state has one "
                          "observation",
                          state->name, state->seen_as);
}

// A state with no observation is seen as itself.
static void number_observations(gait_problem *problem)
{
    for (gait_problem_state *state = problem->states; state < problem->states + problem->mdp.states;
         state++) {
        if (!state->seen_as[0])
            memcpy(state->seen_as, state->name, sizeof state->seen_as);
        const gait_problem_state *twin = problem->states;
        while (strcasecmp(twin->seen_as, state->seen_as) != 0)
            twin++;
        state->observation = twin < state ? twin->observation : problem->observations++;
    }
}

// Takes "1/3" and "80%" as well as a number.
static bool read_probability(const parser *self, int row, double *probability)
{
    const char *text = cell(self, row, PROBABILITY);
    char *end = NULL;
    const double part = strtod(text, &end);
    *probability = 1;
    if (end == text || !*end || !strchr("/%", *end))
        return !text[0] ||
               gait_table_number(&self->table, row, self->columns[PROBABILITY], GAIT_UNIT_NONE,
                                 (gait_range){0, 1}, probability, self->reader.error);
    const bool is_fraction = *end++ == '/';
    *probability = part / (is_fraction ? strtod(end, &end) : 100);
    return (!*end && *probability >= 0 && *probability <= 1) ||
           gait_reject_at(self->reader.error, place_of(self, row),
                          "the probability '%.40s' is not a number from 0 to 1", text);
}

static bool read_result(const parser *self, int row, gait_branch *branch)
{
    const gait_range allowed = {-LARGEST_REWARD, LARGEST_REWARD};
    gait_cell next;
    if (!gait_mdp_find_place(&self->reader, cell(self, row, NEXT), place_of(self, row), &next))
        return false;
    branch->next = next.kind == GAIT_CELL_STATE ? next.state : GAIT_MDP_END;
    branch->at_goal = next.kind == GAIT_CELL_GOAL;
    return read_probability(self, row, &branch->probability) &&
           (!cell(self, row, REWARD)[0] ||
            gait_table_number(&self->table, row, self->columns[REWARD], GAIT_UNIT_NONE, allowed,
                              &branch->reward, self->reader.error));
}

static bool read_entries(parser *self)
{
    gait_problem *problem = self->reader.problem;
    const int count = self->table.count;
    if (count > MOST_LINES)
        return gait_reject_at(self->reader.error, place_of(self, MOST_LINES),
                              "a table may have at most %d lines", MOST_LINES);
    self->entries = GAIT_NEW(entry, count);
    for (int row = 0; row < count; row++) {
        entry *own = &self->entries[row];
        own->line = self->table.rows[row].line;
        if (!check_cells(self, row) || !number_rule(self, row, &own->branch) ||
            !read_observation(self, row, &problem->states[own->branch.state]))
            return false;
    }
    number_observations(problem);
    for (int row = 0; row < count; row++)
        if (!read_result(self, row, &self->entries[row].branch))
            return false;
    return true;
}

static int by_rule(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    if (a->branch.state != b->branch.state)
        return a->branch.state - b->branch.state;
    return a->branch.choice != b->branch.choice ? a->branch.choice - b->branch.choice
                                                : (int)(a->line - b->line);
}

// The entries from `first` up to `end` are all those of one state and action.
static bool add_rule(parser *self, const entry *first, const entry *end)
{
    gait_problem *problem = self->reader.problem;
    const gait_place place = {self->reader.file, first->line};
    const char *state = problem->states[first->branch.state].name;
    const char *action = problem->choices[first->branch.choice].name;
    double total = 0;
    for (const entry *each = first; each < end; each++)
        total += each->branch.probability;
    if (end - first > GAIT_MOST_RESULTS)
        return gait_reject_at(self->reader.error, place,
                              "action '%s' in state '%s' may have at most %d lines", action, state,
                              GAIT_MOST_RESULTS);
    if (fabs(total - 1) > ROUNDING)
        return gait_reject_at(self->reader.error, place,
                              "the probabilities of action '%s' in state '%s' add up to %.4g by "
                              "line %ld; make that 1, and write a third as 1/3",
                              action, state, total, end[-1].line);
    for (const entry *each = first; each < end; each++) {
        gait_branch branch = each->branch;
        branch.probability /= total;
        if (branch.probability > 0)
            *GAIT_APPEND(problem->mdp.branches, problem->mdp.branch_count) = branch;
    }
    return true;
}

static bool add_rules(parser *self)
{
    const gait_problem *problem = self->reader.problem;
    qsort(self->entries, (size_t)self->table.count, sizeof *self->entries, by_rule);
    const entry *next = self->entries, *end = next + self->table.count;
    for (int state = 0; state < problem->mdp.states; state++) {
        const gait_place place = {self->reader.file, next->line};
        for (int choice = 0; choice < problem->mdp.choices; choice++) {
            const entry *first = next;
            while (next < end && next->branch.state == state && next->branch.choice == choice)
                next++;
            if (next == first)
                return gait_reject_at(self->reader.error, place,
                                      "state '%s' has no line for action '%s'; every state needs "
                                      "every action, so add a line, if only one that stays put",
                                      problem->states[state].name, problem->choices[choice].name);
            if (!add_rule(self, first, next))
                return false;
        }
    }
    return true;
}

bool gait_mdp_parse(gait_problem *problem, const char *text, const char *file, gait_error *error)
{
    parser self = {.reader = {.problem = problem, .file = file, .error = error}};
    char *table = gait_format("%s", text);
    problem->choices = problem->own_choices;
    problem->table = gait_format("%s", text);
    const bool parsed =
        gait_mdp_take_settings(&self.reader, table) &&
        gait_table_parse(&self.table, table, file, "state", "state action next", error) &&
        find_columns(&self) && read_entries(&self) && add_rules(&self) &&
        gait_mdp_apply_settings(&self.reader);
    for (int key = 0; key < GAIT_MDP_SETTINGS; key++)
        free(self.reader.settings[key].value);
    gait_csv_row_free(&self.reader.goals);
    gait_csv_row_free(&self.reader.pits);
    gait_table_free(&self.table);
    free(self.entries);
    free(table);
    return parsed;
}
