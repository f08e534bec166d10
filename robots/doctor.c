#include "robots/doctor.h"

#include "robots/mass.h"

#include <stdarg.h>
#include <stdio.h>

#define DENSEST 23000 // kg/m3, above any metal
#define LIGHTEST 15   // kg/m3, below packing foam

typedef struct {
    const gait_robot *robot;
    gait_suspicion_handler *handle;
    void *context;
} examination;

GAIT_PRINTF(2, 3) static void suspect(const examination *exam, const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    exam->handle(exam->context, line);
}

// The distance between the joints that are furthest apart along one link.
static double longest_bone(const gait_robot *robot)
{
    double longest = 0;
    for (int i = robot->root + 1; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        if (link->prop)
            continue;
        const gait_vec3 anchor = gait_transform(link->rest, link->joint.anchor);
        longest =
            fmax(longest, gait_length(gait_sub(anchor, robot->links[link->parent].joint.anchor)));
    }
    return longest;
}

// Returns the volume of the link's solids.
static double examine_shapes(const examination *exam, int link, double bone)
{
    const gait_robot *robot = exam->robot;
    double volume = 0, largest_mesh = 0, largest = 0;
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link != link)
            continue;
        volume += shape->solid ? gait_shape_mass(robot, shape).mass : 0;
        largest = fmax(largest, gait_shape_radius(robot, shape));
        if (shape->type == GAIT_SHAPE_MESH)
            largest_mesh = fmax(largest_mesh, gait_shape_radius(robot, shape));
    }
    const char *name = robot->links[link].name;
    if (bone > 0 && largest_mesh > 50 * bone)
        suspect(exam,
                "link '%s' has a mesh %.3g m across, on joints at most %.3g m apart; if the mesh "
                "is in millimetres, give it scale=\"0.001 0.001 0.001\"",
                name, 2 * largest_mesh, bone);
    else if (bone > 0 && largest > 50 * bone)
        suspect(exam,
                "link '%s' has a shape %.3g m across, on joints at most %.3g m apart; if that is "
                "millimetres, divide by 1000",
                name, 2 * largest, bone);
    else if (largest_mesh > 0 && largest_mesh < bone / 200)
        suspect(exam,
                "link '%s' has a mesh only %.3g m across; if the mesh is in metres, remove its "
                "scale",
                name, 2 * largest_mesh);
    return volume;
}

static void examine_mass(const examination *exam, int index, double volume)
{
    const gait_link *link = &exam->robot->links[index];
    if (volume == 0)
        return;
    if (link->mass == 0) {
        suspect(exam, "link '%s' collides but has no mass; give it an <inertial>", link->name);
        return;
    }
    const gait_mass mass = gait_link_mass(link);
    const double extent = gait_link_extent(exam->robot, index), spread = gait_mass_spread(&mass);
    if (link->mass > DENSEST * 4 * GAIT_PI / 3 * pow(extent, 3))
        suspect(exam,
                "link '%s' weighs %.3g kg, more than any metal of its size; if that is grams, "
                "divide by 1000",
                link->name, link->mass);
    if (spread > 2 * extent || spread < extent / 50)
        suspect(exam,
                "link '%s' reaches %.3g m, but has the inertia of mass spread over %.3g m; write "
                "it in kg m2, about the centre of mass",
                link->name, extent, spread);
}

// How far a link reaches along a direction, by its shapes and the joints at its ends.
static double link_reach(const gait_robot *robot, int index, gait_vec3 direction)
{
    const gait_link *link = &robot->links[index];
    double reach = index > robot->root ? gait_dot(direction, link->joint.anchor) : -INFINITY;
    for (int i = 0; i < robot->shape_count; i++)
        if (robot->shapes[i].link == index)
            reach = fmax(reach, gait_dot(direction, gait_shape_reach(robot, &robot->shapes[i],
                                                                     GAIT_ORIGIN, direction)));
    for (int i = index + 1; i < robot->link_count; i++)
        if (robot->links[i].parent == index)
            reach = fmax(reach, gait_dot(direction, gait_transform(robot->links[i].rest,
                                                                   robot->links[i].joint.anchor)));
    return reach;
}

static void examine_centre(const examination *exam, int index, double bone)
{
    const gait_link *link = &exam->robot->links[index];
    double size = 0, outside = 0;
    for (int i = 0; i < 3; i++) {
        const gait_vec3 axis = gait_axis_direction(2 * i);
        const double high = link_reach(exam->robot, index, axis),
                     low = -link_reach(exam->robot, index, gait_scale(axis, -1));
        const double at = gait_dot(axis, link->centre);
        size = fmax(size, high - low);
        outside = hypot(outside, at - gait_clamp(at, low, high));
    }
    // Of a link that is drawn small or not at all, only the robot's size is known.
    const double allowed = size > bone / 4 ? size : bone;
    if (link->mass > 0 && allowed > 0 && isfinite(outside) && outside > allowed)
        suspect(exam,
                "link '%s' is %.3g m across, but its centre of mass lies %.3g m outside it; write "
                "that in metres, in the link's own frame",
                link->name, size, outside);
}

static void examine_joint(const examination *exam, int link)
{
    const gait_joint *joint = &exam->robot->links[link].joint;
    const int actuator = gait_link_actuator(exam->robot, link);
    if (joint->type != GAIT_JOINT_HINGE || actuator == GAIT_NO_INDEX || joint->low == joint->high)
        return;
    const gait_actuator *drive = &exam->robot->actuators[actuator];
    const double commanded = (drive->control_high - drive->control_low) / fabs(drive->gear);
    const double width = joint->high - joint->low;
    if (width < 2 * GAIT_PI * GAIT_DEGREE)
        suspect(exam,
                "joint '%s' can turn only %.2g degrees; if its range is in radians, add <compiler "
                "angle=\"radian\"/>",
                joint->name, width / GAIT_DEGREE);
    else if (width >= 30 && width <= 720)
        suspect(exam, "joint '%s' can turn %.3g radians; if its range is in degrees, convert it",
                joint->name, width);
    else if (drive->type == GAIT_ACTUATOR_SERVO && isfinite(commanded) &&
             commanded >= fmax(30, 2 * width))
        suspect(exam,
                "the ctrlrange of '%s' spans %.4g radians; write it in radians, whatever "
                "<compiler> says",
                drive->name, commanded);
}

void gait_robot_examine(const gait_robot *robot, gait_suspicion_handler *handle, void *context)
{
    const examination exam = {robot, handle, context};
    const char *trunk = robot->links[robot->root].name;
    const double bone = longest_bone(robot);
    if (bone / robot->scale > 5)
        suspect(&exam,
                "the joints of '%s' are up to %.3g m apart; if that is millimetres, divide every "
                "length by 1000",
                trunk, bone);
    double volume = 0;
    for (int i = robot->root; i < robot->link_count; i++) {
        if (robot->links[i].prop)
            continue;
        const double own_volume = examine_shapes(&exam, i, bone);
        examine_mass(&exam, i, own_volume);
        examine_centre(&exam, i, bone);
        examine_joint(&exam, i);
        volume += own_volume;
    }
    if (robot->mass < LIGHTEST * volume)
        suspect(&exam,
                "'%s' and its limbs average %.2g kg/m3, lighter than foam; for a real robot, write "
                "each part's mass in kilograms",
                trunk, robot->mass / volume);
    if (robot->gravity.z >= 0 && gait_length(robot->gravity) > 0)
        suspect(&exam, "gravity does not pull along -z; write it as \"0 0 -9.81\", and give --up "
                       "if the robot is drawn with another axis up");
    if (robot->actuator_count == 0)
        suspect(&exam,
                "no joint of '%s' is driven; in MJCF add an <actuator> section or give --servo, "
                "and in URDF make some joints revolute",
                trunk);
}
