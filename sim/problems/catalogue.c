#include "sim/problems/catalogue.h"

#include <stddef.h>

enum {
    A,
    B,
    PRIZE = GAIT_PROBLEM_REWARD
};

#define PICTURE(...) ((const char *const[]){__VA_ARGS__, NULL})

static const gait_problem_choice LETTERS[] = {{"a", 0, 0}, {"b", 0, 0}};
static const gait_problem_choice ONWARD[] = {{"right", 1, 0}};
static const gait_problem_choice DRIFT[] = {{"step", 0, 0}};
static const gait_problem_choice LEANINGS[] = {{"A0", -1, 0}, {"A1", 1, 0}};

// The tables keep a line to a state.
// clang-format off
static const gait_named_branch TWO_STATES[] = {
    {"1", A, "1", 1, 1}, {"1", B, "2", 0.8, 0}, {"1", B, "1", 0.2, 0},
    {"2", A, "2", 1, 2}, {"2", B, "1", 1, 0},
    {0},
};

static const gait_named_branch LINE[] = {
    {"1", A, "2", 1, 0},
    {"2", A, "3", 1, 0},
    {"3", A, "4", 1, 0},
    {"4", A, "G", 1, PRIZE},
    {0},
};

static const gait_named_branch WALK[] = {
    {"S1", A, "X", 0.5, 0}, {"S1", A, "S2", 0.5, 0},
    {"S2", A, "S1", 0.5, 0}, {"S2", A, "S3", 0.5, 0},
    {"S3", A, "S2", 0.5, 0}, {"S3", A, "S4", 0.5, 0},
    {"S4", A, "S3", 0.5, 0}, {"S4", A, "S5", 0.5, 0},
    {"S5", A, "S4", 0.5, 0}, {"S5", A, "G", 0.5, PRIZE},
    {0},
};

static const gait_named_branch BIASED_WALK[] = {
    {"S1", A, "X", 0.75, 0}, {"S1", A, "S2", 0.25, 0},
    {"S1", B, "X", 0.25, 0}, {"S1", B, "S2", 0.75, 0},
    {"S2", A, "S1", 0.75, 0}, {"S2", A, "S3", 0.25, 0},
    {"S2", B, "S1", 0.25, 0}, {"S2", B, "S3", 0.75, 0},
    {"S3", A, "S2", 0.75, 0}, {"S3", A, "S4", 0.25, 0},
    {"S3", B, "S2", 0.25, 0}, {"S3", B, "S4", 0.75, 0},
    {"S4", A, "S3", 0.75, 0}, {"S4", A, "S5", 0.25, 0},
    {"S4", B, "S3", 0.25, 0}, {"S4", B, "S5", 0.75, 0},
    {"S5", A, "S4", 0.75, 0}, {"S5", A, "G", 0.25, PRIZE},
    {"S5", B, "S4", 0.25, 0}, {"S5", B, "G", 0.75, PRIZE},
    {0},
};

static const gait_named_branch CONFUSION_1[] = {
    {"1a", A, "2", 1, 0}, {"1a", B, "1a", 1, 0},
    {"2", A, "3", 1, 0}, {"2", B, "1a", 1, 0},
    {"3", A, "1b", 1, 0}, {"3", B, "2", 1, 0},
    {"1b", A, "G", 1, PRIZE}, {"1b", B, "3", 1, 0},
    {0},
};

static const gait_named_branch CONFUSION_2[] = {
    {"S", A, "1a", 1, 0}, {"S", B, "2", 1, 0},
    {"1a", A, "1b", 1, 0}, {"1a", B, "S", 1, 0},
    {"1b", A, "S", 1, 0}, {"1b", B, "G", 1, PRIZE},
    {"2", A, "3", 1, 0}, {"2", B, "S", 1, 0},
    {"3", A, "4", 1, 0}, {"3", B, "S", 1, 0},
    {"4", A, "G", 1, PRIZE}, {"4", B, "S", 1, 0},
    {0},
};

static const gait_named_branch CONFUSION_3[] = {
    {"S", A, "1a", 1, 0}, {"S", B, "S", 1, 0},
    {"1a", A, "1b", 1, 0}, {"1a", B, "S", 1, 0},
    {"1b", A, "S", 1, 0}, {"1b", B, "2", 1, 0},
    {"2", A, "G", 1, PRIZE}, {"2", B, "S", 1, 0},
    {0},
};

static const gait_named_branch CONFUSION_4[] = {
    {"1a", A, "1b", 1, 0}, {"1a", B, "1a", 1, 0},
    {"1b", A, "1a", 1, 0}, {"1b", B, "1c", 1, 0},
    {"1c", A, "G", 1, PRIZE}, {"1c", B, "1b", 1, 0},
    {0},
};

static const gait_named_branch PENALTY[] = {
    {"A", A, "B", 1, 0}, {"A", B, "D", 1, 0},
    {"B", A, "C", 0.5, 0}, {"B", A, "G", 0.5, PRIZE}, {"B", B, "B", 1, 0},
    {"C", A, "X", 1, -PRIZE}, {"C", B, "C", 1, 0},
    {"D", A, "G", 1, PRIZE}, {"D", B, "A", 0.9, 0}, {"D", B, "X", 0.1, -PRIZE},
    {0},
};
// clang-format on

const gait_problem_source gait_problem_sources[] = {
    {.info = {"two-state", "a small reward now, or a larger one after a move", "dp", 5000},
     .picture = PICTURE("1", "2"),
     .columns = 2,
     .choices = LETTERS,
     .branches = TWO_STATES},
    {.info = {"line-maze", "four steps in a row to a reward", "td", 400},
     .picture = PICTURE("1", "2", "3", "4", "G"),
     .columns = 5,
     .choices = ONWARD,
     .branches = LINE},
    {.info = {"random-walk", "five states between a dead end and a reward", "td", 50000},
     .picture = PICTURE("X", "S1", "S2", "S3", "S4", "S5", "G"),
     .columns = 7,
     .starts_anywhere = true,
     .choices = DRIFT,
     .branches = WALK},
    {.info = {"biased-walk", "the random walk with a choice of which way to lean", "ac-table",
              20000},
     .picture = PICTURE("X", "S1", "S2", "S3", "S4", "S5", "G"),
     .columns = 7,
     .starts_anywhere = true,
     .choices = LEANINGS,
     .branches = BIASED_WALK},
    {.info = {"maze", "Sutton's grid maze; a .txt file gives your own", "q", 100000},
     .maze = ".......#G\n"
             "..#....#.\n"
             "S.#....#.\n"
             "..#......\n"
             ".....#...\n"
             ".........\n"},
    {.info = {"lqr", "a noisy linear system to hold at zero, with a continuous action", "ac-linear",
              20000}},
    {.info = {"confusion-1", "type 1: states of unlike value look alike", "ps-table", 20000},
     .picture = PICTURE("1a", "2", "3", "1b", "G"),
     .columns = 5,
     .choices = LETTERS,
     .branches = CONFUSION_1},
    {.info = {"confusion-2", "type 2: look-alikes need unlike actions, but a way leads round them",
              "rpm", 20000},
     .picture = PICTURE("S", "1a", "1b", "G", "2", "3", "4", "#"),
     .columns = 4,
     .choices = LETTERS,
     .branches = CONFUSION_2},
    {.info = {"confusion-3", "type 2 with no way round", "ps-r-star", 20000},
     .picture = PICTURE("S", "1a", "1b", "2", "G"),
     .columns = 5,
     .choices = LETTERS,
     .branches = CONFUSION_3},
    {.info = {"confusion-4", "the short corridor, where all states look alike", "ps-r-sharp",
              20000},
     .picture = PICTURE("1a", "1b", "1c", "G"),
     .columns = 4,
     .choices = LETTERS,
     .branches = CONFUSION_4},
    {.info = {"penalty", "a risky way and a safe way to a reward", "parp", 5000},
     .picture = PICTURE("A", "B", "C", "D", "G", "X"),
     .columns = 3,
     .choices = LETTERS,
     .branches = PENALTY},
    {.info = {0}},
};
