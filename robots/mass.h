// Mass properties of solids, and of several solids joined.
#ifndef GAIT_ROBOTS_MASS_H
#define GAIT_ROBOTS_MASS_H

#include "robots/robot.h"

typedef struct {
    double mass;
    gait_vec3 centre;
    double inertia[3][3]; // about the centre
} gait_mass;

gait_mass gait_link_mass(const gait_link *link);
void gait_link_set_mass(gait_link *link, const gait_mass *mass);
// Joins a part whose frame has `pose` in the link's.
void gait_link_add_mass(gait_link *link, const gait_mass *part, gait_pose pose);

// `moments` are xx, yy, zz, xy, xz and yz.
gait_mass gait_mass_of(double mass, const double moments[6]);
void gait_mass_add(gait_mass *total, const gait_mass *part, gait_pose pose);
void gait_mass_scale(gait_mass *mass, double factor);

// At unit density, in the solid's own frame. `exact` needs a closed mesh; without it hollows are
// overcounted, as MuJoCo does by default.
gait_mass gait_mesh_mass(const gait_mesh *mesh, bool exact);
gait_mass gait_shape_mass(const gait_robot *robot, const gait_shape *shape);

// The moment of inertia about a line.
double gait_mass_moment(const gait_mass *mass, gait_vec3 point, gait_vec3 unit_axis);
// Gives the principal moments, largest first, and returns the rotation to their axes.
gait_quat gait_mass_principal(const gait_mass *mass, double moments[3]);
// The root mean square distance of the mass from its centre.
double gait_mass_spread(const gait_mass *mass);
// How far a link's solids, and the joints that hang from it, reach from its centre of mass.
double gait_link_extent(const gait_robot *robot, int index);

// A link with all that hangs from it, in the world's frame, given every link's pose there.
gait_mass gait_subtree_mass(const gait_robot *robot, const gait_pose *poses, int link);
// What a link's hinge or slide has to accelerate when its far end is free, rotor included.
double gait_joint_inertia(const gait_robot *robot, const gait_pose *poses, int link);

#endif
