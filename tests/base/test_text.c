#include "base/notes.h"
#include "base/random.h"
#include "base/text.h"
#include "support/check.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void short_numbers_stay_short(void **state)
{
    (void)state;
    const struct {
        double value;
        const char *text;
    } cases[] = {{0.2, "0.2"},       {-1040, "-1040"}, {0, "0"},
                 {1e-300, "1e-300"}, {1e22, "1e+22"},  {0.1 + 0.2, "0.30000000000000004"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[KPCA_NUMBER_SIZE];
        assert_int_equal(kpca_format_number(cases[i].value, text), strlen(cases[i].text));
        assert_string_equal(text, cases[i].text);
    }
}

static void every_number_reads_back_exactly(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(1, KPCA_STREAM_SAMPLE, 0);
    for (int i = 0; i < 100000; i++) {
        const int range = i % 2 ? 1020 : 60;
        const int exponent = (int)kpca_random_below(&random, 2 * (size_t)range) - range;
        const double value = i % 5 ? ldexp(kpca_random_normal(&random), exponent)
                                   : nextafter(pow(10, exponent % 20), i % 3 ? 0 : DBL_MAX);
        char text[KPCA_NUMBER_SIZE];
        (void)kpca_format_number(value, text);
        assert_close(strtod(text, NULL), value, 0);
    }
}

static void text_grows_as_it_is_added_to(void **state)
{
    (void)state;
    kpca_text text = {0};
    for (int i = 0; i < 1000; i++) {
        kpca_text_printf(&text, "%03d", i);
        kpca_text_add(&text, ",");
    }
    assert_int_equal(text.length, 4000);
    assert_string_equal(text.data + 3992, "998,999,");
    kpca_text_free(&text);
}

static void a_long_message_is_cut_between_characters(void **state)
{
    (void)state;
    kpca_text accents = {0};
    for (int i = 0; i < 2000; i++) {
        kpca_text_add(&accents, "\xC3\xA9");
    }
    kpca_error err;
    assert_int_equal(kpca_fail(&err, KPCA_ERR_INPUT, "%s", accents.data), KPCA_ERR_INPUT);
    assert_int_equal(strlen(err.message), sizeof err.message - 2);
    kpca_text_free(&accents);
}

static void a_note_replaces_one_with_its_code(void **state)
{
    (void)state;
    static kpca_notes notes;
    kpca_notes_add(&notes, KPCA_NOTE, "first", "%d", 1);
    kpca_notes_add(&notes, KPCA_NOTE, "second", "%d", 2);
    kpca_notes_add(&notes, KPCA_WARNING, "first", "%d", 3);
    assert_int_equal(notes.count, 2);
    assert_string_equal(kpca_notes_find(&notes, "first")->message, "3");
    assert_null(kpca_notes_find(&notes, "third"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_numbers_stay_short),
        cmocka_unit_test(every_number_reads_back_exactly),
        cmocka_unit_test(text_grows_as_it_is_added_to),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(a_note_replaces_one_with_its_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
