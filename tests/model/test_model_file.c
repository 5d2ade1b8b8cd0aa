/* A damaged or foreign model file is refused by name. */
#include "base/text.h"
#include "support/check.h"
#include "support/scratch.h"

#include <string.h>
#include <zlib.h>

static const char version1[] = "tests/fixtures/version1_classes.model";
static const char version2[] = "tests/fixtures/version2/two_classes.model";
static const char with_leaves[] = "tests/fixtures/version2/leaves.model";

static void assert_load_fails(const char *bytes, size_t length, const char *part)
{
    const char *path = scratch_write_bytes("bad.model", bytes, length);
    kpca_model *model = NULL;
    kpca_error err;
    assert_int_equal(kpca_model_load(path, &model, &err), KPCA_ERR_INPUT);
    assert_null(model);
    assert_contains(err.message, "bad.model");
    assert_contains(err.message, part);
}

static void check_truncations(const char *fixture)
{
    size_t length = 0;
    const char *bytes = scratch_read(fixture, &length);
    for (size_t kept = 0; kept < length; kept++) {
        assert_load_fails(bytes, kept, "truncated");
    }
}

static void check_altered_bytes(const char *fixture)
{
    size_t length = 0;
    char *bytes = scratch_read(fixture, &length);
    for (size_t i = 0; i < length; i++) {
        bytes[i] ^= 0x40;
        assert_load_fails(bytes, length,
                          i < strlen("kpca-repro model ") ? "not a model" : "altered");
        bytes[i] ^= 0x40;
    }
    assert_load_fails(bytes, length + 1, "altered");
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    check_truncations(version1);
    check_truncations(version2);
}

static void every_altered_byte_is_refused(void **state)
{
    (void)state;
    check_altered_bytes(version1);
    check_altered_bytes(version2);
}

static void a_newer_version_asks_for_an_upgrade(void **state)
{
    (void)state;
    const char newer[] = "kpca-repro model 12\nanything";
    assert_load_fails(newer, sizeof newer, "newer model file, of version 12");
}

/* As another program might write it: the fixture with one change, and a checksum that matches. */
static void assert_change_fails(const char *fixture, const char *from, size_t from_length,
                                const char *to, const char *part)
{
    size_t length = 0;
    const char *bytes = scratch_read(fixture, &length);
    const char *found = memmem(bytes, length, from, from_length);
    assert_non_null(found);
    const char *rest = found + from_length;
    kpca_text file = {0};
    kpca_text_append(&file, bytes, (size_t)(found - bytes));
    kpca_text_add(&file, to);
    kpca_text_append(&file, rest, (size_t)(bytes + length - 4 - rest));
    const uLong checksum = crc32_z(0, (const Bytef *)file.data, file.length);
    for (int byte = 0; byte < 4; byte++) {
        kpca_text_append(&file, &(char){(char)(checksum >> (8 * byte))}, 1);
    }
    assert_load_fails(file.data, file.length, part);
    kpca_text_free(&file);
}

static void an_invalid_header_is_refused_despite_its_checksum(void **state)
{
    (void)state;
    const char *changes[][3] = {
        {"\"linear\"", "\"cubic\"", "\"kernel\""},
        {"\"linear\"", "\"gaussian\"", "\"kernel\""},
        {"\"ridge\"", "3", "\"estimator\""},
        {"\"centered\":true", "\"centered\":1", "\"centered\""},
        {"\"intercept\"", "\"other\"", "\"intercept\""},
        {"\"rank\":2", "\"rank\":3", "sizes"},
        {"\"rank\":2", "\"rank\":-1", "\"rank\""},
        {"\"basis\":2", "\"basis\":-2", "\"basis\""},
        {"\"basis\":2", "\"basis\":2000000000", "sizes"},
        {"[0,1]", "[0,2]", "\"basis_columns\""},
        {"[0,1]", "[0]", "\"basis_columns\""},
        {"\"coding\"", "\"other\"", "not valid"},
        {"{", "", "not JSON"},
        {"}\n", "}\nx", "not a header followed by arrays"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_change_fails(version1, changes[i][0], strlen(changes[i][0]), changes[i][1],
                            changes[i][2]);
    }
    /* The first array starts with a shift of 0. */
    assert_change_fails(version1, "}\n\0\0\0\0\0\0\0\0", 10, "}\n\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F",
                        "not finite");
}

/* A reader passes over an array of another name, and must then notice what it lacks. */
static void a_model_that_lacks_a_needed_array_is_refused(void **state)
{
    (void)state;
    const char *const needed[] = {
        "\"scaling\"",        "\"stretch\"",         "\"input_summary\"", "\"anchors\"",
        "\"score_weights\"",  "\"mean_factors\"",    "\"leaf_anchors\"",  "\"leaf_splits\"",
        "\"leaf_members\"",   "\"reference_units\"", "\"noise_factors\"", "\"scaled_residuals\"",
        "\"missing_factors\""};
    for (size_t k = 0; k < COUNT_OF(needed); k++) {
        assert_change_fails(with_leaves, needed[k], strlen(needed[k]), "\"other\"",
                            "do not fit together");
    }
}

static void a_missing_file_or_a_folder_is_named(void **state)
{
    (void)state;
    kpca_model *model = NULL;
    kpca_error err;
    assert_int_equal(kpca_model_load(scratch_path("none"), &model, &err), KPCA_ERR_IO);
    assert_contains(err.message, "No such file");
    assert_int_equal(kpca_model_load(scratch_path("."), &model, &err), KPCA_ERR_IO);
    assert_contains(err.message, "directory");
    assert_int_equal(kpca_model_load(NULL, &model, &err), KPCA_ERR_USAGE);
    assert_int_equal(kpca_model_save(NULL, "file", &err), KPCA_ERR_USAGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(every_altered_byte_is_refused),
        cmocka_unit_test(a_newer_version_asks_for_an_upgrade),
        cmocka_unit_test(an_invalid_header_is_refused_despite_its_checksum),
        cmocka_unit_test(a_model_that_lacks_a_needed_array_is_refused),
        cmocka_unit_test(a_missing_file_or_a_folder_is_named),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
