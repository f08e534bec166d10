#include "train/run/history.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Square roots keep more policies from early on, when learning is fastest.
static double gap_without(const gait_policy *kept, int index)
{
    return sqrt((double)kept[index + 1].steps) - sqrt((double)kept[index - 1].steps);
}

void gait_history_keep(gait_history *history, const gait_policy *policy)
{
    gait_policy_copy(GAIT_APPEND(history->kept, history->kept_count), policy);
    if (history->kept_count <= GAIT_MAX_KEPT)
        return;
    gait_policy *kept = history->kept;
    int spare = 1;
    for (int i = 2; i < history->kept_count - 1; i++)
        if (gap_without(kept, i) < gap_without(kept, spare))
            spare = i;
    gait_policy_free(&kept[spare]);
    history->kept_count--;
    memmove(&kept[spare], &kept[spare + 1], (size_t)(history->kept_count - spare) * sizeof *kept);
}

// Saves or loads the length of a list. Loading makes that many zeroed items, ready to grow.
static void *persist_length(gait_archive *archive, void *items, int *count, size_t size, int most)
{
    gait_archive_int(archive, "count", count, 0, most);
    for (int i = 0; archive->loading && i < *count; i++)
        items = gait_grow(items, (size_t)i, size);
    return items;
}

int gait_history_term(gait_history *history, const char *name)
{
    for (int i = 0; i < history->term_count; i++)
        if (strncmp(history->term_names[i], name, GAIT_TERM_NAME_SIZE - 1) == 0)
            return i;
    if (history->term_count == GAIT_MAX_REWARD_TERMS)
        return GAIT_NO_INDEX;
    gait_text_append(history->term_names[history->term_count], GAIT_TERM_NAME_SIZE, name);
    return history->term_count++;
}

// The fields that a point has had since format 1, which saved all points' as one array.
static const size_t CORE_SIZE = offsetof(gait_curve_point, score);

static void persist_curve(gait_history *history, gait_archive *archive)
{
    unsigned char *cores = gait_alloc((size_t)history->curve_count, CORE_SIZE);
    for (int i = 0; i < history->curve_count; i++)
        memcpy(cores + (size_t)i * CORE_SIZE, &history->curve[i], CORE_SIZE);
    gait_archive_bytes(archive, "curve", cores, (size_t)history->curve_count * CORE_SIZE);
    for (int i = 0; archive->loading && i < history->curve_count; i++) {
        memcpy(&history->curve[i], cores + (size_t)i * CORE_SIZE, CORE_SIZE);
        history->curve[i].score = (gait_policy_score){NAN, NAN, NAN};
    }
    free(cores);
    if (gait_archive_is_format_1(archive))
        return;
    gait_archive_int(archive, "terms", &history->term_count, 0, GAIT_MAX_REWARD_TERMS);
    for (int i = 0; i < history->term_count; i++)
        gait_archive_bytes(archive, "term", history->term_names[i], GAIT_TERM_NAME_SIZE - 1);
    for (int i = 0; i < history->curve_count; i++) {
        GAIT_PERSIST(archive, "score", history->curve[i].score);
        GAIT_PERSIST_ARRAY(archive, "terms", history->curve[i].terms, history->term_count);
    }
}

void gait_history_persist(gait_history *history, gait_archive *archive)
{
    if (archive->loading)
        gait_history_free(history);
    const int most = (int)(archive->size / CORE_SIZE); // that the archive could hold
    history->curve = persist_length(archive, history->curve, &history->curve_count,
                                    sizeof *history->curve, most);
    persist_curve(history, archive);
    history->events = persist_length(archive, history->events, &history->event_count,
                                     sizeof *history->events, most);
    GAIT_PERSIST_ARRAY(archive, "events", history->events, history->event_count);
    history->kept = persist_length(archive, history->kept, &history->kept_count,
                                   sizeof *history->kept, GAIT_MAX_KEPT);
    for (int i = 0; i < history->kept_count; i++)
        gait_policy_persist(&history->kept[i], archive);
    if (gait_archive_is_format_1(archive))
        return;
    history->tunings = persist_length(archive, history->tunings, &history->tuning_count,
                                      sizeof *history->tunings, most);
    GAIT_PERSIST_ARRAY(archive, "tunings", history->tunings, history->tuning_count);
    for (int i = 0; i < history->tuning_count; i++)
        history->tunings[i].dial[GAIT_DIAL_NAME_SIZE - 1] = '\0';
}

gait_history gait_history_copy(const gait_history *history)
{
    gait_history copy = *history;
    copy.curve = gait_copy(history->curve, (size_t)history->curve_count, sizeof *history->curve);
    copy.events = gait_copy(history->events, (size_t)history->event_count, sizeof *history->events);
    copy.tunings =
        gait_copy(history->tunings, (size_t)history->tuning_count, sizeof *history->tunings);
    copy.kept = GAIT_NEW(gait_policy, history->kept_count);
    for (int i = 0; i < history->kept_count; i++)
        gait_policy_copy(&copy.kept[i], &history->kept[i]);
    return copy;
}

void gait_history_free(gait_history *history)
{
    for (int i = 0; i < history->kept_count; i++)
        gait_policy_free(&history->kept[i]);
    free(history->kept);
    free(history->curve);
    free(history->events);
    free(history->tunings);
    *history = (gait_history){0};
}
