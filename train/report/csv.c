#include "train/report/csv.h"

#include "base/param.h"

#include <string.h>

static bool looks_like_formula(const char *text)
{
    return text[0] && strchr("=+-@\t\r", text[0]);
}

void gait_csv_text(FILE *file, const char *text)
{
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    fprintf(file, "%s%s", quote, looks_like_formula(text) ? "'" : "");
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            fputc('"', file);
        fputc(*c, file);
    }
    fputs(quote, file);
}

const char *gait_csv_name(const char *cell)
{
    return cell[0] == '\'' && looks_like_formula(cell + 1) ? cell + 1 : cell;
}

char *gait_csv_cell(char **rest, char separator)
{
    char *cell = *rest, *in = cell + strspn(cell, " "), *out = cell;
    bool quoted = *in == '"';
    for (in += quoted; *in && (quoted || *in != separator); in++) {
        if (quoted && in[0] == '"' && in[1] != '"') {
            quoted = false;
            continue;
        }
        in += quoted && *in == '"';
        *out++ = *in;
    }
    *rest = *in ? in + 1 : NULL;
    *out = '\0';
    return gait_trim(cell);
}
