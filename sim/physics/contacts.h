// Coulomb friction from one-sided rows. ODE's own friction takes its limits from normal forces
// solved without friction, and learners exploit that. Here each touch pushes only along edges of
// its friction cone, so no force can lie outside the cone.
#ifndef GAIT_SIM_PHYSICS_CONTACTS_H
#define GAIT_SIM_PHYSICS_CONTACTS_H

#include "base/archive.h"
#include "sim/physics/engine.h"
#include "sim/physics/world.h"

typedef struct gait_contacts gait_contacts;

// The friction of the robot's grippiest part against the ground, as its file has it.
double gait_ground_friction(const gait_robot *robot);

// Borrows the robot and the terrain.
gait_contacts *gait_contacts_create(const gait_robot *robot, const gait_terrain *terrain,
                                    double timestep);
void gait_contacts_destroy(gait_contacts *contacts); // accepts NULL
void gait_contacts_persist(gait_contacts *contacts, gait_archive *archive);
void gait_contacts_reset(gait_contacts *contacts);

// How far the robot must rise to be clear of its floor; 0 if it is.
double gait_contacts_depth(gait_contacts *contacts, const gait_body *bodies);
// The contacts that bore force in the last step.
const gait_contact *gait_contacts_bearing(const gait_contacts *contacts, int *count);

// The stages of a step. Unless it is NAN, `ground_friction` is the grippiest part's, and the others
// keep their proportion to it. Links with one carrier do not touch each other.
void gait_contacts_find(gait_contacts *contacts, const gait_body *before, const int *carriers,
                        double ground_friction);
// `softening` is 1 at first, and more after the solver has failed on these rows.
void gait_contacts_add_rows(gait_contacts *contacts, gait_engine *engine, double softening);
// True if a touch that was left out is needed after all. It has rows for the rest of the step.
bool gait_contacts_engage(gait_contacts *contacts, const gait_body *before, const gait_body *after);
bool gait_contacts_review(gait_contacts *contacts, const gait_body *before, const gait_body *after);
void gait_contacts_advance(gait_contacts *contacts, const gait_body *before,
                           const gait_body *after);

#endif
