#include "train/history.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool concerns_joint(const gait_change *change)
{
    return change->type == GAIT_JAM_JOINT || change->type == GAIT_CUT_JOINT ||
           change->type == GAIT_MEND_JOINT;
}

static bool replaces(const gait_change *later, const gait_change *earlier)
{
    if (!concerns_joint(later))
        return later->type == earlier->type;
    return concerns_joint(earlier) && later->link == earlier->link;
}

void gait_changes_undo(gait_changes *changes, const gait_change *change)
{
    int kept = 0;
    for (int i = 0; i < changes->count; i++)
        if (!replaces(change, &changes->items[i]))
            changes->items[kept++] = changes->items[i];
    changes->count = kept;
}

bool gait_changes_add(gait_changes *changes, const gait_change *change)
{
    if (change->type == GAIT_PUSH_LINK)
        return true;
    gait_changes_undo(changes, change);
    if (change->type == GAIT_MEND_JOINT)
        return true;
    if (changes->count == GAIT_MAX_CHANGES)
        return false;
    changes->items[changes->count++] = *change;
    return true;
}

void gait_changes_persist(gait_changes *changes, gait_archive *archive)
{
    gait_archive_int(archive, "change count", &changes->count, 0, GAIT_MAX_CHANGES);
    GAIT_PERSIST_ARRAY(archive, "changes", changes->items, changes->count);
}

bool gait_change_fits(const gait_change *change, const gait_robot *robot)
{
    if (!concerns_joint(change) && change->type != GAIT_PUSH_LINK)
        return change->type < GAIT_JAM_JOINT && change->value >= 0 && isfinite(change->value);
    if (change->link < 0 || change->link >= robot->link_count)
        return false;
    const gait_joint_type joint = robot->links[change->link].joint.type;
    return change->type == GAIT_PUSH_LINK || joint == GAIT_JOINT_HINGE || joint == GAIT_JOINT_SLIDE;
}

void gait_policy_copy(gait_policy *copy, const gait_policy *policy)
{
    const size_t size = policy->archive.size;
    unsigned char *bytes = gait_copy(policy->archive.bytes, size, 1);
    gait_policy_free(copy);
    *copy = *policy;
    copy->archive = (gait_archive){.bytes = bytes, .size = size, .capacity = size};
}

void gait_policy_persist(gait_policy *policy, gait_archive *archive)
{
    gait_steps_persist(&policy->steps, archive);
    GAIT_PERSIST(archive, "speed", policy->speed);
    gait_archive_int(archive, "observations", &policy->observations, 0, INT_MAX);
    gait_archive_int(archive, "actions", &policy->actions, 0, INT_MAX);
    gait_changes_persist(&policy->changes, archive);
    gait_archive_nested(archive, "policy", &policy->archive);
}

void gait_policy_free(gait_policy *policy)
{
    gait_archive_free(&policy->archive);
}

void gait_steps_persist(int64_t *steps, gait_archive *archive)
{
    GAIT_PERSIST(archive, "steps", *steps);
    if (*steps < 0 || *steps > INT64_MAX / 1024) { // leaves room for arithmetic
        archive->broken = true;
        *steps = 0;
    }
}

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

void gait_history_persist(gait_history *history, gait_archive *archive)
{
    if (archive->loading)
        gait_history_free(history);
    const int most = (int)(archive->size / sizeof *history->curve); // that the archive could hold
    history->curve = persist_length(archive, history->curve, &history->curve_count,
                                    sizeof *history->curve, most);
    GAIT_PERSIST_ARRAY(archive, "curve", history->curve, history->curve_count);
    history->events = persist_length(archive, history->events, &history->event_count,
                                     sizeof *history->events, most);
    GAIT_PERSIST_ARRAY(archive, "events", history->events, history->event_count);
    history->kept = persist_length(archive, history->kept, &history->kept_count,
                                   sizeof *history->kept, GAIT_MAX_KEPT);
    for (int i = 0; i < history->kept_count; i++)
        gait_policy_persist(&history->kept[i], archive);
}

void gait_history_free(gait_history *history)
{
    for (int i = 0; i < history->kept_count; i++)
        gait_policy_free(&history->kept[i]);
    free(history->kept);
    free(history->curve);
    free(history->events);
    *history = (gait_history){0};
}
