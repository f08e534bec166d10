#include "train/run/metrics.h"

#include "base/csv.h"
#include "base/file.h"
#include "train/run/folder.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_cell(FILE *stream, double value)
{
    fputc(',', stream);
    if (!isnan(value))
        fprintf(stream, "%.6g", value);
}

bool gait_metrics_write(const gait_history *history, const char *folder, gait_error *error)
{
    gait_text_buffer buffer;
    FILE *stream = gait_text_open(&buffer);
    fputs("steps,speed,best_speed,training_speed,reward,falls,trial_reward,trial_miss", stream);
    for (int term = 0; term < history->term_count; term++) {
        fputc(',', stream);
        gait_csv_text(stream, history->term_names[term]);
    }
    for (int i = 0; i < history->curve_count; i++) {
        const gait_curve_point *point = &history->curve[i];
        fprintf(stream, "\n%" PRId64, point->steps);
        write_cell(stream, point->speed);
        write_cell(stream, point->best_speed);
        write_cell(stream, point->training_speed);
        write_cell(stream, point->reward);
        fprintf(stream, ",%" PRId64, point->falls);
        write_cell(stream, point->score.reward);
        write_cell(stream, point->score.miss);
        for (int term = 0; term < history->term_count; term++)
            write_cell(stream, point->terms[term]);
    }
    fputc('\n', stream);
    char *text = gait_text_take(&buffer);
    const bool written = gait_folder_write(folder, GAIT_METRICS_FILE, text, error);
    free(text);
    return written;
}
