#include "support/sample_files.h"

#include "base/random.h"
#include "support/check.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>

static void write_row(FILE *file, sample_kind kind, kpca_random *random)
{
    static const char *const colours[] = {"red", "green", "blue"};
    const double a = 4 * kpca_random_uniform(random) - 2;
    const double b = 4 * kpca_random_uniform(random) - 2;
    const double junk = kpca_random_normal(random);
    const double noise = 0.1 * kpca_random_normal(random);
    const size_t colour = kpca_random_below(random, COUNT_OF(colours));
    const double g = sin(2 * a) + b / 2 + (colour == 0);
    switch (kind) {
    case SAMPLE_SINC:
        fprintf(file, "%.6f,%.6f\n", 2 * a, sin(2 * M_PI * a) / (2 * M_PI * a) + noise);
        break;
    case SAMPLE_NOISE:
        fprintf(file, "%.6f,%.6f\n", a, noise);
        break;
    case SAMPLE_MIXED:
        fprintf(file, "%.6f,%.6f,%.6f,%s,%.6f,%.6f\n", a, b, junk, colours[colour], g, g + noise);
        break;
    case SAMPLE_CLASSES:
        fprintf(file, "%.6f,%.6f,%s\n", a, b, hypot(a, b) < 1.5 ? "inside" : "outside");
        break;
    }
}

const char *sample_write(const char *name, sample_kind kind, size_t rows, uint64_t seed)
{
    static const char *const headers[] = {[SAMPLE_SINC] = "x,y",
                                          [SAMPLE_NOISE] = "x,y",
                                          [SAMPLE_MIXED] = "a,b,junk,kind,g,y",
                                          [SAMPLE_CLASSES] = "a,b,place"};
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "%s\n", headers[kind]);
    kpca_random random = kpca_random_start(seed, KPCA_STREAM_SAMPLE, 0);
    for (size_t i = 0; i < rows; i++) {
        write_row(file, kind, &random);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}
