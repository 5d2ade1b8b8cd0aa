/* An input is three bytes of options, a training file and, after a form feed, a file of
 * new rows. */
#include "harness.h"

#include "dataset/dataset.h"

#include <string.h>

static kpca_dataset_options options_of(unsigned first, unsigned second, unsigned third)
{
    static const char *const columns[] = {NULL, "1", "y", "2,a,3-4"};
    kpca_dataset_options options = {.dialect.header = (kpca_header_choice)(first % 3),
                                    .dialect.decimal = "\0\0.,"[first / 3 % 4],
                                    .dialect.delimiter = "\0\0\0, "[first / 12 % 5],
                                    .dialect.skip = first / 60 % 2,
                                    .dialect.dates = (kpca_date_order)(first / 120),
                                    .target = columns[second % 4],
                                    .precomputed = (second & 16) != 0,
                                    .holdout = second & 32 ? 0.3 : 0,
                                    .task = (kpca_task_choice)(second / 64 % 3)};
    const char **lists[] = {&options.ignore, &options.columns, &options.signal};
    if (second / 4 % 4 > 0) {
        *lists[second / 4 % 4 - 1] = columns[1 + first % 3];
    }
    options.dialect.transpose = (third & 1) != 0;
    options.dialect.missing = third & 2 ? "-9,ND" : NULL;
    options.dialect.encoding = third & 4 ? "cp1251" : NULL;
    options.impute = (third & 8) != 0;
    options.group = third & 16 ? "1" : NULL;
    options.color = third & 32 ? "2" : NULL;
    options.targets = third / 64 == 1 && !options.target ? "2-3" : NULL;
    options.no_target = third / 64 == 2 && !options.target;
    return options;
}

static void check_rows(const kpca_rows *rows, const kpca_coding *coding, bool impute)
{
    require(rows->x.rows == 0 || rows->x.cols == kpca_coding_width(coding),
            "rows have the coding's width");
    require((impute || kpca_view_is_finite(kpca_view_of(&rows->x))) &&
                kpca_view_is_finite(kpca_view_of(&rows->y)),
            "rows are finite");
}

static void check_coding(const kpca_coding *coding)
{
    kpca_text json = {0};
    kpca_coding_to_json(&json, coding);
    kpca_coding restored;
    require(kpca_coding_from_json(&restored, json.data, NULL) == KPCA_OK, "a coding can be saved");
    kpca_coding_free(&restored);
    kpca_text_free(&json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3) {
        return 0;
    }
    const uint8_t *text = data + 3, *end = data + size;
    const uint8_t *feed = memchr(text, '\f', size - 3);

    /* Seeds start with "000" for the defaults. */
    kpca_dataset_options options =
        options_of(data[0] ^ (unsigned)'0', data[1] ^ (unsigned)'0', data[2] ^ (unsigned)'0');
    options.path = memory_file(text, (size_t)((feed ? feed : end) - text));
    const kpca_runtime runtime = kpca_runtime_new(1);
    kpca_dataset dataset;
    kpca_error err = {{0}};
    const kpca_status status = kpca_dataset_read(&dataset, &options, &runtime, NULL, &err);
    check_outcome(status, &err);
    if (status == KPCA_OK) {
        require(dataset.train.x.rows >= 2 && dataset.train.x.cols >= 1,
                "there is data to train on");
        require(!options.precomputed || dataset.train.x.rows == dataset.train.x.cols,
                "a kernel matrix is square");
        check_rows(&dataset.train, &dataset.coding, options.impute);
        check_rows(&dataset.test, &dataset.coding, options.impute);
        check_coding(&dataset.coding);
        const char *path = feed ? memory_file(feed + 1, (size_t)(end - feed - 1)) : options.path;
        stream_file(path, &options.dialect, &dataset.coding);
    }
    kpca_dataset_free(&dataset);
    return 0;
}
