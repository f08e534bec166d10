#include "viewer/draw/font.h"

#include "base/file.h"
#include "base/memory.h"

#include <libxml/xmlstring.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

enum {
    ATLAS_SIZE = 2048,
    SLOTS = 8192,
    PHASES = 3, // places within a pixel at which a glyph is kept
    MARGIN = 1, // of blank texels, so that filtering never reaches a neighbour
    MAX_FILE_SIZE = 1 << 24,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

typedef struct {
    int character, pixels, bold, phase;
} key;

typedef struct {
    key key; // 0 pixels marks a free slot
    gait_glyph glyph;
} slot;

typedef enum {
    REGULAR,
    BOLD,
    EAST_ASIAN, // optional
    FACE_COUNT
} face_name;

static const char *const PATHS[FACE_COUNT] = {
    GAIT_FONT_DIR "/DejaVuSans.ttf",
    GAIT_FONT_DIR "/DejaVuSans-Bold.ttf",
    "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
};

struct gait_font {
    stbtt_fontinfo faces[FACE_COUNT]; // each owns its `data`, which is NULL if it is missing
    GLuint texture;
    slot slots[SLOTS];
    int used;
    int x, y, row_height; // where the next glyph goes
};

static bool read_face(gait_font *font, face_name name)
{
    gait_error unreadable;
    size_t size = 0;
    char *bytes = gait_file_read(PATHS[name], MAX_FILE_SIZE, &size, &unreadable);
    stbtt_fontinfo face = {0};
    const bool read = bytes && stbtt_InitFont(&face, (const unsigned char *)bytes, 0);
    if (read)
        font->faces[name] = face;
    else
        free(bytes);
    return read;
}

gait_font *gait_font_create(gait_error *error)
{
    gait_font *font = GAIT_NEW(gait_font, 1);
    if (!read_face(font, REGULAR) || !read_face(font, BOLD)) {
        gait_error_set(error, GAIT_FAILED, (gait_place){GAIT_FONT_DIR, 0},
                       "cannot read DejaVu Sans here; install fonts-dejavu-core");
        gait_font_destroy(font);
        return NULL;
    }
    read_face(font, EAST_ASIAN);
    glGenTextures(1, &font->texture);
    glBindTexture(GL_TEXTURE_2D, font->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return font;
}

void gait_font_destroy(gait_font *font)
{
    if (!font)
        return;
    glDeleteTextures(1, &font->texture);
    for (int i = 0; i < FACE_COUNT; i++)
        free(font->faces[i].data);
    free(font);
}

GLuint gait_font_texture(const gait_font *font)
{
    return font->texture;
}

static const stbtt_fontinfo *face_for(const gait_font *font, key wanted)
{
    const stbtt_fontinfo *usual = &font->faces[wanted.bold ? BOLD : REGULAR];
    const stbtt_fontinfo *spare = &font->faces[EAST_ASIAN];
    if (!spare->data || stbtt_FindGlyphIndex(usual, wanted.character))
        return usual;
    return stbtt_FindGlyphIndex(spare, wanted.character) ? spare : usual;
}

// A glyph that finds no room is blank until the next tidy.
static gait_glyph rasterize(gait_font *font, key wanted)
{
    const stbtt_fontinfo *face = face_for(font, wanted);
    const int character = wanted.character;
    const float shift = (float)wanted.phase / PHASES;
    const float scale = stbtt_ScaleForMappingEmToPixels(face, (float)wanted.pixels);
    int advance = 0, left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetCodepointHMetrics(face, character, &advance, NULL);
    stbtt_GetCodepointBitmapBoxSubpixel(face, character, scale, scale, shift, 0, &left, &top,
                                        &right, &bottom);
    const int width = right - left + 2 * MARGIN, height = bottom - top + 2 * MARGIN;
    gait_glyph glyph = {.advance = (double)scale * advance};
    if (font->x + width > ATLAS_SIZE) {
        font->y += font->row_height;
        font->x = font->row_height = 0;
    }
    if (font->y + height > ATLAS_SIZE)
        return glyph;

    unsigned char *coverage = gait_alloc((size_t)width, (size_t)height);
    stbtt_MakeCodepointBitmapSubpixel(face, &coverage[MARGIN * width + MARGIN], right - left,
                                      bottom - top, width, scale, scale, shift, 0, character);
    glBindTexture(GL_TEXTURE_2D, font->texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, font->x, font->y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    coverage);
    free(coverage);

    const double texel = 1.0 / ATLAS_SIZE;
    glyph.box = (gait_rect){left - MARGIN, top - MARGIN, width, height};
    glyph.texture = (gait_rect){font->x * texel, font->y * texel, width * texel, height * texel};
    font->x += width;
    font->row_height = height > font->row_height ? height : font->row_height;
    return glyph;
}

static int next_character(const char **text)
{
    int length = (int)strnlen(*text, 4);
    const int character = xmlGetUTF8Char((const unsigned char *)*text, &length);
    *text += character < 0 ? 1 : length;
    return character < 0 ? REPLACEMENT_CHARACTER : character;
}

gait_glyph gait_font_next(gait_font *font, const char **text, int pixels, bool bold, double shift)
{
    const key wanted = {next_character(text), pixels, bold, (int)(shift * PHASES)};
    int i = (wanted.character * 31 + pixels * 997 + wanted.phase * 2 + bold) % SLOTS;
    for (; font->slots[i].key.pixels; i = (i + 1) % SLOTS)
        if (memcmp(&font->slots[i].key, &wanted, sizeof wanted) == 0)
            return font->slots[i].glyph;
    const gait_glyph glyph = rasterize(font, wanted);
    if (font->used < SLOTS - 1) {
        font->slots[i] = (slot){wanted, glyph};
        font->used++;
    }
    return glyph;
}

void gait_font_tidy(gait_font *font)
{
    if (font->used < SLOTS / 2 && font->y < ATLAS_SIZE / 2)
        return;
    memset(font->slots, 0, sizeof font->slots);
    font->used = font->x = font->y = font->row_height = 0;
}
