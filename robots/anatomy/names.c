// What the names of a limb's links and joints say about it.
#include "base/memory.h"
#include "robots/anatomy/limbs.h"

#include <ctype.h>
#include <string.h>

static bool mentions(const gait_robot *robot, const gait_limb *limb, const char *const *words)
{
    for (; *words; words++)
        for (int link = limb->last; link >= limb->first; link = robot->links[link].parent)
            if (strcasestr(robot->links[link].name, *words) ||
                strcasestr(robot->links[link].joint.name, *words))
                return true;
    return false;
}

bool gait_named_as_leg(const gait_robot *robot, const gait_limb *limb)
{
    return mentions(robot, limb,
                    (const char *const[]){"leg", "hip", "thigh", "knee", "shin", "calf", "ankle",
                                          "foot", "coxa", "femur", "tibia", NULL});
}

bool gait_named_as_arm(const gait_robot *robot, const gait_limb *limb)
{
    return !gait_named_as_leg(robot, limb) &&
           mentions(robot, limb,
                    (const char *const[]){"arm", "shoulder", "elbow", "wrist", "hand", NULL});
}

// Takes the next run of letters, in lower case. "LHipPitch" is l, hip and pitch.
static const char *next_word(const char *text, char word[GAIT_NAME_SIZE])
{
    const unsigned char *at = (const unsigned char *)text;
    while (*at && !isalpha(*at))
        at++;
    int length = 0;
    while (isalpha(*at) && !(length > 0 && isupper(*at) && (islower(at[-1]) || islower(at[1]))))
        word[length++] = (char)tolower(*at++);
    word[length] = '\0';
    return (const char *)at;
}

// 1 for a word in the first list, -1 for one in the second. The lists have a space at each end.
static int sign_of(const char *word, const char *positive, const char *negative)
{
    char spaced[GAIT_NAME_SIZE + 2] = " ";
    gait_text_append(spaced, sizeof spaced, word);
    gait_text_append(spaced, sizeof spaced, " ");
    return (strstr(positive, spaced) != NULL) - (strstr(negative, spaced) != NULL);
}

// 1 to the left or in front, -1 opposite, and 0 if the word does not say. Codes such as FL and RH
// mean something else on a biped.
static int place_in(const char *word, gait_named_axis axis, bool codes)
{
    if (axis == GAIT_NAMED_LEFT)
        return (strstr(word, "left") != NULL) - (strstr(word, "right") != NULL) +
               sign_of(word, " l ", " r ") +
               codes *
                   sign_of(word, " fl lf ml lm rl lr hl lh bl lb ", " fr rf mr rm rr hr rh br rb ");
    return (strstr(word, "front") != NULL) +
           sign_of(word, " fore foreleg ",
                   " rear hind back hindleg backleft backright rearleft rearright leftback "
                   "rightback leftrear rightrear ") +
           codes * sign_of(word, " f fl lf fr rf ", " b h rl lr rr hl lh hr rh bl lb br rb ");
}

// The highest link that says anything decides.
static int place_of(const gait_robot *robot, const gait_limb *limb, gait_named_axis axis,
                    bool codes)
{
    int place = 0;
    for (int link = limb->last; link >= limb->first; link = robot->links[link].parent) {
        const char *const names[] = {robot->links[link].name, robot->links[link].joint.name};
        for (int i = 0; i < GAIT_COUNT(names); i++) {
            char word[GAIT_NAME_SIZE];
            int said = 0;
            for (const char *rest = names[i]; *rest && !said;) {
                rest = next_word(rest, word);
                said = place_in(word, axis, codes);
            }
            place = said ? said : place;
        }
    }
    return place;
}

gait_vec3 gait_named_direction(const gait_robot *robot, const gait_pose *poses,
                               const gait_limbs *legs, gait_named_axis axis)
{
    // Along each of the six axes: the least of those named one way, and the most of the others.
    double least[6], most[6], widest = 0;
    for (int k = 0; k < 6; k++) {
        least[k] = INFINITY;
        most[k] = -INFINITY;
    }
    for (int i = 0; i < legs->count; i++) {
        const gait_limb *leg = &legs->items[i];
        const int place = place_of(robot, leg, axis, legs->count > 2);
        const gait_vec3 middle = gait_scale(
            gait_add(gait_anchor_at(robot, poses, leg->first), gait_tip_at(leg, poses)), 0.5);
        for (int k = 0; k < 6; k++) {
            const double along = gait_dot(middle, gait_axis_direction(k));
            least[k] = place > 0 ? fmin(least[k], along) : least[k];
            most[k] = place < 0 ? fmax(most[k], along) : most[k];
        }
        widest = fmax(widest, 0.05 * leg->length);
    }
    gait_vec3 direction = {0};
    for (int k = 0; k < 6; k++)
        if (isfinite(least[k] - most[k]) && least[k] - most[k] > widest) {
            widest = least[k] - most[k];
            direction = gait_axis_direction(k);
        }
    return direction;
}
