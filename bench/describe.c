// Each link's mass, centre and inertia in the world's frame, as JSON, for `./dev bench files`.
// Usage: bench_describe ROBOT [JOINT=VALUE...]
#include "base/memory.h"
#include "robots/load.h"
#include "robots/mass.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_links(const gait_robot *robot, const gait_joint_position *positions)
{
    gait_pose *poses = GAIT_NEW(gait_pose, robot->link_count);
    gait_robot_poses(robot, positions, poses);
    for (int i = 0; i < robot->link_count; i++) {
        const gait_mass own = gait_link_mass(&robot->links[i]);
        gait_mass placed = {0};
        gait_mass_add(&placed, &own, poses[i]);
        printf("%s\"%s\": [%.17g, %.17g, %.17g, %.17g", i ? ", " : "{", robot->links[i].name,
               placed.mass, placed.centre.x, placed.centre.y, placed.centre.z);
        for (int k = 0; k < 9; k++)
            printf(", %.17g", placed.inertia[k / 3][k % 3]);
        putchar(']');
    }
    puts("}");
    free(poses);
}

int main(int count, char **words)
{
    gait_error error = {.message = "usage: bench_describe ROBOT [JOINT=VALUE...]"};
    gait_robot_def def = {0};
    gait_params_reset(gait_robot_params, &def);
    def.base = GAIT_BASE_WRITTEN;
    gait_robot *robot = count > 1 ? gait_robot_load(words[1], &def, &error) : NULL;
    bool known = robot;
    for (int i = 2; i < count && known; i++) {
        char *value = words[i];
        const int link = gait_robot_find_joint(robot, strsep(&value, "="), &error);
        known = link != GAIT_NO_INDEX && value;
        if (known)
            robot->written[link].value = strtod(value, NULL);
    }
    if (known)
        print_links(robot, robot->written);
    else
        fprintf(stderr, "%s\n", error.message);
    gait_robot_destroy(robot);
    return known ? 0 : 2;
}
