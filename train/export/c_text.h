// Numbers and users' names as C source.
#ifndef GAIT_TRAIN_EXPORT_C_TEXT_H
#define GAIT_TRAIN_EXPORT_C_TEXT_H

#include <stdio.h>

// Literals that restore the same bits, with commas between them.
void gait_c_floats(FILE *out, const float *values, int count);
// A static const array, marked IN_FLASH. Returns its size in bytes.
size_t gait_c_array(FILE *out, const char *name, const float *values, int count);
// Text that cannot end the comment that it stands in.
void gait_c_comment(FILE *out, const char *text);
// `prefix` and the name in capitals, as an identifier unlike the `count` in `taken`.
// The caller frees it.
char *gait_c_identifier(const char *prefix, const char *name, char *const *taken, int count);
unsigned gait_text_hash(const char *text); // 32 bits

#endif
