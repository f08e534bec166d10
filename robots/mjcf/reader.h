// What the parts of the MJCF reader share.
#ifndef GAIT_ROBOTS_MJCF_READER_H
#define GAIT_ROBOTS_MJCF_READER_H

#include "robots/attributes.h"
#include "robots/draft.h"
#include "robots/mass.h"

#include <libxml/hash.h>

#define GAIT_MJCF_ACTUATORS                                                                        \
    "general motor position velocity intvelocity damper cylinder muscle adhesion"

#define GAIT_MJCF_ORIENTATIONS "quat euler axisangle xyaxes zaxis"

// A field whose value is a gait_mjcf_flag.
#define GAIT_MJCF_FLAG(name, target)                                                               \
    {                                                                                              \
        .names = (name), .choice = (target), .choices = "false true auto"                          \
    }

enum {
    GAIT_MJCF_MAX_ITEMS = 16384
};

enum gait_mjcf_flag {
    GAIT_MJCF_FALSE,
    GAIT_MJCF_TRUE,
    GAIT_MJCF_AUTO,
};

typedef struct {
    int enforced; // a flag
    double ends[2];
} gait_mjcf_range;

// The attributes that a default class can set, one struct for each kind of element.

typedef struct {
    int type;
    double size[3], ends[6];
    bool has_ends;
    gait_pose pose;
    bool outranks_quat; // the rotation was given in another spelling
    double contype, conaffinity, condim, priority, group, friction[3];
    double mass, density; // the mass is NAN when the density gives it
    double rgba[4], fit_scale;
    bool coloured;
    int shell; // a flag
    const char *mesh, *material, *height_field;
} gait_mjcf_geom;

typedef struct {
    gait_joint joint; // with angles in the file's unit
    int type;
    gait_mjcf_range range, torque;
    double spring_damper[2];
} gait_mjcf_joint;

typedef struct {
    gait_vec3 position;
    double ends[6];
    bool has_ends;
} gait_mjcf_site;

typedef struct {
    gait_tendon tendon;
    gait_mjcf_range range, force;
    double slack[2], armature;
} gait_mjcf_tendon;

// The choices for an actuator's dyntype, and for its gaintype and biastype.
enum {
    GAIT_MJCF_PLAIN,
    GAIT_MJCF_FILTER,
    GAIT_MJCF_FILTER_EXACT,
    GAIT_MJCF_INTEGRATOR,
    GAIT_MJCF_MUSCLE
};
enum {
    GAIT_MJCF_AFFINE = 1,
    GAIT_MJCF_MUSCLE_LAW
};

// force = gain * control + bias[0] + bias[1] * length + bias[2] * speed
typedef struct {
    double gear[6], gain[10], bias[10], dynamics[10];
    int gain_type, bias_type, dynamics_type;
    double inherit_range, delay;
    gait_mjcf_range control, force, activation;
} gait_mjcf_actuator;

typedef struct {
    gait_vec3 scale;
    int inertia;
} gait_mjcf_mesh;

typedef struct {
    gait_mjcf_geom geom;
    gait_mjcf_joint joint;
    gait_mjcf_actuator actuator;
    gait_mjcf_mesh mesh;
    gait_mjcf_site site;
    gait_mjcf_tendon tendon;
    double rgba[4]; // of a material
    double pair_friction[5], pair_condim;
    int equality_active;
} gait_mjcf_class;

// Something that other elements refer to by name.
typedef struct {
    const char *kind; // "body", "joint", "class" and so on
    char name[GAIT_NAME_SIZE];
    xmlNode *node;
    // Of its body, shape, class, mesh or tendon. A missing mesh and a spatial tendon have none.
    int index;
    int link;               // of a body, joint or site
    gait_pose pose;         // of a body or site, in the link's frame
    bool is_play;           // a joint that became its neighbour's backlash
    gait_mjcf_range torque; // of a joint or tendon
    gait_mass mass;         // of a mesh at unit density, once it is needed
} gait_mjcf_item;

typedef struct {
    gait_draft *draft;
    gait_error *error;
    xmlNode *root;
    double angle_unit;
    const char *euler_order, *mesh_folder;
    int global, strip_paths, mass_from_geoms, balance_inertia, exact_meshes, fit_bounds; // flags
    double total_mass, least_mass, least_inertia, mass_groups[2];
    double scenery_mass;                             // counted only for `total_mass`
    gait_name_list outranked, unlimited, short_keys; // places to note
    bool tuned;                                      // the file has settings for MuJoCo's solver
    gait_mjcf_class *classes;
    gait_mjcf_item *items;
    xmlHashTable *names;  // the items, by name and kind
    gait_tendon *tendons; // with those that only measure
    int class_count, item_count, tendon_count, body_count, include_count;
} gait_mjcf;

// Where the children of a body or frame go.
typedef struct {
    int link, body, class;
    gait_pose frame;      // takes their coordinates into the link's
    gait_mass *geom_mass; // in the link's frame; NULL when geoms give the body no mass
} gait_mjcf_scope;

typedef bool gait_mjcf_visitor(gait_mjcf *reader, xmlNode *node);

// gait_xml_check_children for every section called `section`.
bool gait_mjcf_check_section(gait_mjcf *reader, const char *section, const char *known);
// Visits the elements with these names (NULL means any) in every section called `section`.
bool gait_mjcf_visit(gait_mjcf *reader, const char *section, const char *names,
                     gait_mjcf_visitor *visit);

// Refuses a name that its kind has already. A NULL name is allowed.
gait_mjcf_item *gait_mjcf_declare(gait_mjcf *reader, const char *kind, const char *name,
                                  xmlNode *node);
gait_mjcf_item *gait_mjcf_find(gait_mjcf *reader, const char *kind, const char *name); // or NULL
// Refuses an unknown name, at the element that `user` is, with the nearest.
gait_mjcf_item *gait_mjcf_lookup(gait_mjcf *reader, const char *kind, const char *name,
                                 const xmlNode *user);

// Refuses the elements that are not modelled, and children of those that can have none.
bool gait_mjcf_check_elements(gait_mjcf *reader, const xmlNode *parent);
// Infinite ends unless it is enforced. As in MuJoCo, equal ends enforce nothing by themselves.
void gait_mjcf_range_ends(const gait_mjcf_range *range, double unit, double *low, double *high);
bool gait_mjcf_orientation(gait_mjcf *reader, const xmlNode *node, gait_quat *rotation);

bool gait_mjcf_read_defaults(gait_mjcf *reader);
// Replaces `class` by the one that an attribute names, if the element has it.
bool gait_mjcf_choose_class(gait_mjcf *reader, const xmlNode *node, const char *attribute,
                            int *class);
// Gives the class that an element names, or else `inherited`, with its own attributes on top.
bool gait_mjcf_resolve(gait_mjcf *reader, const xmlNode *node, int inherited,
                       gait_mjcf_class *values);

// Each sets what one element, in a default class or not, writes.
bool gait_mjcf_overlay_geom(gait_mjcf *reader, const xmlNode *node, gait_mjcf_geom *geom);
bool gait_mjcf_overlay_joint(gait_mjcf *reader, const xmlNode *node, gait_mjcf_joint *values);
bool gait_mjcf_overlay_actuator(gait_mjcf *reader, const xmlNode *node,
                                gait_mjcf_actuator *actuator);
bool gait_mjcf_overlay_tendon(gait_mjcf *reader, const xmlNode *node, gait_mjcf_tendon *values);

bool gait_mjcf_read_assets(gait_mjcf *reader);
// The name by which the store knows an asset's file. The caller frees it.
char *gait_mjcf_asset_path(const gait_mjcf *reader, const char *file);
bool gait_mjcf_use_height_field(gait_mjcf *reader, const xmlNode *node, const char *name,
                                gait_shape *shape);
// Gives a shape its mesh, or the size that fits it, and fills `volume` unless that is NULL.
// A missing mesh that is only drawn leaves a mesh shape without an index.
bool gait_mjcf_use_mesh(gait_mjcf *reader, const xmlNode *node, const gait_mjcf_geom *geom,
                        gait_shape *shape, gait_mass *volume);
bool gait_mjcf_paint(gait_mjcf *reader, const gait_mjcf_geom *geom, gait_shape *shape);

bool gait_mjcf_read_world(gait_mjcf *reader);
bool gait_mjcf_read_geom(gait_mjcf *reader, xmlNode *node, const gait_mjcf_scope *scope);
// Moves a scope into a body or frame.
bool gait_mjcf_enter(gait_mjcf *reader, const xmlNode *node, gait_mjcf_scope *scope);
// Adds a link for each of a body's joints, the first at `scope->frame`, and moves the scope there.
bool gait_mjcf_read_joints(gait_mjcf *reader, xmlNode *body, gait_mjcf_scope *scope);
bool gait_mjcf_read_tendons(gait_mjcf *reader);
// NULL, with the error at `user`, unless there is a fixed tendon of this name.
const gait_mjcf_item *gait_mjcf_lookup_tendon(gait_mjcf *reader, const char *name,
                                              const xmlNode *user);
// Adds to a joint's weight in a sum.
bool gait_mjcf_add_term(gait_mjcf *reader, const xmlNode *node, gait_joint_sum *sum, int link,
                        double weight);
bool gait_mjcf_add_tendon(gait_mjcf *reader, const xmlNode *node, const gait_tendon *tendon);
bool gait_mjcf_read_actuators(gait_mjcf *reader);
bool gait_mjcf_read_constraints(gait_mjcf *reader);
bool gait_mjcf_read_custom(gait_mjcf *reader);
bool gait_mjcf_read_keyframes(gait_mjcf *reader);

#endif
