#include "learners/mirror.h"

void gait_reflect(gait_mirror mirror, const float *vector, float *image)
{
    for (int i = 0; i < mirror.count; i++)
        image[i] = mirror.elements[i].sign * vector[mirror.elements[i].source];
}

void gait_mirror_layer(float *weights, gait_mirror inputs, gait_mirror outputs, float share)
{
    for (int i = 0, at = 0; i <= inputs.count; i++) {
        const gait_reflection from =
            i < inputs.count ? inputs.elements[i] : (gait_reflection){i, 1};
        for (int o = 0; o < outputs.count; o++, at++) {
            const int twin = from.source * outputs.count + outputs.elements[o].source;
            const float sign = from.sign * outputs.elements[o].sign;
            if (twin < at)
                continue;
            weights[at] = share * (weights[at] + sign * weights[twin]);
            weights[twin] = sign * weights[at];
        }
    }
}
