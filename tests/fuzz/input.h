// Fuzz targets hand their input to readers as a file.
#ifndef GAIT_TESTS_FUZZ_INPUT_H
#define GAIT_TESTS_FUZZ_INPUT_H

#include "tests/support/test.h"

#include <stdio.h>

// Unlike scratch_bytes it keeps no strings, so it can be called millions of times.
static inline void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

#endif
