#include "robots/mass.h"
#include "robots/prepare/stages.h"

static bool is_impossible(const gait_mass *mass)
{
    double moments[3];
    gait_mass_principal(mass, moments);
    // No solid has one moment above the sum of the others; files round, so allow a little.
    return moments[2] <= 1e-9 * moments[0] || moments[0] > 1.02 * (moments[1] + moments[2]);
}

// The inertia that the link would have as its solid shapes, or failing those as a ball.
static void estimate(const gait_robot *robot, int index, double extent, gait_mass *mass)
{
    gait_mass solids = {0};
    for (int i = 0; i < robot->shape_count; i++) {
        const gait_shape *shape = &robot->shapes[i];
        if (shape->link == index && shape->solid) {
            const gait_mass part = gait_shape_mass(robot, shape);
            gait_mass_add(&solids, &part, shape->pose);
        }
    }
    if (solids.mass <= 0 || is_impossible(&solids)) {
        const gait_shape ball = {.type = GAIT_SHAPE_SPHERE, .size = {extent / 2, 0, 0}};
        solids = gait_shape_mass(robot, &ball);
    }
    gait_mass_scale(&solids, mass->mass / solids.mass);
    solids.mass = mass->mass;
    solids.centre = mass->centre;
    *mass = solids;
}

bool gait_repair_inertia(gait_draft *draft)
{
    gait_robot *robot = draft->robot;
    double size = 0.01; // m
    for (int i = 0; i < robot->link_count; i++) {
        robot->mass += robot->links[i].prop ? 0 : robot->links[i].mass;
        size = fmax(size, gait_link_extent(robot, i));
    }
    if (robot->mass < 1e-15)
        return gait_reject_at(draft->error, draft->links[robot->root].place,
                              "the robot has no mass; give each link an <inertial>");
    gait_name_list impossible = {0}, oversized = {0};
    for (int i = 0; i < robot->link_count; i++) {
        gait_link *link = &robot->links[i];
        gait_mass mass = gait_link_mass(link);
        if (mass.mass < 1e-12 * robot->mass) { // too little for any solver to work with
            gait_link_set_mass(link, &(gait_mass){0});
            continue;
        }
        const double extent = fmax(gait_link_extent(robot, i), size / 5);
        const bool faulty = is_impossible(&mass);
        // MJCF is written for a simulator, so a large inertia there may be meant.
        if (!faulty && (!draft->urdf || gait_mass_spread(&mass) <= 2 * extent))
            continue;
        gait_name_list_add_at(faulty ? &impossible : &oversized, link->name,
                              draft->links[i].inertia_place);
        estimate(robot, i, extent, &mass);
        gait_link_set_mass(link, &mass);
    }
    gait_draft_note_names(draft, &impossible,
                          "zero or impossible inertia is replaced by that of the link's shapes");
    gait_draft_note_names(draft, &oversized,
                          "inertia far too large for the link is replaced by that of its shapes");
    return true;
}
