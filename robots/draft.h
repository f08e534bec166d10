// A robot under construction, with what its file says beyond the finished description.
// A reader fills it, and the stages in prepare/ complete it.
#ifndef GAIT_ROBOTS_DRAFT_H
#define GAIT_ROBOTS_DRAFT_H

#include "robots/files.h"
#include "robots/load.h"
#include "robots/mass.h"

enum {
    GAIT_MAX_LINKS = 256,
    GAIT_MAX_BODIES = 4096,
    GAIT_MAX_SHAPES = 4096,
};

typedef struct {
    gait_place place, joint_place, inertia_place;
    bool carrier;         // only joins two joints, so the links around it are neighbours
    bool lacks_looks;     // a visual mesh is missing
    bool bears_weight;    // its joint is between the trunk and the ground
    double effort, speed; // a URDF joint's ratings, as written
    bool transmitted;     // a URDF file names a drive for its joint
    double heaviest_part; // kg, of the part at `inertia_place`
} gait_link_draft;

// How a shape collides, by MJCF's rules.
typedef struct {
    gait_place place;
    int body; // in the file, before welded bodies were merged; the world is 0
    unsigned type, affinity;
    double friction;
    int priority;
    int dimensions; // 1 is frictionless, 3 slides, and more also resist spinning and rolling
    bool listed;    // a <pair> names it
} gait_contact_rules;

// A pose that the file names.
typedef struct {
    char name[GAIT_NAME_SIZE];
    gait_joint_position *positions;
} gait_keyframe;

// Names for one note.
typedef struct {
    char text[400];
    int count, shown;
} gait_name_list;

typedef struct {
    gait_robot *robot; // its pairs are at first only those that the file lists
    gait_files *files;
    gait_error *error;
    gait_place place; // of the root element
    bool urdf;
    bool contactless, neighbours_collide;
    bool rolling_friction; // the file asks for it somewhere
    gait_link_draft *links;
    gait_contact_rules *contact_rules; // one per shape
    int (*exclusions)[2];              // bodies that do not collide
    gait_keyframe *keyframes;
    int exclusion_count, keyframe_count, triangle_count;
    int leg_count;
    bool servos_supplied; // the file has no actuators of its own
    bool servo_named;     // the user replaces them all
    gait_imu imu;         // as the file states it
    char (*missing_meshes)[GAIT_NAME_SIZE];
    int missing_count;
    gait_name_list doubtful_angles; // their places
} gait_draft;

gait_draft gait_draft_begin(gait_files *files, gait_error *error);
void gait_draft_free(gait_draft *draft);

// Cuts a long name between characters, and keeps it on one line.
void gait_name_set(char name[GAIT_NAME_SIZE], const char *text);
void gait_name_list_add(gait_name_list *list, const char *name);
void gait_draft_note(gait_draft *draft, const char *format, ...) GAIT_PRINTF(2, 3);
// Adds "NAME (file:line)", or without a name just the place.
void gait_name_list_add_at(gait_name_list *list, const char *name, gait_place place);
// Notes "TEXT: a, b, c and 4 more", unless the list is empty.
void gait_draft_note_names(gait_draft *draft, const gait_name_list *list, const char *text);
// Remembers the place if any of the angles, in a unit of `unit` rad, looks meant in the other unit.
void gait_draft_doubt_angles(gait_draft *draft, gait_place place, const double *angles, int count,
                             double unit);

// A joint with no limits, no friction and no leader.
gait_joint gait_joint_plain(gait_joint_type type);
bool gait_shape_has_volume(const gait_shape *shape);
// Each returns the new index, or GAIT_NO_INDEX past a limit.
int gait_draft_add_link(gait_draft *draft, const gait_link *link, gait_place place);
int gait_draft_add_shape(gait_draft *draft, const gait_shape *shape,
                         const gait_contact_rules *rules);
int gait_draft_add_mesh(gait_draft *draft, gait_mesh mesh,
                        gait_place place); // takes the mesh
// Joins a part, whose frame has `pose` in the link's.
void gait_draft_add_mass(gait_draft *draft, int link, const gait_mass *part, gait_pose pose,
                         gait_place place);
// Lets the robot do without a mesh that is only drawn.
void gait_draft_miss_mesh(gait_draft *draft, int link, const char *file);

// One position per link, with every link at rest. The caller frees them.
gait_joint_position *gait_rest_positions(const gait_robot *robot);
// One world pose per link. The caller frees them.
gait_pose *gait_poses_at(const gait_robot *robot, const gait_joint_position *positions);

#endif
