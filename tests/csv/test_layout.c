#include "support/reading.h"

static const char *const expected = "1.5 20 > 3; -2 30 > 4.25; 7 50 > 6";

static void check_all(const char *const *texts, size_t count, const char *names)
{
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(rows_of(texts[i]), expected);
        assert_string_equal(column_names(), names);
    }
}

static void every_delimiter_is_found(void **state)
{
    (void)state;
    const char *const texts[] = {
        "a,b,y\n1.5,20,3\n-2,30,4.25\n7,50,6\n",
        "a;b;y\n1.5;20;3\n-2;30;4.25\n7;50;6\n",
        "a;b;y\n1,5;20;3\n-2;30;4,25\n7;50;6\n",
        "a\tb\ty\n1.5\t20\t3\n-2\t30\t4.25\n7\t50\t6\n",
        "a|b|y\n1.5|20|3\n-2|30|4.25\n7|50|6\n",
        "  a   b y\n 1.5  20\t3 \n -2 30 4.25\n7 50   6 # last\n",
        "a b y\n1,5 20 3\n-2 30 4,25\n7 50 6\n",
        "a, b , y\n1.5, 20 ,3\n-2,\t30, 4.25\n7, 50, 6\n",
        "a,b,y,\n1.5,20,3,\n-2,30,4.25,\n7,50,6\n",
        "a,b,y\n1.5,20,3,\n-2,30,4.25,\n7,50,6,\n",
        "\"a\",\"b\",\"y\"\n\"1,5\",\"20\",\"3\"\n\"-2\", \"30\" ,\"4,25\"\n7,50,6\n",
        "sep=:\na:b:y\n1.5:20:3\n-2:30:4.25\n7:50:6\n",
        "a   b   y\n1.5\t20\t3\n-2\t30\t4.25\n7\t50\t6\n",
        "| a | b | y |\n|---|---|---|\n| 1.5 | 20 | 3 |\n| -2 | 30 | 4.25 |\n| 7 | 50 | 6 |\n",
    };
    check_all(texts, COUNT_OF(texts), "a|b > y");
}

static void every_line_end_is_read(void **state)
{
    (void)state;
    const char *const texts[] = {
        "a,b,y\r\n1.5,20,3\r\n-2,30,4.25\r\n7,50,6\r\n",
        "a,b,y\r1.5,20,3\r-2,30,4.25\r7,50,6\r",
        "a,b,y\n1.5,20,3\r\n-2,30,4.25\r7,50,6",
        "a,b,y\r\n1.5,20,3\r\n-2,30,4.25\r\n7,50,6\r\n\x1A",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_string_equal(rows_of(texts[i]), expected);
        assert_int_equal(last.data.train.lines[2], 4);
    }
}

static void what_surrounds_the_rows_is_passed_over(void **state)
{
    (void)state;
    const char *const texts[] = {
        "My table\n\na,b,y\n1.5,20,3\n-2,30,4.25\n7,50,6\n",
        "Report,,\n,,\na,b,y\n1.5,20,3\n,,\n-2,30,4.25\n7,50,6\n,,\n",
        "Operator,Ada\nSamples,3\na,b,y\n1.5,20,3\n-2,30,4.25\n7,50,6\n",
        "Three word title\na b y\n1.5 20 3\n-2 30 4.25\n7 50 6\n",
        "# it's \"open\na,b,y\n1.5,20,3\n\n  \n#9,9,9\n-2,30,4.25\n% note\n// note\n7,50,6\n",
        "```csv\na,b,y\n1.5,20,3\n-2,30,4.25\n7,50,6\n```\n",
        "Inputs,,Output\na,b,y\n1.5,20,3\n-2,30,4.25\n7,50,6\n",
        "a,b,y\nmm,kg,m/s\n1.5,20,3\n-2,30,4.25\n7,50,6\n",
        "a b y\n[m] [s] [-]\n1.5 20 3\n-2 30 4.25\n7 50 6\n",
        "a,b,y\n1.5,20,3\nRun 2\na,b,y\n-2,30,4.25\n7,50,6\nSource: lab, 2020\n",
        "a,b,y\n1.5,20,3\n-2,30,4.25\n7,50,6\nTotal,100,13.25\n",
        "# a b y\n1.5 20 3\n-2 30 4.25\n7 50 6\n",
        "Data: a b y\n1.5 20 3\n-2 30 4.25\n7 50 6\n",
    };
    check_all(texts, COUNT_OF(texts), "a|b > y");
    assert_string_equal(rows_of("Name:   Trial\nData:   1 response (y)\nx y\n1 2\n2 3\n4 7\n"),
                        "1 > 2; 2 > 3; 4 > 7");
    (void)rows_of(texts[9]);
    assert_contains(note("skipped_lines"), "lines 3, 4, 7");
}

static void a_file_needs_no_header(void **state)
{
    (void)state;
    const char *const texts[] = {
        "1.5,20,3\n-2,30,4.25\n7,50,6\n",
        "1,5;20;3\n-2;30;4,25\n7;50;6\n",
        "My table,,\n,,\n1.5,20,3\n-2,30,4.25\n7,50,6\n",
        "# made by hand today\n1.5 20 3\n-2 30 4.25\n7 50 6\n",
        "@relation r\n@inputs a, b\n@data\n1.5,20,3\n-2,30,4.25\n7,50,6\n",
    };
    check_all(texts, COUNT_OF(texts), "column 1|column 2 > column 3");
    assert_string_equal(rows_of("M,1,2\nF,2,3\nM,4,5\n"), "0 1 1 > 2; 1 0 2 > 3; 0 1 4 > 5");
    assert_string_equal(rows_of("0,1,2\n3,4,5\n6,7,9\n"), "0 1 > 2; 3 4 > 5; 6 7 > 9");
    assert_string_equal(rows_of("a,u\nb,v\na,v\n"), "1 0 > 0; 0 1 > 1; 1 0 > 1");
}

static void row_names_and_indices_are_no_inputs(void **state)
{
    (void)state;
    const char *const texts[] = {
        "\"\",\"a\",\"b\",\"y\"\n\"1\",1.5,20,3\n\"2\",-2,30,4.25\n\"3\",7,50,6\n",
        "\"a\" \"b\" \"y\"\n\"9\" 1.5 20 3\n\"2\" -2 30 4.25\n\"5\" 7 50 6\n",
        "a,b,y\nAda,1.5,20,3\nBo,-2,30,4.25\nCy,7,50,6\n",
        ",a,b,y\n0,1.5,20,3\n1,-2,30,4.25\n2,7,50,6\n",
        "#,a,b,y\n1,1.5,20,3\n2,-2,30,4.25\n3,7,50,6\n",
        "name,a,b,y\n#1,1.5,20,3\n#2,-2,30,4.25\n#3,7,50,6\n",
    };
    check_all(texts, COUNT_OF(texts), "a|b > y");
}

static void names_may_be_numbers(void **state)
{
    (void)state;
    assert_string_equal(rows_of(",0,1,2\n0,1.5,20,3\n1,-2,30,4.25\n2,7,50,6\n"), expected);
    assert_contains(note("numeric_header"), "line 1");
    assert_string_equal(rows_of("0,1,y\n1.5,20,3\n-2,30,4.25\n7,50,6\n"), expected);
    assert_string_equal(rows_of("who,2018,2019,2020\nAda,1.5,20,3\nBo,-2,30,4.25\nCy,7,50,6\n"),
                        expected);
    assert_string_equal(rows_of("400,410,420,y\n.1,.2,.4,3\n.5,.1,.2,4\n.3,.3,.1,6\n"),
                        "0.1 0.2 0.4 > 3; 0.5 0.1 0.2 > 4; 0.3 0.3 0.1 > 6");
    assert_string_equal(rows_of("0,1,2,3,4\n9,0,0,4,1\n0,3,0,0,2\n7,7,1,0,3\n"),
                        "9 0 0 4 > 1; 0 3 0 0 > 2; 7 7 1 0 > 3");
}

static void names_keep_their_spaces_and_become_unique(void **state)
{
    (void)state;
    (void)rows_of("flow rate   wall depth  y\n1.5 20 3\n-2 30 4.25\n7 50 6\n");
    assert_string_equal(column_names(), "flow rate|wall depth > y");
    (void)rows_of("a,a,,y\n1,2,5,3\n2,1,3,4\n0,0,9,6\n");
    assert_string_equal(column_names(), "a|a (2)|column 3 > y");
}

static void quotes_hold_delimiters_line_ends_and_quotes(void **state)
{
    (void)state;
    (void)rows_of("\"a,1\",\"b\n2\",\"c \"\"3\"\"\",\"d \\\"4\\\"\",5\" pipe,\"Big\" "
                  "Joe,\"C:\\\",y\n1,2,3,4,5,6,7,1\n2,1,1,1,1,1,1,2\n");
    assert_string_equal(column_names(), "a,1|b\n2|c \"3\"|d \"4\"|5\" pipe|\"Big\" Joe|C:\\ > y");
    assert_int_equal(last.data.train.lines[0], 3);
    assert_contains(refusal_of("a,y\n1,2\n3,\"4\n5,6\n"), "line 3, column 2: a quote");
    assert_contains(refusal_of("a,y\n\"b,2\n\"c\",4\nd,6\n"), "line 2, column 1: a quote");
}

static void totals_are_left_out_only_where_they_cannot_be_a_row(void **state)
{
    (void)state;
    (void)rows_of("g,x,y\nf,1,2\nm,2,3\nf,4,4\nTotal,7,9\n");
    assert_int_equal(last.data.train.x.rows, 3);
    assert_contains(note("totals_row"), "line 5");
    (void)rows_of("g,x,y\nf,1,2\nm,2,3\nTotal,3,5\nf,4,4\nTotal,7,9\n");
    assert_int_equal(last.data.train.x.rows, 5);
}

static void ragged_rows_are_refused_by_place(void **state)
{
    (void)state;
    assert_contains(refusal_of("a,b,y\n1,2,3\n4,5\n6,7,8\n"), "table.csv, line 3, column 3");
    assert_contains(refusal_of("a,b,y\n1,2\n4,5,6\n6,7,8\n"), "line 2, column 3");
    assert_contains(refusal_of("1,2\n4,5,6\n6,7,8\n"), "line 1, column 3");
    assert_contains(refusal_of("a,b,y\n1,2,3\n4,5,6,7\n6,7,8\n"), "line 3, column 4");
    assert_contains(refusal_of("a,b,y\nM,2,3\nF;5;6\nM,7,8\n"), "line 3, column 2");
    assert_contains(refusal_of("a,b,y\nM,2,3\nF,5,6\nM,7,8\nF"), "line 5, column 2");
    assert_contains(refusal_of("x,y\n1,5,2,5\n3,5,4,5\n6,1,2,2\n"),
                    "line 1: 2 names for rows of 4 fields");
    assert_contains(refusal_of("x,y\n4,5,2\n3,5,4\n4,1,2\n"), "--skip 1");
}

static void options_override_the_guesses(void **state)
{
    (void)state;
    const char *const doubtful = "1,b,3\n1.5,20,3\n-2,30,4.25\n7,50,6\n";
    assert_contains(refusal_of("1.5,b,0.5\n2,3,4\n3,5,7\n"), "--header or --no-header");
    assert_string_equal(rows_with(doubtful, OPTIONS(.dialect.header = KPCA_HEADER_YES)), expected);
    assert_string_equal(rows_with(doubtful, OPTIONS(.dialect.skip = 1)), expected);
    assert_contains(refusal_with(doubtful, OPTIONS(.dialect.header = KPCA_HEADER_NO)),
                    "line 1, column 2");
    assert_string_equal(
        rows_with("1.5~20~3\n-2~30~4.25\n7~50~6\n", OPTIONS(.dialect.delimiter = '~')), expected);
    assert_contains(refusal_with(doubtful, OPTIONS(.dialect.skip = SIZE_MAX)), "--skip");
}

static void libsvm_rows_are_filled_with_zeros(void **state)
{
    (void)state;
    assert_string_equal(rows_of("3 1:1.5 3:2 \n4 qid:1 2:-1 # why\n6 1:7\n"),
                        "1.5 0 2 > 3; 0 -1 0 > 4; 7 0 0 > 6");
    assert_string_equal(column_names(), "1|2|3 > label");
    assert_string_equal(rows_of("3 1:2\n4 0:1\n6\n"), "0 2 > 3; 1 0 > 4; 0 0 > 6");
    assert_contains(refusal_of("3 1:1 2:1\n4 2:1 1:1\n"), "line 2, field 3");
    assert_contains(refusal_of("3 1:1 2:1\n4 1:x 2:2\n"), "line 2");
    assert_string_equal(rows_with("3 12:30\n4 13:45\n6 14:00\n", OPTIONS(.target = "1")),
                        "45000 > 3; 49500 > 4; 50400 > 6");
}

static void a_file_without_rows_is_refused(void **state)
{
    (void)state;
    assert_contains(refusal_of(""), "is empty");
    assert_contains(refusal_of("\n# nothing\n"), "is empty");
    assert_contains(refusal_of("a,y\n"), "no data rows");
    assert_contains(refusal_of("a,y\n1,2\n"), "only 1 data row");
    assert_contains(refusal_of("1\n2\n4\n"), "only one column");
}

static void a_row_that_counts_from_zero_is_never_read_quietly(void **state)
{
    (void)state;
    assert_string_equal(rows_of("0,1,2\n31,45,276\n12,50,262\n44,18,263\n"),
                        "31 45 > 276; 12 50 > 262; 44 18 > 263");
    assert_contains(note("numeric_header"), "line 1");
    assert_string_equal(rows_of("0,1,2\n0.5,2.2,3.1\n1.5,3.3,7.2\n2.5,4.1,1.9\n"),
                        "0.5 2.2 > 3.1; 1.5 3.3 > 7.2; 2.5 4.1 > 1.9");
    assert_string_equal(rows_of("0,1,2\n1,0,4\n2,3,1\n0,2,0\n"),
                        "0 1 > 2; 1 0 > 4; 2 3 > 1; 0 2 > 0");
    assert_contains(note("possible_header"), "--header");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_delimiter_is_found),
        cmocka_unit_test(every_line_end_is_read),
        cmocka_unit_test(what_surrounds_the_rows_is_passed_over),
        cmocka_unit_test(a_file_needs_no_header),
        cmocka_unit_test(row_names_and_indices_are_no_inputs),
        cmocka_unit_test(names_may_be_numbers),
        cmocka_unit_test(names_keep_their_spaces_and_become_unique),
        cmocka_unit_test(quotes_hold_delimiters_line_ends_and_quotes),
        cmocka_unit_test(totals_are_left_out_only_where_they_cannot_be_a_row),
        cmocka_unit_test(ragged_rows_are_refused_by_place),
        cmocka_unit_test(options_override_the_guesses),
        cmocka_unit_test(libsvm_rows_are_filled_with_zeros),
        cmocka_unit_test(a_file_without_rows_is_refused),
        cmocka_unit_test(a_row_that_counts_from_zero_is_never_read_quietly),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
