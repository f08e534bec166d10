// Elements that are not modelled, each with what to do about it.
#include "base/memory.h"
#include "robots/mjcf/reader.h"

#define BODIES "worldbody body frame"
#define LEAVES                                                                                     \
    "geom joint freejoint inertial site camera light mesh hfield key pair exclude "                \
    "connect " GAIT_MJCF_ACTUATORS

static const struct {
    const char *parents, *elements, *remedy;
} refusals[] = {
    {"deformable " BODIES, "flex flexcomp composite",
     "write the soft part as rigid bodies on sprung joints, or remove it"},
    {"asset " BODIES, "replicate attach model",
     "open the file in MuJoCo and use Save XML, which writes out the bodies"},
    {"actuator geom mesh " BODIES, "plugin", "it needs MuJoCo's own code, so remove it"},
    {"actuator", "muscle cylinder",
     "drive the joint or fixed tendon with a <motor> or a <position>"},
    {"actuator", "intvelocity", "write <position>, whose control is the angle itself"},
    {"actuator", "damper", "give the joint a constant damping"},
    {"actuator", "adhesion", "remove it, and raise the foot's friction for grip"},
    {"frame", "inertial", "move it directly into the <body>"},
};

bool gait_mjcf_check_elements(gait_mjcf *reader, const xmlNode *parent)
{
    GAIT_XML_EACH (node, parent, NULL) {
        for (int i = 0; i < GAIT_COUNT(refusals); i++)
            if (gait_xml_is(node, refusals[i].elements) && gait_xml_is(parent, refusals[i].parents))
                return gait_xml_reject(reader->error, node, "<%s> in <%s> is not modelled; %s",
                                       gait_xml_name(node), gait_xml_name(parent),
                                       refusals[i].remedy);
        if (!gait_mjcf_check_elements(reader, node))
            return false;
    }
    // A tag that is closed too late swallows its neighbours, which would then be lost.
    return !gait_xml_is(parent, LEAVES) || gait_xml_check_children(parent, "", reader->error);
}
