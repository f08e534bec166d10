#include "sim/physics/welds.h"

// Of the robot's mass, for a link that only joins two joints.
static const double FILLER_MASS = 1e-5;

static dMass mass_of(const gait_robot *robot, int index, double payload)
{
    const gait_link *link = &robot->links[index];
    const double(*inertia)[3] = link->inertia;
    dMass mass;
    if (link->mass > 0)
        dMassSetParameters(&mass, link->mass, 0, 0, 0, inertia[0][0], inertia[1][1], inertia[2][2],
                           inertia[0][1], inertia[0][2], inertia[1][2]);
    else
        dMassSetSphereTotal(&mass, FILLER_MASS * robot->mass, robot->leg_length / 2);
    if (index == robot->root)
        dMassAdjust(&mass, mass.mass + payload);
    return mass;
}

static void add_mass(dMass *whole, dMass part, gait_pose pose)
{
    const gait_quat turn = pose.rotation;
    dMatrix3 rotation;
    dRfromQ(rotation, (dQuaternion){turn.w, turn.x, turn.y, turn.z});
    dMassRotate(&part, rotation);
    dMassTranslate(&part, pose.position.x, pose.position.y, pose.position.z);
    dMassAdd(whole, &part);
}

// From the parent's centre of mass to the link's.
static gait_pose from_parent(const gait_robot *robot, const gait_link *link, double value)
{
    const gait_pose parent = {gait_scale(robot->links[link->parent].centre, -1), GAIT_NO_ROTATION};
    const gait_pose frame = gait_link_pose(link, parent, &(gait_joint_position){.value = value});
    return (gait_pose){gait_transform(frame, link->centre), frame.rotation};
}

void gait_weld_links(const gait_robot *robot, const double *held_at, double payload,
                     gait_weld *welds, int *carriers)
{
    for (int i = 0; i < robot->link_count; i++) {
        const gait_link *link = &robot->links[i];
        const bool held = !isnan(held_at[i]);
        welds[i] = (gait_weld){held, GAIT_ORIGIN, mass_of(robot, i, payload)};
        carriers[i] = held ? carriers[link->parent] : i;
        if (!held)
            continue;
        welds[i].offset =
            gait_compose(welds[link->parent].offset, from_parent(robot, link, held_at[i]));
        welds[carriers[i]].shared = true;
        add_mass(&welds[carriers[i]].mass, welds[i].mass, welds[i].offset);
    }
    // ODE wants each body's origin exactly at its centre of mass. A carrier comes before its parts.
    for (int i = robot->link_count - 1; i >= 0; i--) {
        if (!welds[i].shared)
            continue;
        dMass *mass = &welds[carriers[i]].mass;
        const gait_vec3 centre = {mass->c[0], mass->c[1], mass->c[2]};
        welds[i].offset.position = gait_sub(welds[i].offset.position, centre);
        if (carriers[i] == i)
            dMassTranslate(mass, -centre.x, -centre.y, -centre.z);
    }
}
