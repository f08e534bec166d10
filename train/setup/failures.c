#include "train/setup/failures.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool parse_failure(gait_event *failure, char *text, const gait_robot *robot,
                          gait_error *error)
{
    static const char *const manners[] = {"jam", "cut", NULL};
    static const gait_param step = {"the step of --fail", GAIT_PARAM_COUNT, .initial = "0",
                                    .max = 1e15};
    static const gait_param manner = {"the manner of --fail", GAIT_PARAM_CHOICE, .initial = "jam",
                                      .choices = manners};
    char *rest = strrchr(text, '@');
    if (!rest)
        return gait_reject(error, "--fail needs JOINT@STEP or JOINT@STEP:cut, not '%s'", text);
    *rest++ = '\0';
    int cut = 0;
    if (!gait_param_set(&step, &failure->steps, strsep(&rest, ":"), error) ||
        (rest && !gait_param_set(&manner, &cut, rest, error)))
        return false;
    failure->change.type = cut ? GAIT_CUT_JOINT : GAIT_JAM_JOINT;
    failure->change.link = gait_robot_find_joint(robot, text, error);
    if (failure->change.link == GAIT_NO_INDEX)
        return false;
    return gait_change_fits(&failure->change, robot) ||
           gait_reject(error, "--fail needs a hinge or a slide, which '%s' is not", text);
}

bool gait_failures_parse(gait_failures *failures, const char *text, const gait_robot *robot,
                         gait_error *error)
{
    if (!text[0])
        return true;
    if (!robot)
        return gait_reject(error, "--fail applies only to a robot; leave it out");
    char *list = gait_format("%s", text);
    bool parsed = true;
    for (char *rest = list; rest && parsed;) {
        gait_event *failure = GAIT_APPEND(failures->items, failures->count);
        parsed = parse_failure(failure, gait_trim(strsep(&rest, ",")), robot, error);
    }
    free(list);
    return parsed;
}
