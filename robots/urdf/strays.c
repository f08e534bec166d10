// People extend URDF freely, so ROS passes over whatever it does not expect. Such a file loads here
// too, but what its author probably meant to count is noted.
#include "base/memory.h"
#include "robots/urdf/reader.h"

#include <stdlib.h>

// Elements that are no extension wherever they stand. SDF has <pose> for <origin>.
#define PLACED                                                                                     \
    "link joint inertial visual collision geometry origin pose mass inertia axis "                 \
    "limit loop constraint linear_bushing_rpy " GAIT_URDF_SHAPES

static const char *children_of(const xmlNode *node)
{
    static const char *const grammar[][2] = {
        {"robot", "link joint material gazebo transmission loop_joint"},
        {"link", "inertial visual collision"},
        {"inertial", "origin mass inertia"},
        {"visual collision", "origin geometry material"},
        {"geometry", GAIT_URDF_SHAPES},
        {"joint", "origin parent child axis limit dynamics mimic"},
    };
    for (int i = 0; i < GAIT_COUNT(grammar); i++)
        if (gait_xml_is(node, grammar[i][0]))
            return grammar[i][1];
    return NULL;
}

static void add_stray(gait_name_list *strays, const char *what, const xmlNode *holder,
                      const xmlNode *place)
{
    char *entry = gait_format("%s in <%s> at line %ld", what, gait_xml_name(holder),
                              gait_xml_place(place).line);
    gait_name_list_add(strays, entry);
    free(entry);
}

// Every part of an <origin> is optional, so one in another format's words would be no move at all.
static void check_origin(const xmlNode *node, gait_name_list *strays)
{
    for (const xmlAttr *each = node->properties; each; each = each->next)
        if (gait_word_index("xyz rpy quat_xyzw", (const char *)each->name) == GAIT_NO_INDEX)
            add_stray(strays, (const char *)each->name, node, node);
    if (node->children && node->children->type == XML_TEXT_NODE && !xmlIsBlankNode(node->children))
        add_stray(strays, "text", node, node);
}

// Only the first of its kind is read.
static bool is_surplus(const xmlNode *node)
{
    const char *kind = gait_xml_is(node, GAIT_URDF_SHAPES) ? GAIT_URDF_SHAPES : gait_xml_name(node);
    return !gait_xml_is(node->parent, "robot") && !gait_xml_is(node, "visual collision material") &&
           gait_urdf_child(node->parent, kind) != node;
}

static void find_strays(gait_draft *draft, const xmlNode *parent, gait_name_list *strays)
{
    const char *known = children_of(parent);
    if (!known)
        return;
    GAIT_XML_EACH (node, parent, NULL) {
        gait_suggestion nearest = {.typed = gait_xml_name(node)};
        gait_words_suggest(known, &nearest);
        const bool expected = gait_xml_is(node, known);
        if (expected ? is_surplus(node) : gait_xml_is(node, PLACED))
            add_stray(strays, gait_xml_name(node), parent, node);
        else if (gait_xml_is(node, "origin"))
            check_origin(node, strays);
        else if (expected)
            find_strays(draft, node, strays);
        else if (nearest.hint[0] && nearest.distance <= 2)
            gait_draft_note(draft, "<%s> in <%s> is ignored, as in ROS%s", nearest.typed,
                            gait_xml_name(parent), nearest.hint);
    }
}

void gait_urdf_note_strays(gait_draft *draft, const xmlNode *root)
{
    gait_name_list strays = {0};
    find_strays(draft, root, &strays);
    gait_draft_note_names(draft, &strays, "what is misplaced or repeated is ignored, as in ROS");
}
