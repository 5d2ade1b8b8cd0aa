#include "base/random.h"
#include "csv/field.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static kpca_field field_of(const char *text, kpca_notation notation)
{
    const kpca_field field = kpca_read_field(text, &notation);
    return field;
}

typedef struct {
    const char *text;
    double value;
} example;

static void check_examples(const example *examples, size_t count, kpca_field_kind kind)
{
    for (size_t i = 0; i < count; i++) {
        const kpca_field field = field_of(examples[i].text, (kpca_notation){0});
        if (field.kind != kind || field.ambiguous || field.value != examples[i].value) {
            fail_msg("%s reads as %.17g, of kind %d", examples[i].text, field.value, field.kind);
        }
    }
}

static void check_kind(const char *const *texts, size_t count, kpca_field_kind kind)
{
    for (size_t i = 0; i < count; i++) {
        if (kpca_kind_of_text(texts[i], NULL) != kind) {
            fail_msg("%s is of kind %d", texts[i], kpca_kind_of_text(texts[i], NULL));
        }
    }
}

static void numbers_are_read_in_every_spelling(void **state)
{
    (void)state;
    const example examples[] = {{"+7", 7},
                                {"007", 7},
                                {".5", .5},
                                {"3504.", 3504},
                                {"-1,5", -1.5},
                                {"0,123", .123},
                                {"1.5E+3", 1500},
                                {"1.5D-3", 1.5e-3},
                                {"1,5e3", 1500},
                                {"0.1234-100", 0.1234e-100},
                                {"1,234.5", 1234.5},
                                {"1.234,5", 1234.5},
                                {"1,234,567", 1234567},
                                {"12,34,567", 1234567},
                                {"1 234,5", 1234.5},
                                {"1\u00A0234", 1234},
                                {"1'234.5", 1234.5},
                                {"\u22122.5", -2.5},
                                {"(2.5)", -2.5},
                                {"2.5-", -2.5},
                                {"１２．５", 12.5},
                                {"1e-999", 0},
                                {"4.9e-324", 4.9e-324},
                                {"9007199254740993", 9007199254740992.0},
                                {"1e23", 1e23}};
    check_examples(examples, COUNT_OF(examples), KPCA_FIELD_NUMBER);
    const example quantities[] = {{"$1,234.50", 1234.5}, {"-$5", -5},      {"$-5", -5},
                                  {"($5)", -5},          {"12,5 €", 12.5}, {"45%", 45},
                                  {"9.8 m/s2", 9.8}};
    check_examples(quantities, COUNT_OF(quantities), KPCA_FIELD_QUANTITY);
}

static void near_misses_are_words(void **state)
{
    (void)state;
    const char *const words[] = {"-",          ".",
                                 "e5",         "1e+",
                                 "--1",        "1.2.3",
                                 "1,23,4",     "1 2",
                                 "0x1F",       "1st",
                                 "10-19",      "<5",
                                 "(5",         "inf",
                                 "1e999",      "None",
                                 "Na",         "#DIV/0!",
                                 "2023-02-29", "13/13/2024",
                                 "25:00",      "12:60",
                                 "May",        "May 5",
                                 "1 2 2024",   "2024-01-31 noon"};
    check_kind(words, COUNT_OF(words), KPCA_FIELD_WORD);
    const char *const missing[] = {"", "NA", "NaN", "nan", "?", "#N/A", "null", "NULL", "n/a"};
    check_kind(missing, COUNT_OF(missing), KPCA_FIELD_MISSING);
}

/* date -u -d '2024-01-31' +%s gives 1706659200. */
static void dates_are_read_in_every_spelling(void **state)
{
    (void)state;
    const double day = 1706659200, first = day - 30 * 86400, time = 13 * 3600 + 5 * 60;
    const example examples[] = {{"2024-01-31", day},
                                {"2024/1/31", day},
                                {"31.01.2024", day},
                                {"31/01/24", day},
                                {"1/31/2024", day},
                                {"31 Jan 2024", day},
                                {"31-JAN-24", day},
                                {"31JAN2024", day},
                                {"January 31st, 2024", day},
                                {"2024年1月31日", day},
                                {"01.01.2024", first},
                                {"1/1/2024", first},
                                {"2024-01", first},
                                {"Jan 2024", first},
                                {"2024Q1", first},
                                {"2024M01", first},
                                {"2024-W05", day - 2 * 86400},
                                {"2024-01-31 13:05:07,5", day + time + 7.5},
                                {"2024-01-31_13-05-00", day + time},
                                {"2024:01:31 13:05:00", day + time},
                                {"2024-01-31T13:05", day + time},
                                {"2024-01-31 13:05:07.5Z", day + time + 7.5},
                                {"2024-01-31T14:35:00+01:30", day + time},
                                {"1/31/2024 1:05 PM", day + time},
                                {"1/31/2024 12:00:00 am", day},
                                {"20240131T130500Z", day + time},
                                {"Wed, 31 Jan 2024 13:05:00 GMT", day + time},
                                {"Wed Jan 31 13:05:00 2024", day + time},
                                {"13:05", time},
                                {"1969-12-31", -86400}};
    check_examples(examples, COUNT_OF(examples), KPCA_FIELD_DATE);
}

static void the_calendar_agrees_with_the_c_library(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(1, KPCA_STREAM_SAMPLE, 0);
    for (int i = 0; i < 5000; i++) {
        const time_t seconds = (time_t)((kpca_random_uniform(&random) - 0.5) * 4e10);
        struct tm parts;
        char text[64];
        assert_true(strftime(text, sizeof text,
                             i % 2 ? "%Y-%m-%d %H:%M:%S" : "%d %B %Y %I:%M:%S %p",
                             gmtime_r(&seconds, &parts)) > 0);
        check_examples(&(example){text, (double)seconds}, 1, KPCA_FIELD_DATE);
    }
}

static void ambiguity_waits_for_the_notation(void **state)
{
    (void)state;
    const char *const texts[] = {"1,234", "1.234", "01/02/2024", "24-01-31"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_true(field_of(texts[i], (kpca_notation){0}).ambiguous);
    }
    assert_true(field_of("1,234", (kpca_notation){.point_by_default = true}).ambiguous);
    assert_close(field_of("1,234", (kpca_notation){.decimal = '.'}).value, 1234, 0);
    assert_close(field_of("1,234", (kpca_notation){.decimal = ','}).value, 1.234, 0);
    assert_close(field_of("01/02/1970", (kpca_notation){.dates = KPCA_DATES_DAY_FIRST}).value,
                 31 * 86400, 0);
    assert_close(field_of("01/02/1970", (kpca_notation){.dates = KPCA_DATES_MONTH_FIRST}).value,
                 86400, 0);
}

static void check_against_strtod(const char *text)
{
    const kpca_field field = field_of(text, (kpca_notation){.decimal = '.'});
    if (field.kind != KPCA_FIELD_NUMBER || field.value != strtod(text, NULL)) {
        fail_msg("%s reads as %.17g", text, field.value);
    }
}

/* The hard cases lie at or near the midpoint of two doubles. */
static void numbers_are_correctly_rounded(void **state)
{
    (void)state;
    kpca_random random = kpca_random_start(2, KPCA_STREAM_SAMPLE, 0);
    char text[1024];
    for (int i = 0; i < 100000; i++) {
        const int range = i % 8 ? 60 : 1000;
        const double x = ldexp(kpca_random_uniform(&random),
                               (int)kpca_random_below(&random, 2 * (size_t)range) - range);
        const long double midpoint = ((long double)x + nextafter(x, INFINITY)) / 2;
        (void)snprintf(text, sizeof text, "%.*Le", i % 100 ? 10 + i % 11 : 900, midpoint);
        check_against_strtod(text);
        if (i % 100 == 0) {
            strchr(text, 'e')[-1] = '1';
            check_against_strtod(text);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_in_every_spelling),
        cmocka_unit_test(near_misses_are_words),
        cmocka_unit_test(dates_are_read_in_every_spelling),
        cmocka_unit_test(the_calendar_agrees_with_the_c_library),
        cmocka_unit_test(ambiguity_waits_for_the_notation),
        cmocka_unit_test(numbers_are_correctly_rounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
