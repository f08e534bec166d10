// Names, ranges and orientations, as every section writes them.
#include "robots/mjcf/reader.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

bool gait_mjcf_check_section(gait_mjcf *reader, const char *section, const char *known)
{
    GAIT_XML_EACH (parent, reader->root, section)
        if (!gait_xml_check_children(parent, known, reader->error))
            return false;
    return true;
}

bool gait_mjcf_visit(gait_mjcf *reader, const char *section, const char *names,
                     gait_mjcf_visitor *visit)
{
    GAIT_XML_EACH (parent, reader->root, section)
        GAIT_XML_EACH (node, parent, names)
            if (!visit(reader, node))
                return false;
    return true;
}

gait_mjcf_item *gait_mjcf_find(gait_mjcf *reader, const char *kind, const char *name)
{
    char kept[GAIT_NAME_SIZE];
    gait_name_set(kept, name);
    return xmlHashLookup2(reader->names, BAD_CAST kept, BAD_CAST kind);
}

gait_mjcf_item *gait_mjcf_declare(gait_mjcf *reader, const char *kind, const char *name,
                                  xmlNode *node)
{
    const gait_mjcf_item *twin = name ? gait_mjcf_find(reader, kind, name) : NULL;
    if (twin) {
        const gait_place first = gait_xml_place(twin->node);
        (void)gait_xml_reject(reader->error, node, "there is a %s '%s' at %s:%ld; rename this one",
                              kind, name, first.file, first.line);
        return NULL;
    }
    if (reader->item_count == GAIT_MJCF_MAX_ITEMS) {
        (void)gait_xml_reject(reader->error, node,
                              "a robot is limited to %d named elements; simplify it",
                              GAIT_MJCF_MAX_ITEMS);
        return NULL;
    }
    gait_mjcf_item *item = &reader->items[reader->item_count++];
    *item = (gait_mjcf_item){.kind = kind, .node = node, .pose = GAIT_ORIGIN};
    gait_name_set(item->name, name ? name : "");
    if (item->name[0])
        xmlHashAddEntry2(reader->names, BAD_CAST item->name, BAD_CAST kind, item);
    return item;
}

gait_mjcf_item *gait_mjcf_lookup(gait_mjcf *reader, const char *kind, const char *name,
                                 const xmlNode *user)
{
    gait_mjcf_item *item = gait_mjcf_find(reader, kind, name);
    if (item)
        return item;
    gait_suggestion suggestion = {.typed = name};
    for (int i = 0; i < reader->item_count; i++)
        if (reader->items[i].name[0] && strcmp(reader->items[i].kind, kind) == 0)
            gait_suggest(&suggestion, reader->items[i].name);
    (void)gait_xml_reject(reader->error, user, "there is no %s '%s'%s", kind, name,
                          suggestion.hint[0] ? suggestion.hint : "; define it or name another");
    return NULL;
}

void gait_mjcf_range_ends(const gait_mjcf_range *range, double unit, double *low, double *high)
{
    const bool written = range->ends[0] != range->ends[1];
    const bool enforced = range->enforced == GAIT_MJCF_AUTO ? written : range->enforced;
    *low = enforced ? range->ends[0] * unit : -INFINITY;
    *high = enforced ? range->ends[1] * unit : INFINITY;
}

static gait_quat from_euler(const gait_mjcf *reader, const double angles[3])
{
    gait_quat rotation = GAIT_NO_ROTATION;
    for (int i = 0; i < 3; i++) {
        const int letter = (unsigned char)reader->euler_order[i], axis = tolower(letter);
        const gait_quat turn = gait_quat_about((gait_vec3){axis == 'x', axis == 'y', axis == 'z'},
                                               angles[i] * reader->angle_unit);
        // Lower case turns about the axes as they have moved, upper case about the parent's.
        rotation = islower(letter) ? gait_quat_mul(rotation, turn) : gait_quat_mul(turn, rotation);
    }
    return rotation;
}

// A direction that cannot be normalised gives a zero quaternion.
static gait_quat from_axes(gait_vec3 x, gait_vec3 roughly_y)
{
    const gait_vec3 y = gait_across(roughly_y, x);
    if (gait_length(x) == 0 || gait_length(y) < 1e-12)
        return (gait_quat){0};
    const gait_quat swing = gait_quat_between(GAIT_X_AXIS, x);
    const gait_vec3 swung = gait_unrotate(swing, y);
    return gait_quat_mul(swing, gait_quat_about(GAIT_X_AXIS, atan2(swung.z, swung.y)));
}

static gait_quat from_numbers(const gait_mjcf *reader, const char *form, const double *n)
{
    if (strcmp(form, "quat") == 0)
        return (gait_quat){n[0], n[1], n[2], n[3]};
    if (strcmp(form, "euler") == 0)
        return from_euler(reader, n);
    const gait_vec3 axis = gait_normalize((gait_vec3){n[0], n[1], n[2]});
    if (strcmp(form, "xyaxes") == 0)
        return from_axes(axis, (gait_vec3){n[3], n[4], n[5]});
    if (gait_length(axis) == 0)
        return (gait_quat){0};
    if (strcmp(form, "zaxis") == 0)
        return gait_quat_between(GAIT_Z_AXIS, axis);
    return gait_quat_about(axis, n[3] * reader->angle_unit);
}

bool gait_mjcf_orientation(gait_mjcf *reader, const xmlNode *node, gait_quat *rotation)
{
    static const struct {
        const char *name;
        int count;
    } forms[] = {{"quat", 4}, {"euler", 3}, {"axisangle", 4}, {"xyaxes", 6}, {"zaxis", 3}};
    const char *used = NULL;
    for (int i = 0; i < GAIT_COUNT(forms); i++) {
        const char *form = forms[i].name;
        if (!gait_xml_text(node, form))
            continue;
        if (used)
            return gait_xml_reject(reader->error, node, "<%s> has both %s and %s; keep one",
                                   gait_xml_name(node), used, form);
        used = form;
        double numbers[6] = {0};
        const gait_xml_field field = {
            .names = form, .numbers = numbers, .most = forms[i].count, .required = true};
        if (!gait_xml_read_one(node, &field, reader->error))
            return false;
        if (strcmp(form, "euler") == 0)
            gait_draft_doubt_angles(reader->draft, gait_xml_place(node), numbers, 3,
                                    reader->angle_unit);
        *rotation = gait_quat_normalize(from_numbers(reader, form, numbers));
        if (!isfinite(rotation->w))
            return gait_xml_reject(reader->error, node,
                                   "%s=\"%s\" is no rotation; give it a length above zero", form,
                                   gait_xml_text(node, form));
    }
    return true;
}
