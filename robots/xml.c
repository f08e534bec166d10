#include "robots/xml.h"

#include "base/memory.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define LARGEST_NUMBER 1e40 // products of a few stay finite; files use FLT_MAX for "no limit"

typedef struct {
    const char *path;
    gait_error *error;
    bool failed;
} parse_report;

static void stop(xmlParserCtxt *parser, long line, const char *cause)
{
    parse_report *report = parser->_private;
    if (!report->failed)
        report->failed = !gait_reject_at(report->error, ((gait_place){report->path, line}),
                                         "not valid XML: %.*s", (int)strcspn(cause, "\n"), cause);
    parser->instate = XML_PARSER_EOF;
    parser->disableSAX = 1;
}

static void on_problem(void *parser, const xmlError *problem)
{
    const char *cause = problem->message ? problem->message : "";
    // MuJoCo and ROS accept dashes in comments and a declaration that is misplaced or mistaken, so
    // files in daily use have them.
    if (problem->level < XML_ERR_FATAL || problem->code == XML_ERR_HYPHEN_IN_COMMENT ||
        problem->code == XML_ERR_RESERVED_XML_NAME || problem->code == XML_ERR_UNKNOWN_VERSION ||
        strstr(cause, "labelled UTF-16"))
        return;
    if (strstr(cause, "Excessive depth"))
        cause = "elements nest deeper than the limit of 256 levels";
    else if (strstr(cause, "EntityRef"))
        cause = "a bare & starts an entity; write it as &amp;";
    else if (strstr(cause, "UTF-8") || problem->domain == XML_FROM_I18N)
        cause = "some letters cannot be decoded; save the file as UTF-8";
    stop(parser, problem->line, cause);
}

static void on_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content) // NOLINT: libxml2's signature
{
    (void)name, (void)type, (void)public_id, (void)system_id, (void)content;
    stop(parser, xmlSAX2GetLineNumber(parser), "entities are not read; write their text in place");
}

static void on_element(void *context, const xmlChar *name, const xmlChar *prefix,
                       const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                       int attribute_count, int defaulted_count, const xmlChar **attributes)
{
    xmlParserCtxt *parser = context;
    xmlSAX2StartElementNs(parser, name, prefix, uri, namespace_count, namespaces, attribute_count,
                          defaulted_count, attributes);
    // An element may be spliced into another file's tree, so it carries its own path.
    if (parser->node)
        parser->node->_private = (void *)((parse_report *)parser->_private)->path;
}

xmlDoc *gait_xml_parse(const gait_stored_file *file, gait_error *error)
{
    if (file->contents.size == 0) {
        (void)gait_reject_at(error, ((gait_place){file->path, 1}),
                             "the file is empty; it should hold <mujoco> or <robot>");
        return NULL;
    }
    xmlInitParser();
    parse_report report = {.path = file->path, .error = error};
    xmlParserCtxt *parser = xmlNewParserCtxt();
    parser->_private = &report;
    parser->sax->serror = (xmlStructuredErrorFunc)on_problem;
    parser->sax->entityDecl = on_entity;
    parser->sax->startElementNs = on_element;
    // Faults of encoding go to the thread's own handler, which would print them.
    const xmlStructuredErrorFunc handler = xmlStructuredError;
    void *handler_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(parser, parser->sax->serror);
    xmlDoc *document = xmlCtxtReadMemory(
        parser, (const char *)file->contents.bytes, (int)file->contents.size, NULL, NULL,
        XML_PARSE_RECOVER | XML_PARSE_NONET | XML_PARSE_NODICT | XML_PARSE_BIG_LINES);
    xmlSetStructuredErrorFunc(handler_context, handler);
    if (!xmlDocGetRootElement(document))
        stop(parser, 1, "it holds no element");
    xmlFreeParserCtxt(parser);
    if (!report.failed)
        return document;
    xmlFreeDoc(document);
    return NULL;
}

gait_place gait_xml_place(const xmlNode *node)
{
    return (gait_place){node->_private, xmlGetLineNo(node)};
}

static const char *next_word(const char *words)
{
    const char *space = strchr(words, ' ');
    return space ? space + 1 : "";
}

int gait_word_index(const char *words, const char *word)
{
    const size_t length = strlen(word);
    for (int index = 0; *words; words = next_word(words), index++)
        if (strcspn(words, " ") == length && strncmp(words, word, length) == 0)
            return index;
    return GAIT_NO_INDEX;
}

void gait_words_suggest(const char *words, gait_suggestion *suggestion)
{
    for (; *words; words = next_word(words)) {
        char word[GAIT_NAME_SIZE];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(words, " "), words);
        gait_suggest(suggestion, word);
    }
}

bool gait_xml_is(const xmlNode *node, const char *names)
{
    return gait_word_index(names, gait_xml_name(node)) != GAIT_NO_INDEX;
}

static const char *value_of(const xmlAttr *attribute)
{
    const xmlNode *text = attribute->children;
    return text && text->content ? (const char *)text->content : "";
}

const char *gait_xml_text(const xmlNode *node, const char *attribute)
{
    for (const xmlAttr *each = node ? node->properties : NULL; each; each = each->next)
        if (strcmp((const char *)each->name, attribute) == 0)
            return value_of(each);
    return NULL;
}

xmlNode *gait_xml_find(xmlNode *node, const char *names)
{
    while (node && (node->type != XML_ELEMENT_NODE || (names && !gait_xml_is(node, names))))
        node = node->next;
    return node;
}

bool gait_xml_check_children(const xmlNode *node, const char *known, const char *unmodelled,
                             gait_error *error)
{
    GAIT_XML_EACH (child, node, NULL) {
        if (gait_xml_is(child, known))
            continue;
        if (gait_xml_is(child, unmodelled))
            return gait_xml_reject(error, child, "<%s> in <%s> is not modelled; remove it",
                                   gait_xml_name(child), gait_xml_name(node));
        gait_suggestion suggestion = {.typed = gait_xml_name(child)};
        gait_words_suggest(known, &suggestion);
        return gait_xml_reject(error, child, "<%s> cannot hold <%s>%s", gait_xml_name(node),
                               gait_xml_name(child),
                               suggestion.hint[0] ? suggestion.hint : "; move or remove it");
    }
    return true;
}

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
    if (field->unmodelled && value[strspn(value, "0." BLANKS)] &&
        gait_word_index("false none", value) == GAIT_NO_INDEX)
        return refuse_value(reading, "is not modelled; remove the attribute");
    if (field->choice)
        return read_choice(reading, field);
    return !(field->numbers || field->vector) || read_numbers(reading, field);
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
    return gait_xml_reject(reading->error, reading->node, "<%s> has no attribute '%s'%s",
                           gait_xml_name(reading->node), reading->name,
                           suggestion.hint[0] ? suggestion.hint : "; remove it");
}

static bool read_attributes(const xmlNode *node, const gait_xml_field *fields, bool open,
                            gait_error *error)
{
    for (const xmlAttr *each = node->properties; each; each = each->next) {
        const attribute_reading reading = {node, (const char *)each->name, value_of(each), open,
                                           error};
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
