// libxml2's tree, with places for errors and ways to walk it.
#ifndef GAIT_ROBOTS_XML_H
#define GAIT_ROBOTS_XML_H

#include "robots/files.h"

#include <libxml/tree.h>

// Expands no entity and opens nothing. The caller frees the result with xmlFreeDoc.
xmlDoc *gait_xml_parse(const gait_files *files, const gait_stored_file *file, gait_error *error);
gait_place gait_xml_place(const xmlNode *node);

static inline const char *gait_xml_name(const xmlNode *node)
{
    return (const char *)node->name;
}

// Lists of names are words between single spaces. Gives a word's index, or GAIT_NO_INDEX.
int gait_word_index(const char *words, const char *word);
void gait_words_suggest(const char *words, gait_suggestion *suggestion);

bool gait_xml_is(const xmlNode *node, const char *names);
const char *gait_xml_value(const xmlAttr *attribute);
const char *gait_xml_text(const xmlNode *node, const char *attribute); // NULL if either is absent
// The first element among a node and its later siblings with one of these names; NULL means any.
xmlNode *gait_xml_find(xmlNode *node, const char *names);

#define GAIT_XML_EACH(child, parent, names)                                                        \
    for (xmlNode * (child) = gait_xml_find((parent)->children, names); (child);                    \
         (child) = gait_xml_find((child)->next, names))

// Refuses a child element that is not `known`.
bool gait_xml_check_children(const xmlNode *node, const char *known, gait_error *error);

#define gait_xml_reject(error, node, ...) gait_reject_at(error, gait_xml_place(node), __VA_ARGS__)

#endif
