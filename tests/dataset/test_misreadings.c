/* Files that are easily read wrongly without a word. */
#include "support/reading.h"

#include <stdio.h>
#include <zlib.h>

static void rounding_error_is_no_input(void **state)
{
    (void)state;
    assert_string_equal(
        rows_of("x,total,y\n1,1.0,2\n3,0.9999999999999999,5\n4,1.0000000000000002,4\n"),
        "1 > 2; 3 > 5; 4 > 4");
    assert_contains(note("constant_columns"), "'total'");
    assert_string_equal(rows_of("t,y\n1700000000,2\n1700000001,5\n1700000003,4\n"),
                        "1700000000 > 2; 1700000001 > 5; 1700000003 > 4");
}

#define SPECTRA                                                                                    \
    "s0,0.094,0.025,0.297,0.089,0.299\ns1,0.038,0.005,0.603,0.081,0.264\n"                         \
    "s2,0.07,0.024,0.055,0.032,0.108\ns3,0.243,0.07,0.56,0.019,0.055\n"                            \
    "s4,0.159,0.047,0.671,0.043,0.151\n"

static void an_axis_is_no_sample(void **state)
{
    (void)state;
    (void)rows_of("sample,9091,9074,9058,9042,9025\n" SPECTRA);
    assert_string_equal(column_names(), "9091|9074|9058|9042 > 9025");
    (void)rows_of("nm,1100,1102,1104,1106,1108\ncm-1,9091,9074,9058,9042,9025\n" SPECTRA);
    assert_string_equal(column_names(), "1100|1102|1104|1106 > 1108");
    assert_int_equal(last.data.train.x.rows, 5);
    assert_contains(note("skipped_lines"), "line 2");
}

static void names_that_are_numbers_match_by_value(void **state)
{
    (void)state;
    (void)rows_of("1100,1102,1104,fat\n0.1,0.4,0.2,2\n0.3,0.1,0.5,7\n0.2,0.9,0.3,4\n");
    assert_string_equal(streamed("1102.0,1100.0,1104.0\n0.5,0.25,0.75\n"), "0.25 0.5 0.75");
    assert_string_equal(streamed("X1104,X1102,X1100\n1,2,3\n"), "3 2 1");
}

static void a_range_goes_by_position_where_it_can(void **state)
{
    (void)state;
    const char *const text = "3,4,5,6,7,8,y\n.1,.4,.2,.8,.3,.6,2\n.3,.1,.5,.2,.9,.4,7\n"
                             ".2,.9,.3,.4,.1,.5,4\n";
    (void)rows_with(text, OPTIONS(.columns = "3-4"));
    assert_string_equal(column_names(), "5|6 > y");
    assert_contains(note("ambiguous_range"), "'5' to '6'");
    (void)rows_with(text, OPTIONS(.columns = "6-8"));
    assert_string_equal(column_names(), "6|7|8 > y");
    assert_string_equal(note("ambiguous_range"), "");
}

static void codes_for_missing_values_are_pointed_out_and_remembered(void **state)
{
    (void)state;
    const char *const coded = "x,y\n1,2\n-999.0,3\n4,7\n6,5\n";
    assert_string_equal(rows_of(coded), "1 > 2; -999 > 3; 4 > 7; 6 > 5");
    assert_contains(note("missing_code"), "-999 in 'x'; if so, say --missing -999");
    assert_string_equal(rows_with(coded, OPTIONS(.dialect.missing = "-999,ND")),
                        "1 > 2; 4 > 7; 6 > 5");
    assert_string_equal(streamed("x\nND\n-999\n3\n"), "NA; NA; 3");
    (void)rows_of("x,y\n100,2\n999,3\n700,7\n");
    assert_string_equal(note("missing_code"), "");

    const char *const censored = "x,y\n0.07,2\n0.1,3\n<0.01,7\n0.2,5\n";
    assert_contains(refusal_of(censored), "name it in --missing");
    assert_string_equal(rows_with(censored, OPTIONS(.dialect.missing = "<0.01")),
                        "0.07 > 2; 0.1 > 3; 0.2 > 5");
}

static void samples_may_be_columns(void **state)
{
    (void)state;
    const char *const text =
        "nm;s0;s1;s2\n1100;0,5;0,25;0,75\n1102;1,5;3;2\n1104;7;1;3\nfat;2;9;4\n";
    assert_contains(refusal_with(text, OPTIONS(.target = "fat")), "say --transpose");
    assert_string_equal(rows_with(text, OPTIONS(.target = "fat", .dialect.transpose = true)),
                        "0.5 1.5 7 > 2; 0.25 3 1 > 9; 0.75 2 3 > 4");
    assert_string_equal(column_names(), "1100|1102|1104 > fat");
    assert_string_equal(rows_with("1 2 4\n3 9 5\n", OPTIONS(.dialect.transpose = true)),
                        "1 > 3; 2 > 9; 4 > 5");
}

static void codes_are_not_numbers(void **state)
{
    (void)state;
    assert_string_equal(rows_with("v,y\n1.1,2\n1.10,3\n1.1,7\n", OPTIONS(.categorical = "v")),
                        "1 0 > 2; 0 1 > 3; 1 0 > 7");
    assert_string_equal(streamed("v\n1.10\n"), "0 1");
    assert_string_equal(rows_of("room,y\n1D1,2\n2D3,3\n1D1,7\n1E2,4\n"),
                        "1 0 0 > 2; 0 0 1 > 3; 1 0 0 > 7; 0 1 0 > 4");
}

static void every_route_codes_a_new_spelling_alike(void **state)
{
    (void)state;
    const char *const train = "g,y\nAA,1\nBb,2\nRed,4\nAA,5\n";
    const char *const rows[][2] = {{"aa,3\n", "0 0 0 > 3"}, {"RED,3\n", "0 0 1 > 3"}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        char text[64];
        (void)snprintf(text, sizeof text, "%s%s", train, rows[k][0]);
        (void)rows_with(text, OPTIONS(.holdout = 0.2, .ordered = true));
        assert_string_equal(spell_rows(&last.data.test), rows[k][1]);
        (void)snprintf(text, sizeof text, "g,y\n%s", rows[k][0]);
        (void)rows_with(train, OPTIONS(.test_path = scratch_write("test.csv", text)));
        assert_string_equal(spell_rows(&last.data.test), rows[k][1]);
        assert_string_equal(streamed(text), rows[k][1]);
        assert_contains(note(k == 0 ? "unseen_category" : "merged_spellings"), "in 'g'");
    }
}

static void case_is_folded_in_every_alphabet(void **state)
{
    (void)state;
    assert_string_equal(rows_of("c,y\nŠkoda,1\nškoda,2\nÖl,4\nöl,5\nДом,7\nдом,8\n"),
                        "0 1 0 > 1; 0 1 0 > 2; 1 0 0 > 4; 1 0 0 > 5; 0 0 1 > 7; 0 0 1 > 8");
}

static void an_assumed_encoding_is_noted_and_can_be_named(void **state)
{
    (void)state;
    const char *const text = "x,\xE2\xE5\xF1\n1,2\n3,5\n4,4\n";
    (void)rows_of(text);
    assert_contains(note("assumed_encoding"), "--encoding");
    (void)rows_with(text, OPTIONS(.dialect.encoding = "cp1251"));
    assert_string_equal(column_names(), "x > вес");
    assert_string_equal(note("assumed_encoding"), "");
    assert_string_equal(streamed("\xE2\xE5\xF1,x\n1,2\n"), "2 > 1");
    assert_string_equal(streamed("вес,x\n1,2\n"), "2 > 1");
    assert_contains(refusal_with(text, OPTIONS(.dialect.encoding = "runes")), "iconv -l");
    assert_contains(refusal_with(text, OPTIONS(.dialect.encoding = "utf-8")), "is not valid");
}

static void a_running_number_is_pointed_out_whatever_its_name(void **state)
{
    (void)state;
    (void)rows_of("Sample Number:,x,y\n1,5,2\n2,3,3\n3,9,7\n4,4,8\n");
    assert_contains(note("possible_identifiers"), "'Sample Number:'");
}

static void no_row_is_lost(void **state)
{
    (void)state;
    (void)rows_of("g,x,y\nAA,1,2\nBb,2,3\nAA,4,7\n");
    assert_string_equal(streamed("g,x\nAA,1\n#Bb,2\n"), "1 0 1; 0 0 2");

    const char *path = scratch_path("joined.gz");
    gzFile packed = gzopen(path, "w");
    assert_true(gzputs(packed, "x,y\n1,2\n3,4\n") > 0 && gzclose(packed) == Z_OK);
    FILE *file = fopen(path, "a");
    assert_true(file && fputs("5,7\n", file) >= 0 && fclose(file) == 0);
    assert_contains(file_rows(path, OPTIONS(0)), "plain data follows the gzip data");
}

static void units_may_be_dashes_alone(void **state)
{
    (void)state;
    assert_string_equal(rows_of("x,y\n-,-\n1,2\n3,5\n4,4\n"), "1 > 2; 3 > 5; 4 > 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_error_is_no_input),
        cmocka_unit_test(an_axis_is_no_sample),
        cmocka_unit_test(names_that_are_numbers_match_by_value),
        cmocka_unit_test(a_range_goes_by_position_where_it_can),
        cmocka_unit_test(codes_for_missing_values_are_pointed_out_and_remembered),
        cmocka_unit_test(samples_may_be_columns),
        cmocka_unit_test(codes_are_not_numbers),
        cmocka_unit_test(every_route_codes_a_new_spelling_alike),
        cmocka_unit_test(case_is_folded_in_every_alphabet),
        cmocka_unit_test(an_assumed_encoding_is_noted_and_can_be_named),
        cmocka_unit_test(a_running_number_is_pointed_out_whatever_its_name),
        cmocka_unit_test(no_row_is_lost),
        cmocka_unit_test(units_may_be_dashes_alone),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
