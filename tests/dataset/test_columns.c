#include "support/reading.h"

static const char *const four = "a,B,\"c, d\",y\n1,5,9,2\n2,3,8,4\n4,4,1,7\n";

static const char *names_with(const char *text, kpca_dataset_options options)
{
    return read_file(scratch_write("table.csv", text), options) == KPCA_OK ? column_names()
                                                                           : last.err.message;
}

static void columns_are_found_by_name_then_case_then_number(void **state)
{
    (void)state;
    assert_string_equal(names_with(four, OPTIONS(.target = "b")), "a|c, d|y > B");
    assert_string_equal(names_with(four, OPTIONS(.target = "1")), "B|c, d|y > a");
    assert_string_equal(names_with("t,T,y\n1,2,3\n2,1,5\n", OPTIONS(.target = "T")), "t|y > T");
    assert_string_equal(names_with("Größe,x\n1,2\n2,1\n", OPTIONS(.target = "GRÖßE")), "x > Größe");
    assert_string_equal(names_with("x,y,1\n1,2,3\n2,1,5\n",
                                   OPTIONS(.target = "1", .dialect.header = KPCA_HEADER_YES)),
                        "x|y > 1");
    assert_string_equal(names_with(four, OPTIONS(.columns = "c, d , a")), "a|c, d > y");
    assert_string_equal(names_with(four, OPTIONS(.columns = "1-3", .ignore = "2")), "a|c, d > y");
    assert_string_equal(names_with(four, OPTIONS(.ignore = "y")), "a|B > c, d");
    assert_contains(refusal_with(four, OPTIONS(.target = "z")),
                    "no column 'z'; give a number from 1 to 4, or one of 'a', 'B'");
    assert_contains(refusal_with(four, OPTIONS(.ignore = "a,5,B")), "no column '5'");
    assert_contains(refusal_with("1,2\n3,4\n", OPTIONS(.target = "z")), "no header");
    assert_contains(refusal_with(four, OPTIONS(.columns = "a,y")), "which is the target");
    assert_contains(refusal_with(four, OPTIONS(.ignore = "1-3")), "no input remains");
    assert_contains(refusal_with(four, OPTIONS(.ignore = "1-4")), "to be the target");
}

static void the_signal_is_no_input(void **state)
{
    (void)state;
    assert_string_equal(names_with(four, OPTIONS(.signal = "B")), "a|c, d > y");
    assert_close(last.data.train.signal[1], 3, 0);
    assert_contains(refusal_with(four, OPTIONS(.signal = "y", .target = "4")), "same column");
    assert_contains(refusal_with("g,x,y\na,1,2\nb,2,3\n", OPTIONS(.signal = "g")), "needs numbers");
}

static void check_labels(const char *negative, const char *positive)
{
    assert_int_equal(last.data.coding.targets[0].kind, KPCA_INPUT_CATEGORY);
    assert_string_equal(last.data.coding.targets[0].levels[0], negative);
    assert_string_equal(last.data.coding.targets[0].levels[1], positive);
}

static void two_values_are_classes(void **state)
{
    (void)state;
    const char *const numbers = "x,y\n1,+10\n2,9\n3,10.0\n4,1e1\n";
    assert_string_equal(rows_of(numbers), "1 > 1; 2 > 0; 3 > 1; 4 > 1");
    check_labels("9", "+10");
    assert_string_equal(rows_of("x,y\n1,YES\n2,no\n3,yes\n4,yes\n"), "1 > 1; 2 > 0; 3 > 1; 4 > 1");
    check_labels("no", "yes");
    assert_string_equal(rows_of("x,y\n1,Yes\n2,no\n3,yes\n4,No\n"), "1 > 1; 2 > 0; 3 > 1; 4 > 0");
    assert_string_equal(rows_with(numbers, OPTIONS(.task = KPCA_TASK_REGRESS)),
                        "1 > 10; 2 > 9; 3 > 10; 4 > 10");
    assert_contains(refusal_of("x,y\n1,a\n2,b\n3,c\n"), "hardly repeats");
    assert_contains(refusal_of("x,y\n1,a\n2,a\n"), "only one value");
    assert_contains(refusal_of("x,y\n1,5\n2,5\n"), "'y' is constant");
    assert_contains(refusal_with("x,y\n1,a\n2,b\n", OPTIONS(.task = KPCA_TASK_REGRESS)),
                    "holds words");
}

static void text_is_one_hot_coded_with_every_level(void **state)
{
    (void)state;
    assert_string_equal(rows_of("c,y\nred,1\ngreen,2\nblue,4\n"),
                        "0 0 1 > 1; 0 1 0 > 2; 1 0 0 > 4");
    assert_contains(note("one_hot"), "'c' (3 levels)");
    assert_string_equal(rows_of("c,y\nred,1\nblue,2\nRED,4\nred.,5\n"),
                        "0 1 > 1; 1 0 > 2; 0 1 > 4; 0 1 > 5");
    assert_contains(note("merged_spellings"), "'c'");
    assert_string_equal(rows_of("c,y\nAA,1\nAa,2\naa,4\nAa,5\n"),
                        "1 0 0 > 1; 0 1 0 > 2; 0 0 1 > 4; 0 1 0 > 5");
    assert_string_equal(rows_of("c,y\n1,1\n1,2\nb,4\nc,5\nb,6\n"),
                        "1 0 0 > 1; 1 0 0 > 2; 0 1 0 > 4; 0 0 1 > 5; 0 1 0 > 6");
    assert_string_equal(rows_of("c,y\n1 year,1\n2 years,2\n1 year,4\n2 years,5\n"),
                        "1 0 > 1; 0 1 > 2; 1 0 > 4; 0 1 > 5");
}

static void useless_columns_go_with_a_note_unless_named(void **state)
{
    (void)state;
    const char *const text = "id,who,k,gap,x,y,end\n1,Ada,10,,1,2,\n2,Bo,,,5,3,\n3,Cy,10,,2,5,\n";
    assert_string_equal(rows_of(text), "1 > 2; 5 > 3; 2 > 5");
    assert_contains(note("row_numbers"), "'id'");
    assert_contains(note("identifier_columns"), "'who'");
    assert_contains(note("constant_columns"), "'k'");
    assert_contains(note("empty_columns"), "'gap', 'end'");
    assert_string_equal(names_with(text, OPTIONS(.columns = "id,who,k")), "id|who|k > y");
    assert_contains(refusal_with(text, OPTIONS(.target = "end")), "has no values");
    assert_contains(refusal_with(text, OPTIONS(.ignore = "id,x")), "name them with --columns");
    assert_contains(refusal_of("a,b,y\n1,2,3\n1,2,4\n1,2,6\n"), "all rows are equal");
}

static void counting_alone_does_not_make_row_numbers(void **state)
{
    (void)state;
    assert_string_equal(names_with("year,x,y\n1947,5,2\n1948,3,3\n1949,4,5\n", OPTIONS(0)),
                        "year|x > y");
    assert_string_equal(names_with("grid,x,y\n1,5,2\n2,3,3\n3,4,5\n", OPTIONS(0)), "grid|x > y");
    assert_string_equal(names_with("id,y\n1,2\n2,3\n3,5\n", OPTIONS(0)), "id > y");
    assert_string_equal(names_with("PassengerId,x,y\n1,5,2\n2,3,3\n3,4,5\n", OPTIONS(0)), "x > y");
    assert_string_equal(names_with("id,x,y\n1,5,2\n2,3,3\n4,4,5\n", OPTIONS(0)), "id|x > y");
    assert_contains(note("possible_identifiers"), "'id'");
}

static void only_missing_values_in_used_columns_cost_rows(void **state)
{
    (void)state;
    const char *const text =
        "a,b,y\n1,NA,2\n?,1,3\n3,2,4\n4,3,\n5,null,6\n6,5,7\n#N/A,6,8\n7,7,9\n";
    assert_string_equal(rows_of(text), "3 2 > 4; 6 5 > 7; 7 7 > 9");
    assert_contains(note("dropped_rows"),
                    "5 of 8 rows for missing values in 'a' (2), 'b' (2), 'y' (1)");
    assert_int_equal(last.data.file_rows, 8);
    assert_int_equal(last.data.train.lines[1], 7);
    assert_string_equal(rows_with(text, OPTIONS(.ignore = "b")),
                        "1 > 2; 3 > 4; 5 > 6; 6 > 7; 7 > 9");
    assert_string_equal(rows_of("a,k,y\n1,0,2\n2,,3\n3,0,5\n4,1,\n"), "1 > 2; 2 > 3; 3 > 5");
    assert_contains(refusal_of("a,b,y\n1,,2\n,2,3\n3,4,\n"), "fewer than 2");
}

static void a_stray_cell_is_refused_by_place(void **state)
{
    (void)state;
    assert_contains(refusal_of("a,y\n1,2\nabc,3\n3,4\n"),
                    "table.csv, line 3, column 1 ('a'): 'abc' is not a number");
    assert_contains(refusal_of("a,y\n1,abc\n2,3\n3,4\n"), "line 2, column 2");
    assert_contains(refusal_of("a,y\n1,2\n-Inf,3\n3,4\n"), "'-Inf' is infinite");
    assert_contains(refusal_of("a,y\n1,2\n1e999,3\n3,4\n"), "is infinite");
    assert_contains(refusal_of("a,y\n1,2\nn.d.,3\nn.d.,4\nn.d.,5\n2,6\n"), "line 3, column 1");
    assert_contains(refusal_of("a;y\n1.5;2\n2,5;3\n3.5;4\n"), "decimal point");
    assert_contains(refusal_of("a,y\n1 kg,2\n300 g,3\n2 kg,4\n"),
                    "'300 g' is not a number in 'kg'");
    assert_contains(refusal_of("a,y\n2024-01-01,2\n7,3\n2024-01-03,4\n"), "'7' is not a date");
    assert_contains(refusal_of("a,y\n31/01/2024,2\n01/30/2024,3\n29/01/2024,4\n"), "day first");
    assert_string_equal(rows_with("a,b,y\n1,5,2\nabc,6,3\n3,8,4\n", OPTIONS(.ignore = "a")),
                        "5 > 2; 6 > 3; 8 > 4");
}

static void ambiguous_cells_are_settled_by_others_or_by_an_option(void **state)
{
    (void)state;
    const char *const marks = "a;y\n1,234;2\n5;3\n6;5\n",
                      *const dates = "a,y\n01/02/1970,2\n01/01/1970,3\n02/02/1970,5\n";
    assert_contains(refusal_of(marks), "line 2, column 1 ('a'): '1,234'");
    assert_contains(last.err.message, "--decimal");
    assert_string_equal(rows_with(marks, OPTIONS(.dialect.decimal = '.')),
                        "1234 > 2; 5 > 3; 6 > 5");
    assert_string_equal(rows_of("a;y\n1,234;2\n5,5;3\n6;5\n"), "1.234 > 2; 5.5 > 3; 6 > 5");
    assert_string_equal(rows_of("a;y\n1.234;2,5\n5;3\n6;5\n"), "1234 > 2.5; 5 > 3; 6 > 5");
    assert_string_equal(rows_of("a,y\n1.234,2\n5,3\n6,5\n"), "1.234 > 2; 5 > 3; 6 > 5");
    assert_string_equal(rows_of("a,y\n\"$1,234\",2.5\n$5,3\n$6,5\n"), "1234 > 2.5; 5 > 3; 6 > 5");
    assert_contains(note("units"), "'a' ($)");
    assert_contains(refusal_of(dates), "--date-order");
    assert_string_equal(rows_with(dates, OPTIONS(.dialect.dates = KPCA_DATES_MONTH_FIRST)),
                        "86400 > 2; 0 > 3; 2764800 > 5");
    assert_contains(note("dates"), "'a'");
}

static void evidence_may_come_late(void **state)
{
    (void)state;
    kpca_text text = {0};
    kpca_text_add(&text, "a;d;y\n");
    repeat(&text, "1,250;01/02/1970;2\n", 6000);
    kpca_text_add(&text, "1,5;13/01/1970;3\n");
    assert_ok(read_file(scratch_write("late.csv", text.data), OPTIONS(0)));
    assert_close(kpca_column(&last.data.train.x, 0)[0], 1.25, 0);
    assert_close(kpca_column(&last.data.train.x, 1)[0], 31 * 86400, 0);
    kpca_text_free(&text);
}

static void long_columns_of_names_codes_and_times_are_told_apart(void **state)
{
    (void)state;
    enum {
        ROWS = 45000
    };
    kpca_text text = {0};
    kpca_text_add(&text, "name,ticket,time,y\n");
    for (int i = 0; i < ROWS; i++) {
        kpca_text_printf(&text, "user %d,%s%d,%d:%02d:%02d,%d\n", i, i % 4 ? "" : "PC ", 7 * i,
                         i / 3600, i / 60 % 60, i % 60, i % 3);
    }
    assert_string_equal(names_with(text.data, OPTIONS(0)), "time > y");
    assert_close(last.data.train.x.data[ROWS - 1], ROWS - 1, 0);
    assert_contains(refusal_with(text.data, OPTIONS(.columns = "name")), "limit of 10000");
    kpca_text_add(&text, "last,1,soon,1\n");
    assert_contains(refusal_of(text.data), "'soon' is not a date");
    kpca_text_free(&text);
}

static void a_fraction_among_words_is_a_measurement(void **state)
{
    (void)state;
    assert_contains(refusal_of("z,y\nND,2\n2.5,5\nND,4\n"), "line 2, column 1 ('z'): 'ND'");
    assert_contains(refusal_of("z,y\n2.5,5\nND,2\nBDL,4\nND,1\ntrace,7\n0.7,2\nBDL,1\n"),
                    "line 3, column 1");
}

static void codes_with_digits_may_be_categories(void **state)
{
    (void)state;
    assert_string_equal(rows_of("c,y\n2WD,1\n4WD,2\nAWD,3\n2WD,4\n4WD,5\n4WD,6\n"),
                        "1 0 0 > 1; 0 1 0 > 2; 0 0 1 > 3; 1 0 0 > 4; 0 1 0 > 5; 0 1 0 > 6");
    assert_contains(refusal_of("c,y\n2V,1\n4V,2\nND,3\n2V,4\n4V,5\n4V,6\n"), "line 4, column 1");
    const char *const counts = "c,x,y\n0,5,1\n1,3,2\n3+,4,4\n";
    assert_contains(refusal_of(counts), "--categorical");
    assert_string_equal(rows_with(counts, OPTIONS(.categorical = "c")),
                        "1 0 0 5 > 1; 0 1 0 3 > 2; 0 0 1 4 > 4");
    (void)rows_with("c;y\n1,5;1\n2,5;2\n3,5;3\n4,5;4\n5,5;5\n", OPTIONS(.categorical = "1"));
    assert_string_equal(streamed("c;y\n5,50;1\n"), "0 0 0 0 1 > 1");
    assert_contains(refusal_with(counts, OPTIONS(.categorical = "z")), "--categorical: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_found_by_name_then_case_then_number),
        cmocka_unit_test(the_signal_is_no_input),
        cmocka_unit_test(two_values_are_classes),
        cmocka_unit_test(text_is_one_hot_coded_with_every_level),
        cmocka_unit_test(useless_columns_go_with_a_note_unless_named),
        cmocka_unit_test(counting_alone_does_not_make_row_numbers),
        cmocka_unit_test(only_missing_values_in_used_columns_cost_rows),
        cmocka_unit_test(a_stray_cell_is_refused_by_place),
        cmocka_unit_test(ambiguous_cells_are_settled_by_others_or_by_an_option),
        cmocka_unit_test(evidence_may_come_late),
        cmocka_unit_test(long_columns_of_names_codes_and_times_are_told_apart),
        cmocka_unit_test(a_fraction_among_words_is_a_measurement),
        cmocka_unit_test(codes_with_digits_may_be_categories),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
