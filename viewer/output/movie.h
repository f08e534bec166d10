// Streams frames to a PNG, GIF or MP4 file. The file appears only once it is whole.
#ifndef GAIT_VIEWER_OUTPUT_MOVIE_H
#define GAIT_VIEWER_OUTPUT_MOVIE_H

#include "base/error.h"
#include "viewer/output/image.h"

typedef enum {
    GAIT_MOVIE_PNG, // takes one frame
    GAIT_MOVIE_GIF,
    GAIT_MOVIE_MP4, // through the ffmpeg program
} gait_movie_format;

typedef struct gait_movie gait_movie;

// From the end of the file's name.
bool gait_movie_format_of(const char *path, gait_movie_format *format, gait_error *error);
gait_movie *gait_movie_open(const char *path, int width, int height, int frames_per_second,
                            gait_error *error);
bool gait_movie_add(gait_movie *movie, gait_image frame, gait_error *error);
// Each of these frees the movie. Abandoning it leaves any older file as it was, and accepts NULL.
bool gait_movie_finish(gait_movie *movie, gait_error *error);
void gait_movie_abandon(gait_movie *movie);

#endif
