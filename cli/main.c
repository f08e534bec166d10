#include "base/memory.h"
#include "cli/command.h"
#include "cli/help.h"
#include "cli/outputs.h"
#include "train/run/json.h"

#include <errno.h>
#include <libxml/xmlmemory.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const gait_subcommand *find_command(const char *name, gait_error *error)
{
    gait_suggestion nearest = {.typed = name};
    for (const gait_subcommand *const *command = gait_subcommands; *command; command++) {
        if (strcasecmp((*command)->name, name) == 0)
            return *command;
        gait_suggest(&nearest, (*command)->name);
    }
    (void)gait_reject(error, "unknown command '%s'%s", name,
                      nearest.hint[0] ? nearest.hint : "; see `gaitlab --help`");
    return NULL;
}

static bool run_command(const gait_subcommand *command, int count, const char *const *words,
                        gait_error *error)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (asks_for_help(words[i])) {
            gait_print_help(command);
            return true;
        }
    }
    gait_call call;
    const bool done = gait_call_parse(&call, command, count, words, error) &&
                      gait_check_outputs(&call, error) && command->run(&call, error);
    if (call.json && !done)
        gait_json_text(call.json, "error", error->message);
    if (call.json) {
        json_dumpf(call.json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
        putchar('\n');
    }
    gait_call_free(&call);
    return done;
}

static bool run(int count, const char *const *words, gait_error *error)
{
    const bool help = count == 0 || asks_for_help(words[0]) || strcmp(words[0], "help") == 0;
    if (help && count < 2) {
        gait_print_overview();
        return true;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("gaitlab " GAIT_VERSION);
        return true;
    }
    const gait_subcommand *command = find_command(words[help ? 1 : 0], error);
    if (command && help)
        gait_print_help(command);
    return command && (help || run_command(command, count - 1, words + 1, error));
}

static void *allocate(size_t size)
{
    return gait_resize(NULL, size, 1);
}

static void *reallocate(void *block, size_t size)
{
    return gait_resize(block, size, 1);
}

static char *duplicate(const char *text)
{
    return gait_format("%s", text);
}

int main(int argc, char **argv)
{
    // A file that outgrows its limit is then an error like a full disk, and not a crash.
    signal(SIGXFSZ, SIG_IGN);
    // Short of memory, these two would leave values out or blame the user's file.
    json_set_alloc_funcs(allocate, free);
    xmlMemSetup(free, allocate, reallocate, duplicate);
    gait_error error = {0};
    const bool done = run(argc - 1, (const char *const *)argv + 1, &error);
    const bool printed = fflush(stdout) == 0 && !ferror(stdout);
    if (done && (printed || gait_fail(&error, "cannot write the output: %s", strerror(errno))))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return error.status == GAIT_BAD_INPUT ? 2 : 1;
}
