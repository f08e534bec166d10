// Joints that close a loop, which URDF leaves to three extensions: an SDF <joint> in <gazebo>,
// <loop_joint>, and Drake's ball constraint. Each becomes one to three points that two links share.
#include "base/memory.h"
#include "robots/urdf/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const xmlNode *node;
    const char *type;
    const gait_urdf_body *ends[2];
    gait_pose frames[2]; // the joint's, in each end's own
    gait_vec3 axis;
} closure;

static gait_pose body_pose(const gait_urdf_body *body, const gait_pose *poses)
{
    return body->link == GAIT_WORLD ? body->frame : gait_compose(poses[body->link], body->frame);
}

// Whether the joints round the loop keep it square to an axis, so that one point makes a hinge.
static bool is_planar(const gait_robot *robot, const gait_pose *poses, const closure *loop,
                      gait_vec3 axis)
{
    for (int links[2] = {loop->ends[0]->link, loop->ends[1]->link}; links[0] != links[1];) {
        int *link = &links[links[1] > links[0]];
        const gait_joint *joint = &robot->links[*link].joint;
        const double along = fabs(gait_dot(axis, gait_rotate(poses[*link].rotation, joint->axis)));
        if (joint->type != GAIT_JOINT_SLIDE && (joint->type != GAIT_JOINT_HINGE || along < 0.999))
            return false;
        *link = robot->links[*link].parent;
    }
    return true;
}

static bool close_loop(gait_urdf *reader, const closure *loop, const gait_pose *poses)
{
    gait_robot *robot = reader->draft->robot;
    const int links[2] = {loop->ends[0]->link, loop->ends[1]->link};
    const bool hinge = gait_word_index("revolute continuous", loop->type) != GAIT_NO_INDEX;
    const bool fixed = strcmp(loop->type, "fixed") == 0;
    if (!hinge && !fixed && gait_word_index("ball spherical", loop->type) == GAIT_NO_INDEX)
        return gait_xml_reject(reader->error, loop->node,
                               "a loop closed by a '%s' joint is not modelled; put that joint in "
                               "the tree, and close the loop at a revolute or ball joint",
                               loop->type);
    if (links[0] == links[1])
        return true;
    const gait_pose frame = gait_compose(body_pose(loop->ends[0], poses), loop->frames[0]);
    const gait_vec3 axis = gait_normalize(loop->axis);
    if (gait_length(axis) == 0 || robot->loop_count > GAIT_MAX_LINKS - 3)
        return gait_xml_reject(reader->error, loop->node,
                               "a loop needs an axis that is not zero, and a robot is limited to "
                               "%d; correct or remove it",
                               GAIT_MAX_LINKS);
    const int points =
        fixed ? 3
              : 1 + (hinge && !is_planar(robot, poses, loop, gait_rotate(frame.rotation, axis)));
    const double apart = fmax(
        0.01,
        fmax(gait_length(loop->frames[0].position), gait_length(loop->frames[1].position)) / 2);
    const gait_vec3 ways[] = {{0, 0, 0}, axis, gait_perpendicular(axis)};
    const int first = links[0] == GAIT_WORLD;
    for (int i = 0; i < points; i++) {
        gait_loop *added = GAIT_APPEND(robot->loops, robot->loop_count);
        for (int end = 0; end < 2; end++) {
            added->links[end ^ first] = links[end];
            added->anchors[end ^ first] =
                gait_transform(gait_compose(loop->ends[end]->frame, loop->frames[end]),
                               gait_scale(ways[i], apart));
        }
    }
    return true;
}

// SDF names a link in an element's text.
static const gait_urdf_body *find_named(const gait_urdf *reader, const xmlNode *node)
{
    if (!node || gait_xml_text(node, "link"))
        return gait_urdf_find_body(reader, gait_xml_text(node, "link"));
    char *text = (char *)xmlNodeGetContent(node), *name = text + strspn(text, " \t\r\n");
    name[strcspn(name, " \t\r\n")] = '\0';
    const gait_urdf_body *body = gait_urdf_find_body(reader, name);
    xmlFree(text);
    return body;
}

// The pose is in the child's frame, unless it names another. The loop is closed as written.
static bool read_sdf_joint(gait_urdf *reader, const xmlNode *node, const gait_pose *poses)
{
    const char *type = gait_xml_text(node, "type");
    closure loop = {node,
                    type ? type : "",
                    {find_named(reader, gait_urdf_child(node, "parent")),
                     find_named(reader, gait_urdf_child(node, "child"))},
                    .axis = GAIT_Z_AXIS};
    if (!loop.ends[0] || !loop.ends[1] || loop.ends[0]->link == GAIT_WORLD) {
        gait_name_list_add_at(&reader->unread, "a joint to no link of the robot",
                              gait_xml_place(node));
        return true;
    }
    const xmlNode *pose = gait_urdf_child(node, "pose"), *axis = gait_urdf_child(node, "axis");
    const xmlNode *xyz = gait_urdf_child(axis, "xyz");
    double p[6] = {0}, a[3] = {0, 0, 1};
    if ((pose && !gait_urdf_numbers(reader, pose, p, 6)) ||
        (xyz && !gait_urdf_numbers(reader, xyz, a, 3)))
        return gait_xml_reject(
            reader->error, node,
            "this joint's <pose> needs six numbers and its <xyz> three; correct them");
    const char *relative_to = gait_xml_text(pose, "relative_to");
    const gait_urdf_body *base = relative_to && relative_to[0]
                                     ? gait_urdf_lookup_body(reader, relative_to, pose)
                                     : loop.ends[1];
    if (!base)
        return false;
    const gait_pose frame = gait_compose(
        body_pose(base, poses), (gait_pose){{p[0], p[1], p[2]}, gait_urdf_rotation(p + 3)});
    for (int end = 0; end < 2; end++)
        loop.frames[end] = gait_compose(gait_pose_inverse(body_pose(loop.ends[end], poses)), frame);
    loop.axis = (gait_vec3){a[0], a[1], a[2]};
    if (gait_xml_text(xyz, "expressed_in"))
        loop.axis = gait_unrotate(frame.rotation, loop.axis);
    return close_loop(reader, &loop, poses);
}

static bool read_loop_joint(gait_urdf *reader, const xmlNode *node, const gait_pose *poses)
{
    const char *type = gait_xml_text(node, "type");
    closure loop = {node, type ? type : "continuous", .axis = GAIT_X_AXIS};
    for (int end = 0; end < 2; end++) {
        const xmlNode *side = gait_urdf_child(node, end ? "link2" : "link1");
        const char *name = NULL;
        double angles[3] = {0};
        gait_vec3 position = {0};
        const gait_xml_field fields[] = {{.names = "link", .text = &name, .required = true},
                                         {.names = "xyz", .vector = &position},
                                         {.names = "rpy", .numbers = angles, .most = 3},
                                         {0}};
        if (!side)
            return gait_xml_reject(reader->error, node,
                                   "<loop_joint> needs <link%d link=\"NAME\" xyz=\"0 0 0\"/>",
                                   end + 1);
        if (!gait_xml_read_open(side, fields, reader->error) ||
            !gait_urdf_origin(reader, side, (gait_pose){position, gait_urdf_rotation(angles)},
                              &loop.frames[end]))
            return false;
        loop.ends[end] = gait_urdf_lookup_body(reader, name, side);
        if (!loop.ends[end])
            return false;
    }
    const gait_xml_field axis[] = {{.names = "xyz", .vector = &loop.axis}, {0}};
    return gait_xml_read_open(gait_urdf_child(node, "axis"), axis, reader->error) &&
           close_loop(reader, &loop, poses);
}

// A file may or may not declare Drake's namespace.
#define DRAKE(name) name " drake:" name

static bool read_ball_constraint(gait_urdf *reader, const xmlNode *node, const gait_pose *poses)
{
    static const char *const parts[][2] = {
        {DRAKE("ball_constraint_body_A"), DRAKE("ball_constraint_p_AP")},
        {DRAKE("ball_constraint_body_B"), DRAKE("ball_constraint_p_BQ")}};
    closure loop = {node, "ball", .axis = GAIT_X_AXIS};
    for (int end = 0; end < 2; end++) {
        const char *name = gait_xml_text(gait_urdf_child(node, parts[end][0]), "name");
        const xmlNode *point = gait_urdf_child(node, parts[end][1]);
        double p[3];
        if (!name || !point || !gait_urdf_numbers(reader, point, p, 3))
            return gait_xml_reject(
                reader->error, node,
                "a ball constraint needs two bodies, and a point on each; add them");
        loop.frames[end] = (gait_pose){{p[0], p[1], p[2]}, GAIT_NO_ROTATION};
        loop.ends[end] = gait_urdf_lookup_body(reader, name, node);
        if (!loop.ends[end])
            return false;
    }
    return close_loop(reader, &loop, poses);
}

static bool read_closures(gait_urdf *reader, const gait_pose *poses)
{
    GAIT_XML_EACH (node, reader->root, "loop_joint " DRAKE("ball_constraint"))
        if (!(gait_xml_is(node, "loop_joint") ? read_loop_joint
                                              : read_ball_constraint)(reader, node, poses))
            return false;
    GAIT_XML_EACH (gazebo, reader->root, "gazebo")
        GAIT_XML_EACH (node, gazebo, "joint")
            if (!gait_xml_text(gazebo, "reference") && !read_sdf_joint(reader, node, poses))
                return false;
    return true;
}

bool gait_urdf_read_loops(gait_urdf *reader)
{
    gait_joint_position *rest = gait_rest_positions(reader->draft->robot);
    gait_pose *poses = gait_poses_at(reader->draft->robot, rest);
    const bool read = read_closures(reader, poses);
    free(poses);
    free(rest);
    return read;
}
