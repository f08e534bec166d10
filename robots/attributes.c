#include "robots/attributes.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define LARGEST_NUMBER 1e40 // products of a few stay finite; files use FLT_MAX for "no limit"

typedef struct {
    const xmlNode *node;
    const char *name, *value;
    bool open;
    gait_error *error;
} attribute_reading;

static bool refuse_value(const attribute_reading *reading, const char *cause)
{
    return gait_xml_reject(reading->error, reading->node, "<%s %s=\"%.60s\"> %s",
                           gait_xml_name(reading->node), reading->name, reading->value, cause);
}

static bool parse_numbers(const attribute_reading *reading, bool unbounded, double **numbers,
                          int *count)
{
    const char *text = reading->value;
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
        char *end = NULL;
        const double number = strtod(text, &end);
        if (reading->open && end > text && *end == '.') // "1.57."
            end++;
        if (*end == ',')
            return refuse_value(reading, "has a comma; write decimals with a point, and put "
                                         "spaces between numbers");
        if (end == text || !strchr(BLANKS, *end) || isnan(number))
            return refuse_value(reading, "is not a number; write one such as 0.25");
        if (fabs(number) > LARGEST_NUMBER && !unbounded)
            return refuse_value(reading, "is too large; write a value in SI units");
        *GAIT_APPEND(*numbers, *count) = number;
        text = end;
    }
    return true;
}

bool gait_xml_numbers(const xmlNode *node, const char *attribute, double **numbers, int *count,
                      gait_error *error)
{
    const char *value = gait_xml_text(node, attribute);
    const attribute_reading reading = {node, attribute, value ? value : "", false, error};
    *numbers = NULL;
    *count = 0;
    return parse_numbers(&reading, false, numbers, count);
}

static bool store_numbers(const attribute_reading *reading, const gait_xml_field *field,
                          const double *numbers, int count)
{
    const int most = field->vector ? 3 : field->most ? field->most : 1;
    const int least = field->least ? field->least : most;
    if (count == 0 && !field->required) // an empty attribute is an absent one
        return true;
    if (count < least || (count > most && !reading->open)) {
        char cause[64];
        snprintf(cause, sizeof cause, "needs %s%d number%s, not %d", least < most ? "up to " : "",
                 most, most > 1 ? "s" : "", count);
        return refuse_value(reading, cause);
    }
    for (int i = 0; i < count && i < most; i++) {
        if (field->unsigned_only && numbers[i] < 0)
            return refuse_value(reading, "cannot be negative; remove the minus sign");
        if (field->numbers)
            field->numbers[i] = numbers[i];
    }
    if (field->vector && count >= 3)
        *field->vector = (gait_vec3){numbers[0], numbers[1], numbers[2]};
    return true;
}

static bool read_numbers(const attribute_reading *reading, const gait_xml_field *field)
{
    double *numbers = NULL;
    int count = 0;
    const bool read = parse_numbers(reading, field->unbounded, &numbers, &count) &&
                      store_numbers(reading, field, numbers, count);
    free(numbers);
    return read;
}

static bool read_choice(const attribute_reading *reading, const gait_xml_field *field)
{
    *field->choice = gait_word_index(field->choices, reading->value);
    if (*field->choice != GAIT_NO_INDEX)
        return true;
    if (!strchr(field->choices, ' ')) // the format has others
        return refuse_value(reading, "is not modelled; remove the attribute");
    gait_suggestion suggestion = {.typed = reading->value};
    gait_words_suggest(field->choices, &suggestion);
    char cause[512];
    snprintf(cause, sizeof cause, "must be one of: %s%s", field->choices, suggestion.hint);
    return refuse_value(reading, cause);
}

static bool read_field(const attribute_reading *reading, const gait_xml_field *field)
{
    const char *value = reading->value;
    if (field->seen)
        *field->seen = true;
    if (field->text)
        *field->text = value;
    if (field->remedy && value[strspn(value, "0." BLANKS)] &&
        gait_word_index("false none", value) == GAIT_NO_INDEX)
        return gait_xml_reject(reading->error, reading->node,
                               "<%s %s=\"%.60s\"> is not modelled; %s",
                               gait_xml_name(reading->node), reading->name, value, field->remedy);
    if (field->choice)
        return read_choice(reading, field);
    return !(field->numbers || field->vector) || read_numbers(reading, field);
}

// With nothing near it, the name is likely another format's, so the right ones are listed.
static bool refuse_name(const attribute_reading *reading, const gait_xml_field *fields,
                        const char *hint)
{
    gait_text_buffer buffer;
    fputs(hint[0] ? hint : "; remove it, or use one of:", gait_text_open(&buffer));
    for (const gait_xml_field *field = fields; field->names && !hint[0]; field++)
        if (!field->remedy)
            fprintf(buffer.out, " %s", field->names);
    char *remedy = gait_text_take(&buffer);
    (void)gait_xml_reject(reading->error, reading->node, "<%s> has no attribute '%s'%s",
                          gait_xml_name(reading->node), reading->name, remedy);
    free(remedy);
    return false;
}

static bool read_attribute(const attribute_reading *reading, const gait_xml_field *fields)
{
    for (const gait_xml_field *field = fields; field->names; field++)
        if (gait_word_index(field->names, reading->name) != GAIT_NO_INDEX)
            return read_field(reading, field);
    gait_suggestion suggestion = {.typed = reading->name};
    for (const gait_xml_field *field = fields; field->names; field++)
        if (!reading->open || !gait_xml_text(reading->node, field->names))
            gait_words_suggest(field->names, &suggestion);
    if (reading->open && (!suggestion.hint[0] || suggestion.distance > 2))
        return true;
    return refuse_name(reading, fields, suggestion.hint);
}

static bool read_attributes(const xmlNode *node, const gait_xml_field *fields, bool open,
                            gait_error *error)
{
    for (const xmlAttr *each = node->properties; each; each = each->next) {
        const attribute_reading reading = {node, (const char *)each->name, gait_xml_value(each),
                                           open, error};
        if (!each->ns && !read_attribute(&reading, fields))
            return false;
    }
    for (const gait_xml_field *field = fields; field->names; field++)
        if (field->required && !gait_xml_text(node, field->names))
            return gait_xml_reject(error, node, "<%s> lacks its attribute '%s'; add it",
                                   gait_xml_name(node), field->names);
    return true;
}

bool gait_xml_read(const xmlNode *node, const gait_xml_field *fields, gait_error *error)
{
    return read_attributes(node, fields, false, error);
}

bool gait_xml_read_open(const xmlNode *node, const gait_xml_field *fields, gait_error *error)
{
    return !node || read_attributes(node, fields, true, error);
}

bool gait_xml_read_one(const xmlNode *node, const gait_xml_field *field, gait_error *error)
{
    const attribute_reading reading = {node, field->names, gait_xml_text(node, field->names), false,
                                       error};
    return !reading.value || read_field(&reading, field);
}
