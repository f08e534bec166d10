#include "base/memory.h"
#include "robots/prepare/stages.h"

#include <stdlib.h>

enum {
    MOST_MESHES = 4,  // that collide one by one in a link; more are a CAD assembly's parts
    DIRECTIONS = 162, // in which shapes are compared
};

// Spreads `count` unit vectors evenly, along a spiral.
static gait_vec3 direction_at(int index, int count)
{
    const double z = 1 - (2 * index + 1.0) / count, turn = index * GAIT_PI * (3 - sqrt(5));
    return (gait_vec3){sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z};
}

// Whether two solid shapes of one link would meet the same things in the same way.
static bool collide_alike(const gait_draft *draft, int first, int second)
{
    const gait_shape *shapes = draft->robot->shapes;
    const gait_contact_rules *a = &draft->contact_rules[first], *b = &draft->contact_rules[second];
    return shapes[first].link == shapes[second].link && shapes[first].solid &&
           shapes[second].solid && a->type == b->type && a->affinity == b->affinity &&
           a->friction == b->friction && a->priority == b->priority &&
           a->dimensions == b->dimensions && (a->body == b->body || draft->exclusion_count == 0) &&
           !a->listed && !b->listed;
}

static void ensure_something_collides(gait_draft *draft)
{
    gait_robot *robot = draft->robot;
    if (!robot->mobile || robot->actuator_count == 0)
        return;
    for (int i = 0; i < robot->shape_count; i++)
        if (robot->shapes[i].solid && robot->shapes[i].link != GAIT_WORLD)
            return;
    for (int i = 0; i < robot->shape_count; i++)
        if (robot->shapes[i].link != GAIT_WORLD) {
            robot->shapes[i].solid = true;
            draft->contact_rules[i].type = 1;
            draft->contact_rules[i].affinity = 0;
            gait_draft_note(draft, "no shape collides, so the visible ones meet the ground");
        }
}

// Draws the solids of a link that has nothing else to show, or has lost some of it.
static void choose_visible(gait_draft *draft)
{
    gait_robot *robot = draft->robot;
    bool seen[GAIT_MAX_LINKS] = {0};
    for (int i = 0; i < robot->shape_count; i++)
        if (robot->shapes[i].visible && robot->shapes[i].link != GAIT_WORLD)
            seen[robot->shapes[i].link] = true;
    for (int i = 0; i < robot->shape_count; i++) {
        gait_shape *shape = &robot->shapes[i];
        if (shape->link == GAIT_WORLD)
            continue;
        // Where only the feet collide, the other hidden primitives still have the body's shape.
        if (draft->links[shape->link].lacks_looks ? shape->solid || shape->type != GAIT_SHAPE_MESH
                                                  : shape->solid && !seen[shape->link]) {
            shape->visible = true;
            shape->colour[3] = 1;
        }
    }
    gait_name_list missing = {0};
    for (int i = 0; i < draft->missing_count; i++)
        gait_name_list_add(&missing, draft->missing_meshes[i]);
    gait_draft_note_names(draft, &missing,
                          "visual meshes cannot be read, so collision shapes are drawn");
}

// Adds a hull of the points, moved so that it holds the origin; `middle` is where it was.
static int add_hull(gait_draft *draft, const gait_mesh *points, gait_place place, gait_vec3 *middle)
{
    gait_mesh hull = gait_mesh_hull(points->vertices, points->vertex_count, GAIT_HULL_VERTICES);
    if (hull.triangle_count == 0) {
        (void)gait_reject_at(draft->error, place,
                             "this mesh has no volume to collide with; use a solid one");
        return GAIT_NO_INDEX;
    }
    *middle = gait_mesh_middle(&hull);
    for (int i = 0; i < hull.vertex_count; i++)
        hull.vertices[i] = gait_sub(hull.vertices[i], *middle);
    return gait_draft_add_mesh(draft, hull, place);
}

// Replaces the collisions of some mesh shapes of one link by those of a new shape, their hull.
static bool wrap(gait_draft *draft, const int *parts, int count)
{
    gait_robot *robot = draft->robot;
    gait_mesh points = {0};
    for (int i = 0; i < count; i++) {
        gait_shape *part = &robot->shapes[parts[i]];
        const gait_mesh *mesh = &robot->meshes[part->mesh];
        for (int k = 0; k < mesh->vertex_count; k++)
            *GAIT_APPEND(points.vertices, points.vertex_count) =
                gait_transform(part->pose, mesh->vertices[k]);
        part->solid = false;
    }
    const gait_contact_rules rules = draft->contact_rules[parts[0]];
    gait_shape shape = robot->shapes[parts[0]];
    shape.pose = GAIT_ORIGIN;
    shape.mesh = shape.hull = add_hull(draft, &points, rules.place, &shape.pose.position);
    shape.solid = true;
    shape.visible = false;
    gait_mesh_free(&points);
    if (shape.hull == GAIT_NO_INDEX)
        return false;
    const int index = gait_draft_add_shape(draft, &shape, &rules);
    for (int i = 0; i < robot->pair_count; i++) {
        gait_pair *pair = &robot->pairs[i];
        pair->first = pair->first == parts[0] ? index : pair->first;
        pair->second = pair->second == parts[0] ? index : pair->second;
    }
    return index != GAIT_NO_INDEX;
}

static bool lacks_hull(const gait_shape *shape, gait_shape_type type)
{
    return shape->type == type && shape->solid && shape->hull == GAIT_NO_INDEX;
}

static bool wrap_meshes(gait_draft *draft)
{
    const gait_robot *robot = draft->robot;
    const int shape_count = robot->shape_count;
    int *parts = GAIT_NEW(int, shape_count);
    gait_name_list merged = {0};
    bool wrapped = true;
    for (int i = 0; i < shape_count && wrapped; i++) {
        if (!lacks_hull(&robot->shapes[i], GAIT_SHAPE_MESH))
            continue;
        const int link = robot->shapes[i].link;
        int count = 1;
        parts[0] = i;
        for (int k = i + 1; k < shape_count && link != GAIT_WORLD; k++)
            if (lacks_hull(&robot->shapes[k], GAIT_SHAPE_MESH) && collide_alike(draft, i, k))
                parts[count++] = k;
        if (count > MOST_MESHES)
            gait_name_list_add(&merged, robot->links[link].name);
        wrapped = wrap(draft, parts, count > MOST_MESHES ? count : 1);
    }
    gait_draft_note_names(draft, &merged, "links of many meshes collide as one hull each");
    free(parts);
    return wrapped;
}

// Points towards the corners, edges and faces of a cube, so that the hull keeps its symmetry.
static bool wrap_ellipsoid(gait_draft *draft, int index)
{
    gait_shape *shape = &draft->robot->shapes[index];
    gait_vec3 points[26];
    int count = 0;
    for (int i = 0; i < 27; i++) {
        const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        if (x || y || z)
            points[count++] = gait_scale_axes(gait_normalize((gait_vec3){x, y, z}), shape->size);
    }
    gait_vec3 middle;
    shape->hull = add_hull(draft, &(gait_mesh){.vertices = points, .vertex_count = count},
                           draft->contact_rules[index].place, &middle);
    return shape->hull != GAIT_NO_INDEX;
}

static bool is_buried(const gait_robot *robot, const gait_shape *inner, const gait_shape *outer)
{
    for (int i = 0; i < DIRECTIONS; i++) {
        // A box is left through one of its faces, which a spread of directions would miss.
        const gait_vec3 local = i < 6 ? gait_axis_direction(i) : direction_at(i, DIRECTIONS);
        const gait_vec3 d = gait_rotate(outer->pose.rotation, local);
        if (gait_dot(d, gait_sub(gait_shape_reach(robot, inner, GAIT_ORIGIN, d),
                                 gait_shape_reach(robot, outer, GAIT_ORIGIN, d))) > 1e-9)
            return false;
    }
    return true;
}

static void drop_buried(gait_draft *draft)
{
    const gait_robot *robot = draft->robot;
    for (int k = robot->shape_count - 1; k >= 0; k--) { // so that the last of equal shapes stays
        const gait_shape *outer = &robot->shapes[k];
        if (!outer->solid || outer->link == GAIT_WORLD)
            continue;
        const double radius = gait_shape_radius(robot, outer);
        for (int i = 0; i < robot->shape_count; i++) {
            gait_shape *inner = &robot->shapes[i];
            const gait_vec3 apart = gait_sub(inner->pose.position, outer->pose.position);
            if (gait_dot(apart, apart) <= radius * radius && i != k && collide_alike(draft, i, k) &&
                is_buried(robot, inner, outer))
                inner->solid = false;
        }
    }
}

bool gait_simplify_solids(gait_draft *draft)
{
    ensure_something_collides(draft);
    for (int i = 0; i < draft->robot->shape_count; i++)
        if (lacks_hull(&draft->robot->shapes[i], GAIT_SHAPE_ELLIPSOID) && !wrap_ellipsoid(draft, i))
            return false;
    if (!wrap_meshes(draft))
        return false;
    choose_visible(draft); // hulls, since a mesh that was made only to span one may be in shreds
    drop_buried(draft);
    return true;
}
