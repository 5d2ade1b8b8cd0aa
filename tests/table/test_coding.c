#include "reading.h"

static json_t *example(void)
{
    (void)rows_of("id;c;d;w;y\n1;red;31/01/2024;1,5 kg;no\n2;blue;30/01/2024;2 "
                  "kg;yes\n3;red;01/01/2024;4 kg;no\n");
    return kpca_coding_to_json(&last.data.coding);
}

static void matrix_columns_know_their_source(void **state)
{
    (void)state;
    json_decref(example());
    const kpca_coding *coding = &last.data.coding;
    const char *level = NULL;
    assert_int_equal(kpca_coding_width(coding), 4);
    assert_string_equal(kpca_coding_source(coding, 1, &level)->name, "c");
    assert_string_equal(level, "red");
    assert_string_equal(kpca_coding_source(coding, 3, &level)->name, "w");
    assert_null(level);
    assert_null(kpca_coding_source(coding, 4, &level));
}

static void a_restored_copy_reads_files_alike(void **state)
{
    (void)state;
    json_t *json = example();
    kpca_coding restored;
    assert_ok(kpca_coding_from_json(&restored, json, NULL));
    kpca_coding_free(&last.data.coding);
    assert_ok(kpca_coding_copy(&last.data.coding, &restored, NULL));
    kpca_coding_free(&restored);
    assert_string_equal(streamed("w;d;c;y\n1,250 kg;02/01/1970;blue;yes\n"), "1 0 86400 1.25 > 1");
    json_decref(json);
}

static void invalid_json_is_refused_by_key(void **state)
{
    (void)state;
    enum {
        TOP,
        INPUT,
        TARGET
    };
    const struct {
        int where;
        const char *key, *value;
    } faults[] = {{TOP, "file_columns", "-1"},
                  {TOP, "delimiter", "\"ab\""},
                  {TOP, "decimal", "\"x\""},
                  {TOP, "date_order", "1"},
                  {TOP, "inputs", "[]"},
                  {INPUT, "name", "\"a\\u0000b\""},
                  {INPUT, "kind", "\"other\""},
                  {INPUT, "position", "5"},
                  {INPUT, "position", "4"},
                  {INPUT, "position", "2"},
                  {INPUT, "unit", "3"},
                  {INPUT, "levels", "[]"},
                  {INPUT, "levels", "[\"b\", \"a\"]"},
                  {INPUT, "levels", "[1]"},
                  {TARGET, "levels", "[\"a\"]"},
                  {TARGET, "levels", "[\"a\", \"a\"]"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        json_t *json = example();
        json_t *objects[] = {json, json_array_get(json_object_get(json, "inputs"), 0),
                             json_object_get(json, "target")};
        json_t *value = json_loads(faults[i].value, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        assert_int_equal(json_object_set_new(objects[faults[i].where], faults[i].key, value), 0);
        kpca_coding coding;
        assert_int_equal(kpca_coding_from_json(&coding, json, &last.err), KPCA_ERR_INPUT);
        assert_contains(last.err.message, faults[i].key);
        assert_null(coding.inputs);
        json_decref(json);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrix_columns_know_their_source),
        cmocka_unit_test(a_restored_copy_reads_files_alike),
        cmocka_unit_test(invalid_json_is_refused_by_key),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
