// Fits a task's actions to a robot: what they set, and their mirror image.
#ifndef GAIT_SIM_TASK_ACTIONS_H
#define GAIT_SIM_TASK_ACTIONS_H

#include "sim/task/walker.h"

gait_output gait_output_for(const gait_robot *robot, const gait_task_def *task, int index);
// One per action, from one twin per link. NULL without twins, or where the goal or a joint's own
// flags tell left from right. Free the result.
gait_reflection *gait_mirror_actions(const gait_world *world, gait_goal goal,
                                     const gait_reflection *twins);

#endif
