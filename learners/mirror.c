#include "learners/mirror.h"

void gait_reflect(gait_mirror mirror, const float *vector, float *image)
{
    for (int i = 0; i < mirror.count; i++)
        image[i] = mirror.elements[i].sign * vector[mirror.elements[i].source];
}

void gait_pair_layer(gait_mirror inputs, gait_mirror outputs, bool biased, int first,
                     gait_reflection *twins)
{
    for (int i = 0, at = first; i < inputs.count + biased; i++) {
        const gait_reflection from =
            i < inputs.count ? inputs.elements[i] : (gait_reflection){i, 1};
        for (const gait_reflection *to = outputs.elements; to < outputs.elements + outputs.count;
             to++)
            twins[at++] = (gait_reflection){first + from.source * outputs.count + to->source,
                                            from.sign * to->sign};
    }
}

void gait_tie(gait_mirror twins, float share, float *values)
{
    for (int i = 0; i < twins.count; i++) {
        const gait_reflection twin = twins.elements[i];
        if (twin.source < i)
            continue;
        values[i] = share * (values[i] + twin.sign * values[twin.source]);
        values[twin.source] = twin.sign * values[i];
    }
}
