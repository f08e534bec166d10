#include "sim/problems/problem.h"

#include "base/file.h"
#include "base/memory.h"
#include "sim/problems/catalogue.h"
#include "sim/problems/maze.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FILE_BYTES = 1 << 20,
    STEPS_PER_STATE_SQUARED = 50, // random moves take time by the square to cross a maze
    MAX_STEPS = 20000000,
};

const gait_problem_info *gait_problem_listed(int index)
{
    const gait_problem_info *info = &gait_problem_sources[index].info;
    return info->name ? info : NULL;
}

static const gait_problem_source *find_source(const char *name)
{
    for (const gait_problem_source *source = gait_problem_sources; source->info.name; source++)
        if (strcasecmp(source->info.name, name) == 0)
            return source;
    return NULL;
}

bool gait_problem_is_meant(const char *name_or_path)
{
    const char *dot = strrchr(name_or_path, '.');
    return find_source(name_or_path) ||
           (dot && (strcasecmp(dot, ".txt") == 0 || strcasecmp(dot, ".maze") == 0));
}

static int state_named(const gait_problem *problem, const char *name)
{
    for (int i = 0; i < problem->mdp.states; i++)
        if (strcmp(problem->states[i].name, name) == 0)
            return i;
    return GAIT_MDP_END;
}

static int observation_for(gait_problem *problem, const char *name)
{
    for (int i = 0; islower((unsigned char)name[1]) && i < problem->mdp.states; i++)
        if (problem->states[i].name[0] == name[0])
            return problem->states[i].observation;
    return problem->observations++;
}

static gait_cell add_place(gait_problem *problem, const char *name, bool is_start)
{
    const gait_cell_kind kind = gait_cell_kind_of(name[0]);
    if (kind != GAIT_CELL_STATE)
        return (gait_cell){.kind = kind};
    gait_problem_state state = {.observation = observation_for(problem, name),
                                .is_start = is_start};
    (void)snprintf(state.name, sizeof state.name, "%s", name);
    *GAIT_APPEND(problem->states, problem->mdp.states) = state;
    return (gait_cell){GAIT_CELL_STATE, problem->mdp.states - 1};
}

static void build_from_picture(gait_problem *problem, const gait_problem_source *source)
{
    gait_mdp *mdp = &problem->mdp;
    int cells = 0;
    for (const char *const *name = source->picture; *name; name++)
        *GAIT_APPEND(problem->cells, cells) =
            add_place(problem, *name, source->starts_anywhere || mdp->states == 0);
    problem->columns = source->columns;
    problem->rows = cells / source->columns;
    problem->choices = source->choices;
    for (const gait_named_branch *branch = source->branches; branch->from; branch++) {
        *GAIT_APPEND(mdp->branches, mdp->branch_count) =
            (gait_branch){state_named(problem, branch->from), branch->choice,
                          state_named(problem, branch->to), branch->probability, branch->reward};
        mdp->choices = branch->choice + 1;
    }
}

static gait_problem *from_maze(const char *path, const char *text, bool is_stored,
                               gait_error *error)
{
    gait_problem *problem = GAIT_NEW(gait_problem, 1);
    if (!gait_maze_parse(problem, text, is_stored ? NULL : path, error)) {
        gait_problem_destroy(problem);
        return NULL;
    }
    problem->info = find_source("maze")->info;
    problem->info.name = problem->path = gait_format("%s", path);
    const int64_t steps =
        (int64_t)STEPS_PER_STATE_SQUARED * problem->mdp.states * problem->mdp.states;
    if (steps > problem->info.steps)
        problem->info.steps = steps < MAX_STEPS ? steps : MAX_STEPS;
    return problem;
}

static gait_problem *from_source(const gait_problem_source *source, gait_error *error)
{
    gait_problem *problem = source->maze ? from_maze(source->info.name, source->maze, true, error)
                                         : GAIT_NEW(gait_problem, 1);
    if (source->picture)
        build_from_picture(problem, source);
    problem->info = source->info;
    return problem;
}

gait_problem *gait_problem_read(const char *name_or_path, gait_error *error)
{
    const gait_problem_source *source = find_source(name_or_path);
    if (source)
        return from_source(source, error);
    char *text = gait_file_read_text(name_or_path, MAX_FILE_BYTES, error);
    gait_problem *problem = text ? from_maze(name_or_path, text, false, error) : NULL;
    free(text);
    return problem;
}

void gait_problem_destroy(gait_problem *problem)
{
    if (!problem)
        return;
    free(problem->mdp.branches);
    free(problem->states);
    free(problem->cells);
    free(problem->path);
    free(problem->maze);
    free(problem);
}

// Saves `text`, or loads another. Either way the caller frees the result.
static char *persist_text(gait_archive *archive, const char *name, const char *text)
{
    int length = (int)strlen(text);
    gait_archive_int(archive, name, &length, 0, 4 * MAX_FILE_BYTES);
    char *copy = archive->loading ? GAIT_NEW(char, length + 1) : gait_format("%s", text);
    GAIT_PERSIST_ARRAY(archive, name, copy, length);
    return copy;
}

void gait_problem_save(const gait_problem *problem, gait_archive *archive)
{
    free(persist_text(archive, "problem", problem->info.name));
    free(persist_text(archive, "maze", problem->maze ? problem->maze : ""));
}

gait_problem *gait_problem_load(gait_archive *archive)
{
    char *name = persist_text(archive, "problem", "");
    char *maze = persist_text(archive, "maze", "");
    const gait_problem_source *source = find_source(name);
    gait_error ignored;
    gait_problem *problem = NULL;
    if (!archive->broken)
        problem = source ? from_source(source, &ignored) : from_maze(name, maze, true, &ignored);
    archive->broken = !problem;
    free(name);
    free(maze);
    return problem;
}
