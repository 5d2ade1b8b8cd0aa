#include "base/array_file.h"
#include "support/check.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

static const kpca_file_format format = {.magic = "test file ",
                                        .version = 2,
                                        .first_with_names = 2,
                                        .noun = "sample",
                                        .writer = "the test",
                                        .remedy = "write it again"};

/* 1 and -2 as little-endian doubles. */
#define TWO_VALUES "\0\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\0\xc0"
#define PAIR_LISTED "{\"name\":\"pair\",\"shape\":[2,1]}"

typedef struct {
    char bytes[512];
    size_t length;
} small_file;

static small_file with_checksum(const char *lines, const char *values, size_t value_bytes)
{
    small_file file = {.length = strlen(lines) + value_bytes};
    memcpy(file.bytes, lines, strlen(lines));
    memcpy(file.bytes + strlen(lines), values, value_bytes);
    const uLong checksum = crc32_z(0, (const Bytef *)file.bytes, file.length);
    for (size_t k = 0; k < 4; k++) {
        file.bytes[file.length++] = (char)(checksum >> 8 * k);
    }
    return file;
}

static kpca_status read_pair(void *pair, const kpca_array_file *file, kpca_error *err)
{
    return file->version == 1 ? kpca_array_file_values(file, 0, 2, pair, err)
                              : kpca_array_file_read(file, "pair", 2, 1, pair, 2, err);
}

static void assert_refused(small_file file, const char *message)
{
    double pair[2];
    kpca_error err;
    assert_int_equal(
        kpca_array_file_from_bytes(&format, file.bytes, file.length, read_pair, pair, &err),
        KPCA_ERR_INPUT);
    assert_contains(err.message, message);
}

static void files_and_buffers_hold_the_documented_bytes(void **state)
{
    (void)state;
    const small_file expected =
        with_checksum("test file 2\n{\"written_by\":\"kpca-repro " KPCA_VERSION "\",\"key\":7,"
                      "\"arrays\":[{\"name\":\"row\",\"shape\":[1,2]},"
                      "{\"name\":\"none\",\"shape\":[0,3]}]}\n",
                      TWO_VALUES, 16);
    const double strided[] = {1, 99, -2};
    const kpca_named_array arrays[] = {{"row", {strided, 1, 2, 2}}, {"none", {NULL, 0, 3, 0}}};
    const kpca_file_contents contents = {json_pack("{si}", "key", 7), arrays, 2};

    size_t length = 0;
    assert_ok(kpca_array_file_save(&format, contents, scratch_path("file"), NULL));
    const char *saved = scratch_read(scratch_path("file"), &length);
    assert_int_equal(length, expected.length);
    assert_memory_equal(saved, expected.bytes, length);

    char buffer[sizeof expected.bytes];
    assert_ok(kpca_array_file_to_bytes(&format, contents, NULL, 0, &length, NULL));
    assert_int_equal(length, expected.length);
    assert_int_equal(kpca_array_file_to_bytes(&format, contents, buffer, length - 1, &length, NULL),
                     KPCA_ERR_USAGE);
    assert_ok(kpca_array_file_to_bytes(&format, contents, buffer, length, &length, NULL));
    assert_memory_equal(buffer, expected.bytes, length);
    json_decref(contents.header);
}

static kpca_status read_second(void *matrix, const kpca_array_file *file, kpca_error *err)
{
    size_t rows = 0;
    size_t cols = 0;
    assert_false(kpca_array_file_shape(file, "third", &rows, &cols));
    return kpca_array_file_matrix(file, "second", matrix, err);
}

static void an_array_is_found_by_name_among_unknown_ones(void **state)
{
    (void)state;
    enum {
        ROWS = 5000 /* Several chunks. */
    };
    static double values[2 * ROWS];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = sin((double)i);
    }
    const kpca_named_array arrays[] = {{"first", {values, 3, 2, 3}},
                                       {"second", {values, ROWS, 2, ROWS}}};
    const kpca_file_contents contents = {json_object(), arrays, 2};
    assert_ok(kpca_array_file_save(&format, contents, scratch_path("large"), NULL));
    json_decref(contents.header);

    kpca_matrix second;
    assert_ok(kpca_array_file_load(&format, scratch_path("large"), read_second, &second, NULL));
    assert_int_equal(second.rows, ROWS);
    assert_int_equal(second.cols, 2);
    assert_memory_equal(second.data, values, sizeof values);
    kpca_matrix_free(&second);
}

static void a_version_without_names_is_read_by_position(void **state)
{
    (void)state;
    const small_file file = with_checksum("test file 1\n{}\n", TWO_VALUES, 16);
    double pair[2];
    assert_ok(kpca_array_file_from_bytes(&format, file.bytes, file.length, read_pair, pair, NULL));
    assert_close(pair[0], 1, 0);
    assert_close(pair[1], -2, 0);
    assert_refused(with_checksum("test file 1\n{}\n", TWO_VALUES, 8), "fewer numbers");
}

static void every_truncation_and_changed_byte_is_refused(void **state)
{
    (void)state;
    const small_file whole =
        with_checksum("test file 2\n{\"arrays\":[" PAIR_LISTED "]}\n", TWO_VALUES, 16);
    double pair[2];
    assert_ok(
        kpca_array_file_from_bytes(&format, whole.bytes, whole.length, read_pair, pair, NULL));
    for (size_t i = 0; i < whole.length; i++) {
        small_file damaged = whole;
        damaged.length = i;
        assert_refused(damaged, "the sample in memory is truncated or altered");
        damaged = whole;
        damaged.bytes[i] ^= 0x40;
        assert_refused(damaged, i < strlen(format.magic) ? "not a sample file" : "altered");
    }
}

static void each_fault_of_a_whole_file_is_named(void **state)
{
    (void)state;
    static const struct {
        const char *arrays, *message;
    } cases[] = {
        {"3", "does not list"},
        {"[]", "does not list"},
        {"[" PAIR_LISTED "," PAIR_LISTED "]", "does not list"},
        {"[{\"name\":\"pair\",\"shape\":[-2,-1]}]", "does not list"},
        {"[{\"name\":\"pair\",\"shape\":[2]}]", "does not list"},
        {"[{\"shape\":[2,1]}]", "does not list"},
        {"[{\"name\":\"a\",\"shape\":[4294967296,4294967296]}," PAIR_LISTED "]", "does not list"},
        {"[{\"name\":\"other\",\"shape\":[2,1]}]", "lacks the array \"pair\"; write it again"},
        {"[{\"name\":\"pair\",\"shape\":[1,2]}]", "is 1 by 2, not 2 by 1"},
        {"[", "not JSON"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char lines[256];
        snprintf(lines, sizeof lines, "test file 2\n{\"arrays\":%s}\n", cases[i].arrays);
        assert_refused(with_checksum(lines, TWO_VALUES, 16), cases[i].message);
    }
    const char *lines = "test file 2\n{\"arrays\":[" PAIR_LISTED "]}\n";
    assert_refused(with_checksum(lines, TWO_VALUES, 15), "not a header followed by arrays");
    assert_refused(with_checksum(lines, "\0\0\0\0\0\0\xf0\x7f" TWO_VALUES, 16), "not finite");
    assert_refused(with_checksum("test file 3\n", "", 0), "of version 3");
}

static void a_missing_file_is_named(void **state)
{
    (void)state;
    double pair[2];
    kpca_error err;
    assert_int_equal(kpca_array_file_load(&format, scratch_path("absent"), read_pair, pair, &err),
                     KPCA_ERR_IO);
    assert_contains(err.message, "absent: No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_and_buffers_hold_the_documented_bytes),
        cmocka_unit_test(an_array_is_found_by_name_among_unknown_ones),
        cmocka_unit_test(a_version_without_names_is_read_by_position),
        cmocka_unit_test(every_truncation_and_changed_byte_is_refused),
        cmocka_unit_test(each_fault_of_a_whole_file_is_named),
        cmocka_unit_test(a_missing_file_is_named),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
