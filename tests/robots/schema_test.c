// Walks MJCF's schema: each element and attribute is read, ignored, noted or refused by name.
#include "tests/robots/support.h"

#include "base/file.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>

#define NUMBERS(out, ...)                                                                          \
    print_numbers(out, (const double[]){__VA_ARGS__}, GAIT_COUNT(((const double[]){__VA_ARGS__})))
#define XYZ(v) (v).x, (v).y, (v).z
#define POSE(p) XYZ((p).position), (p).rotation.w, XYZ((p).rotation)

// What loading a file gave. The robot's text holds all that a file can change about it.
typedef struct {
    char *robot, *notes;
    gait_error error;
} outcome;

// One line of the table.
typedef struct {
    char *elements, *where, *treatment, *attributes;
} rule;

static void print_numbers(FILE *out, const double *numbers, int count)
{
    for (int i = 0; i < count; i++)
        fprintf(out, " %.9g", numbers[i]);
}

static void print_parts(FILE *out, const gait_robot *robot)
{
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *l = &robot->links[i];
        const gait_joint *j = &l->joint;
        fprintf(out, "%s %s", l->name, j->name);
        NUMBERS(out, POSE(l->rest), l->mass, XYZ(l->centre), j->type, XYZ(j->anchor), XYZ(j->axis),
                j->reference, j->low, j->high, j->armature, j->damping, j->friction, j->stiffness,
                j->spring_rest, j->leader, j->ratio, j->offset, robot->standing[i].value);
        for (int k = 0; k < 3; k++)
            print_numbers(out, l->inertia[k], 3);
    }
    for (const gait_shape *s = robot->shapes; s < robot->shapes + robot->shape_count; s++) {
        fputs(s->name, out);
        NUMBERS(out, s->type, POSE(s->pose), XYZ(s->size), s->colour[0], s->visible, s->solid);
    }
    for (int i = 0; i < robot->mesh_count; i++)
        for (int k = 0; k < robot->meshes[i].vertex_count; k++)
            NUMBERS(out, XYZ(robot->meshes[i].vertices[k]));
}

static void print_ties(FILE *out, const gait_robot *robot)
{
    for (int i = 0; i < robot->pair_count; i++)
        NUMBERS(out, robot->pairs[i].first, robot->pairs[i].second, robot->pairs[i].friction);
    for (int i = 0; i < robot->loop_count; i++)
        NUMBERS(out, XYZ(robot->loops[i].anchors[0]), XYZ(robot->loops[i].anchors[1]));
    for (int i = 0; i < robot->tendon_count; i++) {
        const gait_tendon *t = &robot->tendons[i];
        NUMBERS(out, t->low, t->high, t->stiffness, t->damping, t->friction, t->slack_low);
        print_numbers(out, t->length.weights, t->length.count);
    }
    for (int i = 0; i < robot->actuator_count; i++) {
        const gait_actuator *a = &robot->actuators[i];
        fputs(a->name, out);
        NUMBERS(out, a->type, a->gear, a->drag, a->lag, a->delay, a->kp, a->kv, a->control_low,
                a->torque_low, a->torque_high);
    }
}

static outcome try_file(const char *path)
{
    outcome result = {0};
    gait_robot *robot = gait_robot_load(path, NULL, &result.error);
    gait_text_buffer text, notes;
    gait_text_open(&text);
    gait_text_open(&notes);
    if (robot) {
        fputs(robot->name, text.out);
        NUMBERS(text.out, XYZ(robot->gravity), robot->has_imu);
        print_parts(text.out, robot);
        print_ties(text.out, robot);
        for (int i = 0; i < robot->note_count; i++)
            fputs(robot->notes[i], notes.out);
    }
    result.robot = gait_text_take(&text);
    result.notes = gait_text_take(&notes);
    gait_robot_destroy(robot);
    return result;
}

static outcome try_document(xmlDoc *document)
{
    static const char *path;
    path = path ? path : scratch_path("walk.xml");
    assert_true(xmlSaveFile(path, document) > 0);
    return try_file(path);
}

// Frees `got`, and counts a failure.
static int judge(const rule *rule, const char *name, long line, const outcome *plain, outcome got)
{
    const bool loaded = got.robot[0], same = strcmp(got.robot, plain->robot) == 0;
    const bool same_notes = strcmp(got.notes, plain->notes) == 0;
    const char *treatment = rule->treatment, *message = loaded ? "" : got.error.message;
    char place[32];
    snprintf(place, sizeof place, "walk.xml:%ld:", line);
    bool right = loaded && !same;
    if (strcmp(treatment, "ignored") == 0 || strcmp(treatment, "noted") == 0)
        right = same && same_notes == (treatment[0] == 'i');
    else if (strcmp(treatment, "refused") == 0)
        right =
            strstr(message, name) && strstr(message, "not modelled; ") && strstr(message, place);
    else if (strcmp(treatment, "linked") == 0)
        right = strstr(message, "there is no") || strstr(message, "cannot find");
    if (!right)
        print_error("%s %s is not %s %s\n", rule->elements, name, treatment, message);
    free(got.robot);
    free(got.notes);
    return !right;
}

static int try_attribute(const rule *rule, xmlNode *node, char *attribute, const outcome *plain)
{
    const char *name = strsep(&attribute, "=");
    xmlChar *before = xmlGetProp(node, BAD_CAST name);
    xmlSetProp(node, BAD_CAST name, BAD_CAST(attribute ? attribute : "nonesuch"));
    const int failures = judge(rule, name, xmlGetLineNo(node), plain, try_document(node->doc));
    if (before)
        xmlSetProp(node, BAD_CAST name, before);
    else
        xmlUnsetProp(node, BAD_CAST name);
    xmlFree(before);
    return failures;
}

// It goes first in its parent, and so on the same line.
static int try_element(const rule *rule, xmlNode *parent, const char *path, const outcome *plain)
{
    const char *name = gait_file_name(path);
    xmlNode *added = xmlNewNode(NULL, BAD_CAST name);
    if (strncmp(path, "deformable/", 11) == 0) {
        xmlNode *inner = added;
        added = xmlNewNode(NULL, BAD_CAST "deformable");
        xmlAddChild(added, inner);
    }
    if (parent->children)
        xmlAddPrevSibling(parent->children, added);
    else
        xmlAddChild(parent, added);
    const int failures = judge(rule, name, xmlGetLineNo(parent), plain, try_document(parent->doc));
    xmlUnlinkNode(added);
    xmlFreeNode(added);
    return failures;
}

static int try_rule(const rule *rule, xmlNode *node, const outcome *plain)
{
    const bool whole = strchr("*-", rule->attributes[0]);
    char *list = gait_format("%s", whole ? rule->elements : rule->attributes);
    int failures = 0;
    for (char *rest = list; rest;)
        failures += whole ? try_element(rule, node, strsep(&rest, " "), plain)
                          : try_attribute(rule, node, strsep(&rest, "|"), plain);
    free(list);
    return failures;
}

// Whatever a class says does nothing until it is used.
static int try_in_unused_class(const rule *given, xmlNode *class, const outcome *plain)
{
    static const char *const kinds[] = {"body/geom", "body/joint", "tendon/fixed",
                                        "actuator/general"};
    int failures = 0;
    for (int i = 0; i < GAIT_COUNT(kinds); i++) {
        if (strcmp(given->elements, kinds[i]) != 0 || strcmp(given->treatment, "refused") != 0)
            continue;
        xmlNode *node =
            xmlNewChild(class, NULL, BAD_CAST(i == 2 ? "tendon" : gait_file_name(kinds[i])), NULL);
        // A default cannot name a body.
        const rule unused = {given->elements, "", "ignored",
                             given->attributes + (i == 3 ? strlen("body=arm|") : 0)};
        failures += try_rule(&unused, node, plain);
        xmlUnlinkNode(node);
        xmlFreeNode(node);
    }
    return failures;
}

static void every_name_has_its_treatment(void **state)
{
    (void)state;
    // Saved once, so that its lines are those of the files that are tried.
    xmlDoc *document = xmlReadFile(FIXTURE("every-element.xml"), NULL, 0);
    const outcome plain = try_document(document);
    assert_ok(plain.robot[0], plain.error);
    xmlFreeDoc(document);
    document = xmlReadFile(scratch_path("walk.xml"), NULL, 0);
    xmlXPathContext *context = xmlXPathNewContext(document);
    xmlXPathObject *unused = xmlXPathEval(BAD_CAST "//default[@class='unused']", context);
    char *table = gait_format("%s", file_text(FIXTURE("mjcf-schema.tsv")));
    int failures = 0, rules = 0;
    for (char *rest = table; rest;) {
        char *line = strsep(&rest, "\n");
        if (!line[0] || line[0] == '#')
            continue;
        rule rule = {.elements = strsep(&line, "\t")};
        rule.where = strsep(&line, "\t");
        rule.treatment = strsep(&line, "\t");
        rule.attributes = line;
        xmlXPathObject *found = xmlXPathEval(BAD_CAST rule.where, context);
        assert_true(found->nodesetval->nodeNr > 0);
        for (int i = 0; i < found->nodesetval->nodeNr && strcmp(rule.treatment, "elsewhere") != 0;
             i++)
            failures += try_rule(&rule, found->nodesetval->nodeTab[i], &plain);
        failures += try_in_unused_class(&rule, unused->nodesetval->nodeTab[0], &plain);
        xmlXPathFreeObject(found);
        rules++;
    }
    free(table);
    free(plain.robot);
    free(plain.notes);
    xmlXPathFreeObject(unused);
    xmlXPathFreeContext(context);
    xmlFreeDoc(document);
    assert_true(rules > 80);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_name_has_its_treatment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
