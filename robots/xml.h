// libxml2's tree, with places for errors and attributes read through a table.
#ifndef GAIT_ROBOTS_XML_H
#define GAIT_ROBOTS_XML_H

#include "robots/files.h"

#include <libxml/tree.h>

// Expands no entity and opens nothing. The caller frees the result with xmlFreeDoc.
xmlDoc *gait_xml_parse(const gait_stored_file *file, gait_error *error);
gait_place gait_xml_place(const xmlNode *node);

static inline const char *gait_xml_name(const xmlNode *node)
{
    return (const char *)node->name;
}

// Lists of names are words between single spaces. Gives a word's index, or GAIT_NO_INDEX.
int gait_word_index(const char *words, const char *word);
void gait_words_suggest(const char *words, gait_suggestion *suggestion);

bool gait_xml_is(const xmlNode *node, const char *names);
const char *gait_xml_text(const xmlNode *node, const char *attribute); // NULL if either is absent
// The first element among a node and its later siblings with one of these names; NULL means any.
xmlNode *gait_xml_find(xmlNode *node, const char *names);

#define GAIT_XML_EACH(child, parent, names)                                                        \
    for (xmlNode * (child) = gait_xml_find((parent)->children, names); (child);                    \
         (child) = gait_xml_find((child)->next, names))

// Refuses a child element that is neither `known` nor `unmodelled`, and those too, in other words.
bool gait_xml_check_children(const xmlNode *node, const char *known, const char *unmodelled,
                             gait_error *error);

#define gait_xml_reject(error, node, ...) gait_reject_at(error, gait_xml_place(node), __VA_ARGS__)

// Where attributes go. An absent one changes nothing, and a field with no target is ignored.
typedef struct {
    const char *names; // NULL ends a table
    double *numbers;   // one of them, unless `most` is set
    int least, most;
    gait_vec3 *vector;
    const char **text; // lasts as long as the tree
    int *choice;       // an index into `choices`
    const char *choices;
    bool *seen;
    bool required;
    bool unsigned_only;
    bool unbounded;  // may be "inf"
    bool unmodelled; // refused unless it is zero, false or none
} gait_xml_field;

// An attribute that is not in the table is refused, with the nearest that is.
bool gait_xml_read(const xmlNode *node, const gait_xml_field *fields, gait_error *error);
// For a format that people extend: only what looks like a misspelling is refused, and surplus
// numbers are dropped, as its own parsers do. A NULL node has no attributes.
bool gait_xml_read_open(const xmlNode *node, const gait_xml_field *fields, gait_error *error);
// Reads the one attribute that a field names, if it is there, and looks at no other.
bool gait_xml_read_one(const xmlNode *node, const gait_xml_field *field, gait_error *error);
// Any count of numbers, which the caller frees even after a failure.
bool gait_xml_numbers(const xmlNode *node, const char *attribute, double **numbers, int *count,
                      gait_error *error);

#endif
