// Steps a robot from your own loop: a wave runs down the caterpillar's joints.
//   cc step_robot.c $(pkg-config --cflags --libs gaitlab) -lm
#include <gaitlab.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const char *flags[] = {"task=classic", "period=50ms", "backlash=1deg", NULL};
    gaitlab_env *env = gaitlab_open(argc > 1 ? argv[1] : "caterpillar", flags);
    if (!env) {
        fprintf(stderr, "%s\n", gaitlab_error());
        return 1;
    }
    const gaitlab_shape shape = gaitlab_shape_of(env);
    float *observation = calloc((size_t)shape.observations, sizeof *observation);
    float *action = calloc((size_t)shape.actions, sizeof *action);

    double metres = 0;
    gaitlab_reset(env, observation);
    for (int step = 0; step * shape.period < 10; step++) {
        for (int joint = 0; joint < shape.actions; joint++)
            action[joint] = (float)(0.6 * sin(6 * step * shape.period + 1.5 * joint));
        const gaitlab_outcome outcome = gaitlab_step(env, action, observation);
        metres += outcome.progress;
        if (outcome.ending != GAITLAB_RUNNING)
            gaitlab_reset(env, observation);
    }
    printf("%.3f m in 10 s\n", metres);

    free(action);
    free(observation);
    gaitlab_close(env);
    return 0;
}
