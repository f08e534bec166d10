#include "robots/xml.h"

#include "base/memory.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <stdlib.h>
#include <string.h>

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
    else if (problem->code == XML_ERR_DOCUMENT_EMPTY)
        cause = "it does not start with a tag; a robot is an MJCF or URDF file";
    else if (problem->code == XML_ERR_ATTRIBUTE_NOT_STARTED)
        cause = "an attribute's value needs straight quotes, as in size=\"0.1\"";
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

// The letters of a file, `width` bytes each. ASCII is in the byte at `low`.
typedef struct {
    char *bytes;
    size_t count, width, low;
} letters;

static bool reads(const letters *text, size_t at, const char *word)
{
    for (; *word; word++, at++) {
        const char *letter = text->bytes + at * text->width;
        if (at >= text->count || letter[text->low] != *word ||
            (text->width == 2 && letter[1 - text->low] != 0))
            return false;
    }
    return true;
}

// MuJoCo and ROS end a comment at the first "-->". libxml2 pairs the dashes, and so would run on
// past "--->". The caller frees this copy, whose comments hold no dashes.
static char *without_comment_dashes(const gait_archive *contents)
{
    char *bytes = gait_copy(contents->bytes, contents->size, 1);
    const bool big = contents->size > 1 && (bytes[0] == '\xfe' || bytes[0] == 0);
    const bool wide = big || (contents->size > 1 && (bytes[0] == '\xff' || bytes[1] == 0));
    const letters text = {bytes, contents->size / (1U + wide), 1U + wide, big};
    for (size_t at = 0; at < text.count; at++) {
        const bool comment = reads(&text, at, "<!--");
        if (!comment && !reads(&text, at, "<![CDATA["))
            continue;
        for (at += 4; at < text.count && !reads(&text, at, comment ? "-->" : "]]>"); at++)
            if (comment && reads(&text, at, "-"))
                bytes[at * text.width + text.low] = ' ';
    }
    return bytes;
}

xmlDoc *gait_xml_parse(const gait_files *files, const gait_stored_file *file, gait_error *error)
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
    char *text = without_comment_dashes(&file->contents);
    xmlDoc *document = xmlCtxtReadMemory(
        parser, files->format_1 ? (const char *)file->contents.bytes : text,
        (int)file->contents.size, NULL, NULL,
        XML_PARSE_RECOVER | XML_PARSE_NONET | XML_PARSE_NODICT | XML_PARSE_BIG_LINES);
    free(text);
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

const char *gait_xml_value(const xmlAttr *attribute)
{
    const xmlNode *text = attribute->children;
    return text && text->content ? (const char *)text->content : "";
}

const char *gait_xml_text(const xmlNode *node, const char *attribute)
{
    for (const xmlAttr *each = node ? node->properties : NULL; each; each = each->next)
        if (strcmp((const char *)each->name, attribute) == 0)
            return gait_xml_value(each);
    return NULL;
}

xmlNode *gait_xml_find(xmlNode *node, const char *names)
{
    while (node && (node->type != XML_ELEMENT_NODE || (names && !gait_xml_is(node, names))))
        node = node->next;
    return node;
}

bool gait_xml_check_children(const xmlNode *node, const char *known, gait_error *error)
{
    GAIT_XML_EACH (child, node, NULL) {
        if (gait_xml_is(child, known))
            continue;
        gait_suggestion suggestion = {.typed = gait_xml_name(child)};
        gait_words_suggest(known, &suggestion);
        return gait_xml_reject(error, child, "<%s> cannot hold <%s>%s", gait_xml_name(node),
                               gait_xml_name(child),
                               suggestion.hint[0] ? suggestion.hint : "; move or remove it");
    }
    return true;
}
