#include "sim/problems/maze.h"

#include "base/csv.h"
#include "base/file.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIDE = 200,
    MAX_STATES = 2500, // the exact answer takes memory by the square of this
};

#define SYMBOLS "#.SGX"
#define DELIMITERS "\t,;" // between the cells of a spreadsheet
#define SEPARATORS DELIMITERS " \""
#define LEGEND "draw it with # for a wall, . for an open cell, S start, G goal and X pit"

static const gait_problem_choice MOVES[] = {
    {"up", 0, -1}, {"down", 0, 1}, {"left", -1, 0}, {"right", 1, 0}};

typedef struct {
    char symbols[MAX_SIDE][MAX_SIDE + 1];
    long lines[MAX_SIDE]; // in the file
    int rows, columns;
    const char *file;
    bool spaces_are_open; // as in a maze drawn with no dots
} drawing;

static bool is_symbol(char c)
{
    return strchr(SYMBOLS, toupper((unsigned char)c)) != NULL;
}

// A title or a remark, as opposed to a row with a slip in it or drawn with one wrong symbol.
static bool is_prose(const char *line, size_t length)
{
    int balance = 0, first_letter = 0;
    bool varied = false;
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)line[i];
        if (line[i] == '#' || line[i] == '.') {
            balance--;
        } else if ((isalpha(c) || c > 127) && !is_symbol(line[i])) {
            balance++;
            first_letter = first_letter ? first_letter : c;
            varied = varied || c != first_letter;
        }
    }
    return varied && balance > 0;
}

static bool is_row(const char *line, size_t length)
{
    return strspn(line, SEPARATORS) < length && !is_prose(line, length);
}

static const char *after(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

// With no dot anywhere, and no sign of a spreadsheet, a space is a cell and not a separator.
static bool draws_with_spaces(const char *text)
{
    for (const char *line = text; *line; line = after(line))
        if (is_row(line, strcspn(line, "\n")) &&
            strcspn(line, DELIMITERS ".\n") < strcspn(line, "\n"))
            return false;
    return true;
}

static bool add_symbols(drawing *maze, const char *text, int *width, gait_place place,
                        gait_error *error)
{
    for (const char *c = text; *c && *c != '\n'; c++) {
        const bool is_open_space = *c == ' ' && maze->spaces_are_open;
        if (strchr(SEPARATORS, *c) && !is_open_space)
            continue;
        if (!is_symbol(*c) && !is_open_space)
            return gait_reject_at(error, place, "cell %d is not a maze symbol; " LEGEND,
                                  *width + 1);
        if (*width == MAX_SIDE)
            return gait_reject_at(error, place, "a maze may have at most %d columns", MAX_SIDE);
        maze->symbols[maze->rows][(*width)++] = (char)toupper((unsigned char)*c);
    }
    return true;
}

// Empty cells before and after the drawing are a spreadsheet's margin.
static bool add_cells(drawing *maze, const gait_csv_reader *line, int *width, gait_error *error)
{
    gait_csv_row row = gait_csv_peek(line);
    bool added = true;
    for (int i = 0; added && i < row.count; i++) {
        if (*width > 0 && row.cells[i][0] && !row.cells[i - 1][0])
            added = gait_reject_at(error, line->place, "cell %d is empty; " LEGEND, *width + 1);
        else
            added = add_symbols(maze, row.cells[i], width, line->place, error);
    }
    gait_csv_row_free(&row);
    return added;
}

static bool add_row(drawing *maze, const char *line, gait_place place, gait_error *error)
{
    if (maze->rows == MAX_SIDE)
        return gait_reject_at(error, place, "a maze may have at most %d rows", MAX_SIDE);
    int width = 0;
    const gait_csv_reader cells = {line, place, line[strcspn(line, DELIMITERS "\n")]};
    const bool is_sheet = cells.separator && cells.separator != '\n';
    if (!(is_sheet ? add_cells(maze, &cells, &width, error)
                   : add_symbols(maze, line, &width, place, error)))
        return false;
    char *row = maze->symbols[maze->rows];
    while (width > 0 &&
           row[width - 1] == ' ') // editors add and strip these unseen, so they cannot count
        row[--width] = '\0';
    if (maze->rows > 0 && width != maze->columns && !maze->spaces_are_open)
        return gait_reject_at(error, place,
                              "this row has %d cells, but the one on line %ld has %d; make every "
                              "row as long, with . for each open cell",
                              width, maze->lines[0], maze->columns);
    maze->columns = width > maze->columns ? width : maze->columns;
    maze->lines[maze->rows++] = place.line;
    return true;
}

static bool has_open_spaces(const drawing *maze)
{
    for (int row = 0; maze->spaces_are_open && row < maze->rows; row++)
        if (strcspn(maze->symbols[row], " ") < (size_t)maze->columns)
            return true;
    return false;
}

static bool has_open_sides(const drawing *maze)
{
    for (int row = 0; row < maze->rows; row++)
        if (maze->symbols[row][0] != '#' || maze->symbols[row][maze->columns - 1] != '#')
            return true;
    return false;
}

// A line without a symbol may still have been meant as a row of open cells: between the rows of a
// spreadsheet, or in a drawing of spaces, which editors strip.
static bool check_blank_lines(const drawing *maze, const char *text, gait_error *error)
{
    const bool has_spaces = has_open_spaces(maze),
               may_be_stripped = has_spaces && has_open_sides(maze);
    gait_place place = {maze->file, 1};
    for (const char *line = text; maze->rows && *line; line = after(line), place.line++) {
        const size_t length = strcspn(line, "\n");
        if (strspn(line, SEPARATORS) < length)
            continue;
        const bool is_inside =
            place.line > maze->lines[0] && place.line < maze->lines[maze->rows - 1];
        const bool is_full = maze->spaces_are_open && length == (size_t)maze->columns;
        const bool has_cells = strcspn(line, DELIMITERS) < length;
        if (is_inside ? is_full || has_cells || may_be_stripped : is_full && has_spaces)
            return gait_reject_at(error, place,
                                  "this line is blank, but could be a row; delete it, or draw the "
                                  "maze with . for each open cell");
    }
    return true;
}

// The symbols with which a line of prose opens.
static int leading_symbols(const char *line)
{
    int count = 0, whole = 0; // in words that have ended
    for (; *line && *line != '\n' && (is_symbol(*line) || strchr(SEPARATORS, *line)); line++) {
        count += is_symbol(*line);
        whole = is_symbol(*line) ? whole : count;
    }
    return whole;
}

// A row with a long remark beside it passes for prose.
static bool check_prose(const drawing *maze, const char *text, gait_error *error)
{
    gait_place place = {maze->file, 1};
    for (const char *line = text; *line; line = after(line), place.line++) {
        const int symbols = is_prose(line, strcspn(line, "\n")) ? leading_symbols(line) : 0;
        if (symbols > 1 && (maze->rows == 0 || symbols == maze->columns))
            return gait_reject_at(error, place,
                                  "this row has words beside it; put them above or below the maze");
    }
    return true;
}

static bool read_drawing(drawing *maze, const char *text, gait_error *error)
{
    maze->spaces_are_open = draws_with_spaces(text);
    gait_place place = {maze->file, 1}, remark = {0};
    for (const char *line = text; *line; line = after(line), place.line++) {
        const size_t length = strcspn(line, "\n");
        if (maze->rows > 0 && is_prose(line, length))
            remark = place;
        if (!is_row(line, length))
            continue;
        if (remark.line)
            return gait_reject_at(error, remark, "this line is no row of the maze; " LEGEND);
        if (!add_row(maze, line, place, error))
            return false;
    }
    return true;
}

// The plainest text for the drawing, so that equal mazes are stored alike.
static char *redraw(const drawing *maze)
{
    gait_text_buffer buffer;
    FILE *out = gait_text_open(&buffer);
    for (int row = 0; row < maze->rows; row++) {
        for (int column = 0; column < maze->columns; column++) {
            const char symbol = maze->symbols[row][column];
            fputc(symbol && symbol != ' ' ? symbol : '.', out);
        }
        fputc('\n', out);
    }
    return gait_text_take(&buffer);
}

static gait_cell_kind kind_of(char symbol)
{
    return symbol == '#'   ? GAIT_CELL_WALL
           : symbol == 'G' ? GAIT_CELL_GOAL
           : symbol == 'X' ? GAIT_CELL_PIT
                           : GAIT_CELL_STATE;
}

static void place_cell(gait_problem *problem, int row, int column, char symbol)
{
    gait_cell *cell = &problem->cells[row * problem->columns + column];
    cell->kind = kind_of(symbol);
    if (cell->kind != GAIT_CELL_STATE)
        return;
    cell->state = problem->observations++;
    gait_problem_state *state = GAIT_APPEND(problem->states, problem->mdp.states);
    *state = (gait_problem_state){.observation = cell->state, .is_start = symbol == 'S'};
    (void)snprintf(state->name, sizeof state->name, "%d,%d", row + 1, column + 1);
}

static bool find_start(const drawing *maze, int *start, gait_error *error)
{
    *start = -1;
    for (int i = 0; i < maze->rows * maze->columns; i++) {
        const int row = i / maze->columns;
        if (maze->symbols[row][i % maze->columns] != 'S')
            continue;
        if (*start >= 0)
            return gait_reject_at(error, ((gait_place){maze->file, maze->lines[row]}),
                                  "a second start; keep only one S");
        *start = i;
    }
    return *start >= 0 ||
           gait_reject_at(error, ((gait_place){maze->file, 0}), "the maze has no start; " LEGEND);
}

// The cell that a move leads to. A blocked move stays put.
static int destination(const gait_problem *problem, int cell, int move)
{
    const int row = cell / problem->columns + MOVES[move].down;
    const int column = cell % problem->columns + MOVES[move].right;
    if (row < 0 || row >= problem->rows || column < 0 || column >= problem->columns)
        return cell;
    const int next = row * problem->columns + column;
    return problem->cells[next].kind == GAIT_CELL_WALL ? cell : next;
}

static void add_moves(gait_problem *problem, int cell, int start)
{
    for (int move = 0; move < GAIT_COUNT(MOVES); move++) {
        const gait_cell to = problem->cells[destination(problem, cell, move)];
        gait_branch *branch = GAIT_APPEND(problem->mdp.branches, problem->mdp.branch_count);
        *branch = (gait_branch){problem->cells[cell].state, move, to.state, 1, 0, false};
        if (to.kind == GAIT_CELL_GOAL) {
            branch->next = problem->cells[start].state;
            branch->reward = GAIT_PROBLEM_REWARD;
        } else if (to.kind == GAIT_CELL_PIT) {
            branch->next = GAIT_MDP_END;
            branch->reward = -GAIT_PROBLEM_REWARD;
        }
    }
}

static bool reaches_goal(const gait_problem *problem, int start)
{
    int *queue = GAIT_NEW(int, problem->rows * problem->columns + 1);
    bool *seen = GAIT_NEW(bool, problem->rows * problem->columns);
    int count = 1;
    bool found = false;
    queue[0] = start;
    for (int i = 0; i < count; i++) {
        const gait_cell_kind kind = problem->cells[queue[i]].kind;
        found = found || kind == GAIT_CELL_GOAL;
        for (int move = 0; kind == GAIT_CELL_STATE && move < GAIT_COUNT(MOVES); move++) {
            const int next = destination(problem, queue[i], move);
            if (!seen[next])
                queue[count++] = next;
            seen[next] = true;
        }
    }
    free(queue);
    free(seen);
    return found;
}

static bool build(gait_problem *problem, const drawing *maze, gait_error *error)
{
    int start;
    if (!find_start(maze, &start, error))
        return false;
    const int cells = maze->rows * maze->columns;
    problem->rows = maze->rows;
    problem->columns = maze->columns;
    problem->cells = GAIT_NEW(gait_cell, cells);
    problem->choices = MOVES;
    problem->mdp.choices = GAIT_COUNT(MOVES);
    for (int row = 0; row < maze->rows; row++)
        for (int column = 0; column < maze->columns; column++)
            place_cell(problem, row, column, maze->symbols[row][column]);
    if (problem->mdp.states > MAX_STATES)
        return gait_reject_at(error, ((gait_place){maze->file, 0}),
                              "the maze has %d open cells, and at most %d are allowed",
                              problem->mdp.states, MAX_STATES);
    if (!reaches_goal(problem, start))
        return gait_reject_at(error, ((gait_place){maze->file, maze->lines[start / maze->columns]}),
                              "no path leads from this start to a goal; add a G or open a way");
    for (int cell = 0; cell < cells; cell++)
        if (problem->cells[cell].kind == GAIT_CELL_STATE)
            add_moves(problem, cell, start);
    return true;
}

bool gait_maze_parse(gait_problem *problem, const char *text, const char *file, gait_error *error)
{
    drawing *maze = GAIT_NEW(drawing, 1);
    maze->file = file;
    const bool ok =
        read_drawing(maze, text, error) &&
        (!file || (check_blank_lines(maze, text, error) && check_prose(maze, text, error))) &&
        build(problem, maze, error);
    problem->maze = redraw(maze);
    free(maze);
    return ok;
}
