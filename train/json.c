#include "train/json.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

void gait_json_real(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, isfinite(value) ? json_real(value) : json_null());
}

void gait_json_int(json_t *object, const char *key, int64_t value)
{
    json_object_set_new(object, key, json_integer(value));
}

void gait_json_text(json_t *object, const char *key, const char *text)
{
    if (json_object_set_new(object, key, json_string(text)) == 0)
        return;
    char *ascii = gait_format("%s", text);
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 127)
            *c = '?';
    json_object_set_new(object, key, json_string(ascii));
    free(ascii);
}
