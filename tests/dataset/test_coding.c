#include "report/escape.h"
#include "support/reading.h"

static void read_example(void)
{
    (void)rows_of("id;c;d;w;y\n1;red;31/01/2024;1,5 kg;no\n2;blue;30/01/2024;2 "
                  "kg;yes\n3;red;01/01/2024;4 kg;no\n");
}

static const char *json_of_coding(void)
{
    start_spelling();
    kpca_coding_to_json(&last.spelled, &last.data.coding);
    return last.spelled.data;
}

static kpca_status load(const char *json, size_t width, size_t targets)
{
    kpca_coding_free(&last.data.coding);
    return kpca_coding_from_json(&last.data.coding, json, width, targets, &last.err);
}

static void matrix_columns_know_their_source(void **state)
{
    (void)state;
    read_example();
    const kpca_coding *coding = &last.data.coding;
    const char *level = NULL;
    assert_int_equal(kpca_coding_width(coding), 4);
    assert_string_equal(kpca_coding_source(coding, 1, &level)->name, "c");
    assert_string_equal(level, "red");
    assert_string_equal(kpca_coding_source(coding, 3, &level)->name, "w");
    assert_null(level);
}

/* The text is what version 1.0.0 stores for the example. */
static void the_json_of_one_target_is_that_of_version_1(void **state)
{
    (void)state;
    const char *const released =
        "{\"file_columns\":5,\"has_header\":true,\"delimiter\":\";\",\"decimal\":\",\","
        "\"date_order\":\"dmy\",\"zero_based\":false,\"inputs\":[{\"name\":\"c\",\"position\":1,"
        "\"kind\":\"category\",\"levels\":[\"blue\",\"red\"]},{\"name\":\"d\",\"position\":2,"
        "\"kind\":\"date\",\"has_days\":true},{\"name\":\"w\",\"position\":3,\"kind\":\"number\","
        "\"unit\":\"kg\"}],\"target\":{\"name\":\"y\",\"position\":4,\"kind\":\"category\","
        "\"levels\":[\"no\",\"yes\"]}}";
    read_example();
    assert_string_equal(json_of_coding(), released);
    assert_ok(load(released, 4, 0));
    assert_string_equal(streamed("w;d;c;y\n1,250 kg;02/01/1970;blue;yes\n"), "1 0 86400 1.25 > 1");
}

static void a_model_needs_no_training_file(void **state)
{
    (void)state;
    assert_ok(load(NULL, 2, 1));
    assert_string_equal(column_names(), "x1|x2 > y");
    assert_string_equal(streamed("b,a\n1,2\n"), "1 2");
    assert_string_equal(streamed("1,2,3\n"), "1 2 > 3");
    assert_ok(load("{\"inputs\":[{\"name\":\"a\"},{\"name\":\"b\"}]}", 2, 1));
    assert_string_equal(streamed("b,a\n1,2\n"), "2 1");
    assert_string_equal(streamed("1,2\n"), "1 2");
}

static void invalid_json_is_refused_by_key(void **state)
{
    (void)state;
    const struct {
        const char *key, *json;
    } faults[] = {
        {"coding", "[1]"},
        {"coding", "{\"inputs\":[{\"name\":\"a\\u0000b\"}]}"},
        {"file_columns", "{\"file_columns\":-1}"},
        {"file_columns", "{\"file_columns\":1}"},
        {"delimiter", "{\"delimiter\":\"ab\"}"},
        {"decimal", "{\"decimal\":\"x\"}"},
        {"date_order", "{\"date_order\":1}"},
        {"missing", "{\"missing\":1}"},
        {"inputs", "{\"inputs\":[]}"},
        {"inputs", "{\"inputs\":[{},{}]}"},
        {"kind", "{\"inputs\":[{\"kind\":\"other\"}]}"},
        {"position", "{\"inputs\":[{\"position\":2}]}"},
        {"unit", "{\"inputs\":[{\"unit\":3}]}"},
        {"levels", "{\"inputs\":[{\"kind\":\"category\",\"levels\":[]}]}"},
        {"levels", "{\"inputs\":[{\"kind\":\"category\",\"levels\":[1]}]}"},
        {"levels", "{\"target\":{\"kind\":\"category\",\"levels\":[\"a\"]}}"},
        {"kind", "{\"targets\":[{},{\"kind\":\"category\",\"levels\":[\"a\",\"b\"]}]}"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_int_equal(load(faults[i].json, 1, 1), KPCA_ERR_INPUT);
        assert_contains(last.err.message, faults[i].key);
        assert_null(last.data.coding.inputs);
    }
}

static const char *spelled(const double *entries)
{
    const kpca_view row = {entries, 1, kpca_coding_width(&last.data.coding), 1};
    start_spelling();
    kpca_coding_spell_row(&last.spelled, &last.data.coding, entries ? &row : NULL,
                          kpca_add_csv_field);
    return last.spelled.data;
}

/* date -u -d 2024-01-31 +%s gives 1706659200. */
static void a_row_is_spelled_back_as_the_file_had_it(void **state)
{
    (void)state;
    (void)rows_of("\"c,1\",day,time,share,w,y\n\"a,b\",2024-01-30,10:00,5%,1 kg,1\n"
                  "red,2024-01-31,11:00,7%,2 kg,2\nred,2024-01-02,12:00,8%,4 kg,4\n");
    assert_string_equal(spelled(NULL), "\"c,1\",day,time,share,w");
    assert_string_equal(spelled((double[]){0.6, 0.4, 1706659200, 3661.4, -2.5, 3}),
                        "\"a,b\",2024-01-31,01:01:01,-2.5%,3");
    assert_string_equal(spelled((double[]){-1, -0.5, 1706659199, 0, NAN, 1e-3}),
                        "red,2024-01-30 23:59:59,00:00:00,NA,0.001");
    assert_string_equal(streamed("red,2024-01-30 23:59:59,00:00:00,-2.5%,0.001\n"),
                        "0 1 1706659199 0 -2.5 0.001");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrix_columns_know_their_source),
        cmocka_unit_test(the_json_of_one_target_is_that_of_version_1),
        cmocka_unit_test(a_model_needs_no_training_file),
        cmocka_unit_test(invalid_json_is_refused_by_key),
        cmocka_unit_test(a_row_is_spelled_back_as_the_file_had_it),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
