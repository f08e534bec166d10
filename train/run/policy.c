#include "train/run/policy.h"

#include "base/memory.h"

#include <limits.h>

void gait_policy_copy(gait_policy *copy, const gait_policy *policy)
{
    const size_t size = policy->archive.size;
    unsigned char *bytes = gait_copy(policy->archive.bytes, size, 1);
    gait_policy_free(copy);
    *copy = *policy;
    copy->archive = (gait_archive){
        .bytes = bytes, .size = size, .capacity = size, .version = policy->archive.version};
}

void gait_policy_forget_score(gait_policy *policy)
{
    policy->speed = NAN;
    policy->score = (gait_policy_score){NAN, NAN, NAN};
}

void gait_policy_persist(gait_policy *policy, gait_archive *archive)
{
    gait_steps_persist(&policy->steps, archive);
    if (gait_archive_is_format_1(archive))
        gait_policy_forget_score(policy);
    else
        GAIT_PERSIST(archive, "score", policy->score);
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
