#include "support/reading.h"

static const char *json_of_coding(void)
{
    start_spelling();
    kpca_coding_to_json(&last.spelled, &last.data.coding);
    return last.spelled.data;
}

static kpca_status load(const char *json)
{
    kpca_coding_free(&last.data.coding);
    return kpca_coding_from_json(&last.data.coding, json, &last.err);
}

/* The text is what version 1.0.0 stores for a table. */
static void version_1_is_read_and_survives_being_written_again(void **state)
{
    (void)state;
    const char *const released =
        "{\"file_columns\":5,\"has_header\":true,\"delimiter\":\";\",\"decimal\":\",\","
        "\"date_order\":\"dmy\",\"zero_based\":false,\"inputs\":[{\"name\":\"c\",\"position\":1,"
        "\"kind\":\"category\",\"levels\":[\"blue\",\"red\"]},{\"name\":\"d\",\"position\":2,"
        "\"kind\":\"date\",\"has_days\":true},{\"name\":\"w\",\"position\":3,\"kind\":\"number\","
        "\"unit\":\"kg\"}],\"target\":{\"name\":\"y\",\"position\":4,\"kind\":\"category\","
        "\"levels\":[\"no\",\"yes\"]}}";
    assert_ok(load(released));
    assert_ok(load(json_of_coding()));
    assert_string_equal(streamed("w;d;c;y\n1,250 kg;02/01/1970;blue;yes\n"), "1 0 86400 1.25 > 1");
}

static void a_model_needs_no_training_file(void **state)
{
    (void)state;
    assert_ok(load("{\"inputs\":[{\"name\":\"x1\"},{\"name\":\"x2\"}],"
                   "\"targets\":[{\"name\":\"y\"}],\"named\":false}"));
    assert_string_equal(column_names(), "x1|x2 > y");
    assert_string_equal(streamed("b,a\n1,2\n"), "1 2");
    assert_string_equal(streamed("1,2,3\n"), "1 2 > 3");
    assert_ok(load("{\"inputs\":[{\"name\":\"a\"},{\"name\":\"b\"}],\"named\":true}"));
    assert_string_equal(streamed("b,a\n1,2\n"), "2 1");
    assert_string_equal(streamed("1,2\n"), "1 2");
}

#define INPUT "\"inputs\":[{\"name\":\"a\""
#define CLASSES "\"name\":\"y\",\"kind\":\"category\",\"levels\":"

static void invalid_json_is_refused_by_key(void **state)
{
    (void)state;
    const struct {
        const char *key, *json;
    } faults[] = {
        {"inputs", "[1]"},
        {"file_columns", "{" INPUT "}],\"file_columns\":-1}"},
        {"file_columns", "{" INPUT "}],\"file_columns\":0}"},
        {"decimal", "{\"decimal\":\"x\"}"},
        {"date_order", "{\"date_order\":\"ymd\"}"},
        {"inputs", "{\"inputs\":[]}"},
        {"name", "{\"inputs\":[{}]}"},
        {"kind", "{" INPUT ",\"kind\":\"other\"}]}"},
        {"position", "{" INPUT ",\"position\":2}]}"},
        {"levels", "{" INPUT ",\"kind\":\"category\",\"levels\":[]}]}"},
        {"levels", "{" INPUT ",\"kind\":\"category\",\"levels\":[1]}]}"},
        {"levels", "{" INPUT "}],\"target\":{" CLASSES "[\"a\"]}}"},
        {"kind", "{" INPUT "}],\"targets\":[{\"name\":\"z\"},{" CLASSES "[\"a\",\"b\"]}]}"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_int_equal(load(faults[i].json), KPCA_ERR_INPUT);
        assert_contains(last.err.message, faults[i].key);
        assert_null(last.data.coding.inputs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_is_read_and_survives_being_written_again),
        cmocka_unit_test(a_model_needs_no_training_file),
        cmocka_unit_test(invalid_json_is_refused_by_key),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
