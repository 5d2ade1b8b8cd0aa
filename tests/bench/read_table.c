/* For `make bench`: reads a table as `analyze` does, and prints its rows and a checksum. */
#include "dataset/dataset.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint64_t sum_of_bits(const double *values, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        sum += bits;
    }
    return sum;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: read_table TABLE\n", stderr);
        return 2;
    }
    const kpca_dataset_options options = {.path = argv[1]};
    const kpca_runtime runtime = kpca_runtime_new(0);
    kpca_dataset dataset;
    kpca_error err;
    if (kpca_dataset_read(&dataset, &options, &runtime, NULL, &err) != KPCA_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    const kpca_matrix *x = &dataset.train.x;
    const uint64_t checksum =
        sum_of_bits(x->data, x->rows * x->cols) + sum_of_bits(dataset.train.y.data, x->rows);
    printf("{\"rows\": %zu, \"checksum\": \"%016" PRIx64 "\"}\n", x->rows, checksum);
    kpca_dataset_free(&dataset);
    return 0;
}
