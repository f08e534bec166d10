#include "robots/draft.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHORTEST 1e-9     // m
#define FEWEST_DEGREES 15 // as radians it would be over two turns

gait_draft gait_draft_begin(gait_files *files, gait_error *error)
{
    gait_robot *robot = GAIT_NEW(gait_robot, 1);
    robot->gravity = (gait_vec3){0, 0, -GAIT_EARTH_GRAVITY};
    robot->floor = GAIT_NO_INDEX;
    robot->scale = 1;
    return (gait_draft){.robot = robot, .files = files, .error = error};
}

void gait_draft_free(gait_draft *draft)
{
    gait_robot_destroy(draft->robot);
    for (int i = 0; i < draft->keyframe_count; i++)
        free(draft->keyframes[i].positions);
    free(draft->keyframes);
    free(draft->links);
    free(draft->contact_rules);
    free(draft->exclusions);
    free(draft->missing_meshes);
}

void gait_name_set(char name[GAIT_NAME_SIZE], const char *text)
{
    name[0] = '\0';
    gait_text_append(name, GAIT_NAME_SIZE, text);
    for (char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
}

void gait_name_list_add(gait_name_list *list, const char *name)
{
    const size_t used = strlen(list->text), room = sizeof list->text - used;
    list->count++;
    if (list->shown < 4 && strlen(name) + 2 < room)
        snprintf(list->text + used, room, "%s%s", list->shown++ ? ", " : "", name);
}

void gait_name_list_add_at(gait_name_list *list, const char *name, gait_place place)
{
    char *entry = gait_format("%s%s%s:%ld%s", name, name[0] ? " (" : "", gait_file_name(place.file),
                              place.line, name[0] ? ")" : "");
    gait_name_list_add(list, entry);
    free(entry);
}

void gait_draft_note(gait_draft *draft, const char *format, ...)
{
    char note[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    gait_robot *robot = draft->robot;
    for (int i = 0; i < robot->note_count; i++)
        if (strcmp(robot->notes[i], note) == 0)
            return;
    *GAIT_APPEND(robot->notes, robot->note_count) = gait_format("%s", note);
}

void gait_draft_note_names(gait_draft *draft, const gait_name_list *list, const char *text)
{
    if (list->count > list->shown)
        gait_draft_note(draft, "%s: %s and %d more", text, list->text, list->count - list->shown);
    else if (list->count > 0)
        gait_draft_note(draft, "%s: %s", text, list->text);
}

void gait_draft_doubt_angles(gait_draft *draft, gait_place place, const double *angles, int count,
                             double unit)
{
    bool doubtful = false;
    for (int i = 0; i < count; i++) {
        const double size = fabs(angles[i]);
        doubtful |= unit == 1 ? size >= FEWEST_DEGREES
                              : fmin(fabs(size - GAIT_PI / 2), fabs(size - GAIT_PI)) < 0.005;
    }
    if (doubtful)
        gait_name_list_add_at(&draft->doubtful_angles, "", place);
}

gait_joint gait_joint_plain(gait_joint_type type)
{
    return (gait_joint){.type = type,
                        .axis = GAIT_Z_AXIS,
                        .low = -INFINITY,
                        .high = INFINITY,
                        .leader = GAIT_NO_INDEX};
}

bool gait_shape_has_volume(const gait_shape *shape)
{
    const gait_vec3 size = shape->size;
    switch (shape->type) {
    case GAIT_SHAPE_SPHERE:
        return size.x > SHORTEST;
    case GAIT_SHAPE_CAPSULE:
        return size.x > SHORTEST && size.z >= 0;
    case GAIT_SHAPE_CYLINDER:
        return size.x > SHORTEST && size.z > SHORTEST;
    case GAIT_SHAPE_BOX:
    case GAIT_SHAPE_ELLIPSOID:
        return size.x > SHORTEST && size.y > SHORTEST && size.z > SHORTEST;
    case GAIT_SHAPE_HEIGHTS:
        return size.x > SHORTEST && size.y > SHORTEST;
    case GAIT_SHAPE_PLANE:
    case GAIT_SHAPE_MESH:
        break;
    }
    return true;
}

static int refuse_count(gait_draft *draft, gait_place place, int limit, const char *things)
{
    (void)gait_reject_at(draft->error, place, "a robot is limited to %d %s; simplify it", limit,
                         things);
    return GAIT_NO_INDEX;
}

int gait_draft_add_link(gait_draft *draft, const gait_link *link, gait_place place)
{
    gait_robot *robot = draft->robot;
    const int index = robot->link_count;
    if (index == GAIT_MAX_LINKS)
        return refuse_count(draft, place, GAIT_MAX_LINKS, "joints");
    draft->links = gait_grow(draft->links, (size_t)index, sizeof *draft->links);
    draft->links[index] =
        (gait_link_draft){.place = place, .joint_place = place, .inertia_place = place};
    *GAIT_APPEND(robot->links, robot->link_count) = *link;
    return index;
}

int gait_draft_add_shape(gait_draft *draft, const gait_shape *shape,
                         const gait_contact_rules *rules)
{
    gait_robot *robot = draft->robot;
    const int index = robot->shape_count;
    if (index == GAIT_MAX_SHAPES)
        return refuse_count(draft, rules->place, GAIT_MAX_SHAPES, "shapes");
    draft->contact_rules =
        gait_grow(draft->contact_rules, (size_t)index, sizeof *draft->contact_rules);
    draft->contact_rules[index] = *rules;
    *GAIT_APPEND(robot->shapes, robot->shape_count) = *shape;
    return index;
}

int gait_draft_add_mesh(gait_draft *draft, gait_mesh mesh, gait_place place)
{
    if (mesh.triangle_count > GAIT_MAX_TRIANGLES - draft->triangle_count) {
        gait_mesh_free(&mesh);
        return refuse_count(draft, place, GAIT_MAX_TRIANGLES, "triangles");
    }
    draft->triangle_count += mesh.triangle_count;
    *GAIT_APPEND(draft->robot->meshes, draft->robot->mesh_count) = mesh;
    return draft->robot->mesh_count - 1;
}

void gait_draft_add_mass(gait_draft *draft, int link, const gait_mass *part, gait_pose pose,
                         gait_place place)
{
    gait_link_add_mass(&draft->robot->links[link], part, pose);
    gait_link_draft *own = &draft->links[link];
    if (part->mass > own->heaviest_part) {
        own->heaviest_part = part->mass;
        own->inertia_place = place;
    }
}

void gait_draft_miss_mesh(gait_draft *draft, int link, const char *file)
{
    char name[GAIT_NAME_SIZE] = "";
    gait_name_set(name, gait_file_name(file));
    if (link != GAIT_WORLD)
        draft->links[link].lacks_looks = true;
    if (draft->missing_count == GAIT_MAX_SHAPES)
        return;
    for (int i = 0; i < draft->missing_count; i++)
        if (strcmp(draft->missing_meshes[i], name) == 0)
            return;
    gait_name_set(*GAIT_APPEND(draft->missing_meshes, draft->missing_count), name);
}

gait_joint_position *gait_rest_positions(const gait_robot *robot)
{
    gait_joint_position *positions = GAIT_NEW(gait_joint_position, robot->link_count);
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        positions[i].value = link->joint.reference;
        positions[i].pose = link->joint.type == GAIT_JOINT_FREE ? link->rest : GAIT_ORIGIN;
    }
    return positions;
}

gait_pose *gait_poses_at(const gait_robot *robot, const gait_joint_position *positions)
{
    gait_pose *poses = GAIT_NEW(gait_pose, robot->link_count);
    gait_robot_poses(robot, positions, poses);
    return poses;
}
