// An XML element's attributes, read and checked through a table.
#ifndef GAIT_ROBOTS_ATTRIBUTES_H
#define GAIT_ROBOTS_ATTRIBUTES_H

#include "robots/xml.h"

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
    bool unbounded;     // may be "inf"
    const char *remedy; // it is not modelled, and is refused unless zero, false or none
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
