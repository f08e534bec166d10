#include "train/export/c_text.h"

#include "base/archive.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void gait_c_floats(FILE *out, const float *values, int count)
{
    const int per_line = 6;
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%#.9gf", i == 0 ? "" : i % per_line ? ", " : ",\n    ", values[i]);
}

size_t gait_c_array(FILE *out, const char *name, const float *values, int count)
{
    fprintf(out, "static const float %s[%d] IN_FLASH = {\n    ", name, count);
    gait_c_floats(out, values, count);
    fputs("};\n\n", out);
    return (size_t)count * sizeof *values;
}

void gait_c_comment(FILE *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        // U+2000 to U+207F hold the marks that reorder text, which compilers refuse.
        const bool mark = c[0] == 0xE2 && (c[1] == 0x80 || c[1] == 0x81) && c[2];
        c += mark ? 2 : 0;
        fputc(!mark && (*c >= 0x80 || isalnum(*c) || strchr(" -./", *c)) ? *c : '_', out);
    }
}

unsigned gait_text_hash(const char *text)
{
    const gait_archive bytes = {.bytes = (unsigned char *)text, .size = strlen(text)};
    return (uint32_t)gait_archive_hash(&bytes);
}

static bool is_taken(const char *identifier, char *const *taken, int count)
{
    for (int i = 0; i < count; i++)
        if (taken[i] && strcmp(taken[i], identifier) == 0)
            return true;
    return false;
}

char *gait_c_identifier(const char *prefix, const char *name, char *const *taken, int count)
{
    char *stem = gait_format("%s%s", prefix, name);
    char *end = stem;
    for (const unsigned char *c = (unsigned char *)stem; *c; c++) {
        if (*c < 0x80 && isalnum(*c))
            *end++ = (char)toupper(*c);
        else if (end[-1] != '_')
            *end++ = '_';
    }
    end -= end[-1] == '_';
    *end = '\0';

    char *identifier = gait_format("%s", stem);
    for (int n = 2; is_taken(identifier, taken, count); n++) {
        free(identifier);
        identifier = gait_format("%s_%d", stem, n);
    }
    free(stem);
    return identifier;
}
