#include "learners/bases.h"

#include "base/memory.h"
#include "learners/plain_policy.h"

#include <stdlib.h>
#include <string.h>

static const double SHORTEST = 0.3; // so that a transition that went nowhere still covers its pose

gait_bases gait_bases_create(int inputs, int outputs, int capacity)
{
    return (gait_bases){
        .inputs = inputs,
        .outputs = outputs,
        .capacity = capacity,
        .centres = GAIT_NEW(float, capacity *inputs),
        .axes = GAIT_NEW(float, capacity *inputs),
        .actions = GAIT_NEW(float, capacity *outputs),
        .records = GAIT_NEW(gait_basis_record, capacity),
    };
}

void gait_bases_free(gait_bases *bases)
{
    free(bases->centres);
    free(bases->axes);
    free(bases->actions);
    free(bases->records);
}

void gait_bases_persist(gait_bases *bases, gait_archive *archive)
{
    gait_archive_int(archive, "bases", &bases->count, 0, bases->capacity);
    GAIT_PERSIST_ARRAY(archive, "centres", bases->centres, bases->count * bases->inputs);
    GAIT_PERSIST_ARRAY(archive, "axes", bases->axes, bases->count * bases->inputs);
    GAIT_PERSIST_ARRAY(archive, "actions", bases->actions, bases->count * bases->outputs);
    GAIT_PERSIST_ARRAY(archive, "records", bases->records, bases->count);
}

static void set_row(float *rows, int size, int index, const float *values)
{
    memmove(rows + index * size, values, (size_t)size * sizeof *rows);
}

int gait_bases_add(gait_bases *bases, const float *from, const float *action, const float *to)
{
    const int index = bases->count++, inputs = bases->inputs;
    const float length = sqrtf(gait_squared_distance(from, to, inputs));
    set_row(bases->centres, inputs, index, from);
    set_row(bases->actions, bases->outputs, index, action);
    for (int i = 0; i < inputs; i++)
        bases->axes[index * inputs + i] = length > 0 ? (to[i] - from[i]) / length : 0;
    bases->records[index] = (gait_basis_record){.length = fmax(length, SHORTEST)};
    return index;
}

void gait_bases_remove(gait_bases *bases, int index)
{
    const int last = --bases->count;
    set_row(bases->centres, bases->inputs, index, bases->centres + last * bases->inputs);
    set_row(bases->axes, bases->inputs, index, bases->axes + last * bases->inputs);
    set_row(bases->actions, bases->outputs, index, bases->actions + last * bases->outputs);
    bases->records[index] = bases->records[last];
}

// The deviations are length / 3 along the axis, and that over the root of the inputs across it.
double gait_bases_activation(const gait_bases *bases, int index, const float *observation)
{
    const float *centre = bases->centres + index * bases->inputs;
    const float *axis = bases->axes + index * bases->inputs;
    float along = 0, square = 0;
    for (int i = 0; i < bases->inputs; i++) {
        const float offset = observation[i] - centre[i];
        along += offset * axis[i];
        square += offset * offset;
    }
    const double deviation = bases->records[index].length / 3, across = square - along * along;
    const double distance = (along * along + bases->inputs * across) / (deviation * deviation);
    return distance < 50 ? exp(-distance / 2) : 0; // most bases are far, and exp is dear
}

bool gait_bases_moves(const gait_bases *bases, int index)
{
    return bases->records[index].length > SHORTEST;
}

double gait_bases_width(const gait_bases *bases, int index)
{
    return bases->records[index].length / (3 * sqrt(bases->inputs));
}

bool gait_bases_does(const gait_bases *bases, int index, const float *action)
{
    const float *own = bases->actions + index * bases->outputs;
    for (int a = 0; a < bases->outputs; a++)
        if (own[a] != action[a])
            return false;
    return true;
}
