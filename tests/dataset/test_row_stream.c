#include "support/reading.h"

static void train_on(const char *text)
{
    assert_ok(read_file(scratch_write("table.csv", text), OPTIONS(0)));
}

static const char *const mixed = "id,c,flow rate,y\n1,red,1.5,2\n2,blue,2,3\n3,red,4,7\n";

static void headers_match_by_name(void **state)
{
    (void)state;
    train_on(mixed);
    assert_string_equal(streamed("y,extra,flow rate,c\n9,any,5,red\n"), "0 1 5 > 9");
    assert_string_equal(streamed("Flow_Rate;C\n5,5;BLUE\n"), "1 0 5.5");
    assert_string_equal(streamed("c,flow rate\n"), "");
    assert_string_equal(streamed("# c,flow rate\nred,5\n"), "0 1 5");
    assert_contains(streamed("c,flow,y\nred,5,9\n"), "new.csv lacks the input column 'flow rate'");
    train_on("t,T,y\n1,2,3\n2,1,4\n4,4,6\n");
    assert_string_equal(streamed("T,t\n1,2\n"), "2 1");
    assert_contains(streamed("t,y\n1,2\n"), "lacks the input column 'T'");
    train_on(",0,1,2\n0,1.5,20,3\n1,-2,30,4.25\n2,7,50,6\n");
    assert_string_equal(streamed("1,0\n8,9\n"), "9 8");
}

static void other_files_match_by_position(void **state)
{
    (void)state;
    train_on(mixed);
    assert_string_equal(streamed("4,red,5,9\n"), "0 1 5 > 9");
    assert_string_equal(streamed("4,red,5\n"), "0 1 5");
    assert_contains(note("columns_by_position"), "without the target");
    assert_string_equal(streamed("red,5\n"), "0 1 5");
    assert_contains(streamed("4,red,5,9,9\n"), "has 5 columns");
    (void)rows_with("2,1,5\n3,2,4\n5,4,4\n", OPTIONS(.target = "1"));
    assert_string_equal(streamed("9,7,8\n"), "7 8 > 9");
    assert_string_equal(streamed("a b\n7 8\n"), "7 8");
    assert_string_equal(streamed(",a,b\n0,7,8\n"), "7 8");
    assert_string_equal(streamed("7,\n"), "NA");
    train_on("c,y\nred,1\nblue,2\nred,4\n");
    assert_string_equal(streamed("blue\nred\n"), "1 0; 0 1");
}

static void every_row_keeps_its_place(void **state)
{
    (void)state;
    train_on(mixed);
    assert_string_equal(streamed("c,flow rate,y\nred,NA,1\n,2,2\n\n,,\nblue,3,\n,,\n"),
                        "NA > 1; NA > 2; NA; 1 0 3");
    assert_contains(note("blank_rows"), "1 at the end");
    train_on("x,y\n1.5,2\n2,3\n4,7\n");
    assert_string_equal(streamed("x\n\n2\n\n3\nNA\n\"\"\n\n"), "NA; 2; NA; 3; NA; NA");
    train_on("c,y\ngood,1\naverage,2\ngood,4\n");
    assert_string_equal(streamed("c\ngood\ngood\naverage\n"), "0 1; 0 1; 1 0");
}

static void surprises_are_warned_of_or_refused(void **state)
{
    (void)state;
    train_on(mixed);
    assert_string_equal(streamed("c,flow rate,y\npink,1,2\nred,2,unknown\n"), "0 0 1 > 2; 0 1 2");
    assert_contains(note("unseen_category"), "'pink' in 'c'");
    assert_contains(note("unreadable_target"), "line 3");
    assert_contains(streamed("c,flow rate\nred,1\nred,fast\n"),
                    "line 3, column 2 ('flow rate'): 'fast'");
    assert_contains(streamed("c,flow rate\nred,1\nred,2,3\nred,3\n"), "line 3, column 3");
    train_on("a,b,y\n5%,1 kg,+1\n7%,2 kg,-1\n");
    assert_string_equal(streamed("a,b,y\n6%,3,1.0\n"), "6 3 > 1");
    assert_contains(streamed("a,b\n0.06,3\n"), "not a number in '%'");
    assert_contains(streamed("a,b\n6%,3 g\n"), "not a number in 'kg'");
}

static void the_training_file_settles_what_a_tiny_file_cannot(void **state)
{
    (void)state;
    train_on("x;y\n1,5;2\n2;3\n4;7\n");
    assert_string_equal(streamed("1,234\n"), "1.234");
    assert_string_equal(streamed("1.234;5\n"), "1234 > 5");
    assert_contains(streamed("x\n1.500\n"), "--decimal");
    train_on("x,y\n1.5,2\n2,3\n4,7\n");
    assert_string_equal(streamed("1,234\n"), "1 > 234");
    assert_string_equal(streamed("x\n1,5\n2\n"), "1.5; 2");
    assert_string_equal(streamed("Title\nx,y\n1,5\n"), "1 > 5");
    assert_contains(streamed("x,y\n1,2\n2,3\n3,4,5\n4,6\n"), "line 4, column 3");
    assert_contains(streamed("1,2\n2,3\n3\n"), "line 3, column 2");
    assert_string_equal(streamed("1.234;5\n"), "1.234 > 5");
    assert_contains(streamed("1,234;5\n"), "--decimal");
    train_on("d,y\n1/31/1970,2\n1/1/1970,3\n1/2/1970,5\n");
    assert_string_equal(streamed("d\n1/2/1970\n"), "86400");
}

static void libsvm_files_may_have_fewer_or_more_indices(void **state)
{
    (void)state;
    train_on("1 1:1 3:2\n2 2:1\n5 1:4\n");
    assert_string_equal(streamed("7 2:5\n"), "0 5 0 > 7");
    assert_string_equal(note("unseen_index"), "");
    assert_string_equal(streamed("1:3 4:1\n"), "3 0 0");
    assert_contains(note("unseen_index"), "1 row");
    train_on("1 0:1 1:2\n2 1:1\n5 0:4\n");
    assert_string_equal(streamed("7 1:5\n"), "0 5 > 7");
    train_on("a,b,y\n1,2,3\n2,1,4\n4,4,6\n");
    assert_string_equal(streamed("7 2:5\n"), "0 5 > 7");
    assert_string_equal(streamed("7 0:5\n"), "5 0 > 7");
}

static void batches_cover_a_long_file_in_order(void **state)
{
    (void)state;
    enum {
        ROWS = 2 * 4096 + 1
    };
    kpca_text text = {0};
    for (int i = 1; i <= ROWS; i++) {
        kpca_text_printf(&text, "%d,0\n", i);
    }
    kpca_coding coding;
    kpca_row_stream stream = {0};
    assert_ok(kpca_coding_from_json(
        &coding, "{\"inputs\":[{\"name\":\"x\"}],\"targets\":[{\"name\":\"y\"}]}", NULL));
    assert_ok(kpca_row_stream_open(&stream, scratch_write("long.csv", text.data),
                                   &(kpca_dialect){0}, &coding, NULL, NULL, NULL));
    size_t rows = 0;
    do {
        assert_ok(kpca_row_stream_next(&stream, NULL));
        assert_true(stream.rows.x.rows <= 4096);
        for (size_t i = 0; i < stream.rows.x.rows; i++) {
            assert_int_equal(stream.rows.lines[i], ++rows);
            assert_close(stream.rows.x.data[i], (double)rows, 0);
        }
    } while (stream.rows.x.rows > 0);
    assert_int_equal(rows, ROWS);
    assert_close(kpca_reader_progress(stream.table.reader), 1, 0);
    kpca_row_stream_close(&stream);
    kpca_coding_free(&coding);
    kpca_text_free(&text);
}

static void no_row_is_passed_over_quietly(void **state)
{
    (void)state;
    train_on("x,y\n1,2\n2,3\n4,7\n");
    assert_string_equal(streamed("id,x\nA1,1\n#7,1.5\nB2,2\nC3,3\n"), "1; 1.5; 2; 3");
    assert_string_equal(streamed("id,x\nA1,1\nB2,2\nTotal,3\n"), "1; 2");
    assert_int_equal(kpca_notes_find(&last.notes, "totals_row")->severity, KPCA_WARNING);
    assert_string_equal(streamed("x,y\n1,2\nn.d.,\n2,3\n"), "1 > 2; 2 > 3");
    assert_int_equal(kpca_notes_find(&last.notes, "skipped_lines")->severity, KPCA_WARNING);
}

static void a_name_may_start_like_a_comment(void **state)
{
    (void)state;
    assert_string_equal(
        rows_with("s,x,y\n#1,1,2\n\"c\",4,9\n\"b\",5,7\n\"r\",7,3\n", OPTIONS(.ignore = "s")),
        "1 > 2; 4 > 9; 5 > 7; 7 > 3");
    assert_string_equal(streamed("name,x\n% cover,3\nsecond,1\n"), "3; 1");
    assert_string_equal(streamed("name,x\n#Ada,3\nBo,1\nCy,2\n"), "3; 1; 2");
    assert_string_equal(streamed("x\n#3\n1\n2\n"), "1; 2");
    assert_int_equal(kpca_notes_find(&last.notes, "skipped_lines")->severity, KPCA_WARNING);
    assert_string_equal(streamed("name,x\n# by hand\nBo,1\n"), "1");
    assert_contains(note("skipped_lines"), "line 2");
    assert_int_equal(kpca_notes_find(&last.notes, "skipped_lines")->severity, KPCA_NOTE);
}

static void a_short_header_needs_real_row_names(void **state)
{
    (void)state;
    train_on("a,b,y\n1,5,15\n2,3,23\n4,1,41\n");
    assert_contains(streamed("a,b\n3,2,32\n7,5,75\n"), "line 1: 2 names for rows of 3 fields");
    assert_contains(streamed("a b\n3 2 32\n7 5 75\n"), "line 1: 2 names for rows of 3 fields");
    assert_string_equal(streamed("a,b\n1,2,32\n2,5,75\n"), "2 32; 5 75");
    assert_contains(note("row_names"), "one field short");
    train_on("x,y\n1,2\n2,3\n4,7\n");
    assert_contains(streamed("x\n1 500\n2 500\n"), "1 name for rows of 2 fields");
}

static void a_bad_first_row_is_neither_units_nor_names(void **state)
{
    (void)state;
    assert_contains(refusal_of("x,y\ninf,inf\n2,5\n3,4\n4,9\n"), "line 2, column 2");
    assert_contains(refusal_of("x,y\n<0.1,<0.1\n2,5\n3,4\n4,9\n"), "line 2, column 2");
    assert_contains(refusal_of("x,y\n1O,2O\n2,5\n3,4\n4,9\n"), "line 2, column 2");
    assert_contains(refusal_of("inf,inf\n2,5\n3,4\n4,9\n"), "line 1, column 2");
    train_on("a,b,y\n-,1/s,kg\n1,5,15\n2,3,23\n4,1,41\n");
    assert_contains(streamed("a,b\nNone,None\n1,2\n"), "line 2, column 1");
    assert_string_equal(streamed("a,b\n-,-\n1,2\n"), "1 2");
    assert_int_equal(kpca_notes_find(&last.notes, "skipped_lines")->severity, KPCA_WARNING);
    assert_contains(streamed("name,a,b\nfirst,tbd,tbd\nsecond,1,2\n"), "line 2, column 2");
    assert_string_equal(streamed("a,b\nmm,kg\n1,2\n"), "1 2");
    assert_int_equal(kpca_notes_find(&last.notes, "skipped_lines")->severity, KPCA_WARNING);
}

static void a_label_alone_does_not_make_totals(void **state)
{
    (void)state;
    assert_string_equal(rows_of("n,x,y\nShell,1,2\nBP,2,5\nEni,4,9\nTotal,8,3\n"),
                        "1 > 2; 2 > 5; 4 > 9; 8 > 3");
    assert_contains(note("possible_totals"), "line 5");
    assert_string_equal(rows_of("n,x,y\nA,1,2\nB,2,5\nC,4,9\nTotal,7,16\nMean,2.33,5.3\n"),
                        "1 > 2; 2 > 5; 4 > 9");
    assert_contains(note("totals_row"), "lines 5, 6");
    assert_string_equal(rows_of("x,y\n1,2\n2,5\n4,9\nTotal,99\nMean,0\n"), "1 > 2; 2 > 5; 4 > 9");
    assert_string_equal(streamed("name,x\nlow,1\nhigh,9\naverage,5\n"), "1; 9; 5");
    assert_contains(note("possible_totals"), "line 4");
}

static void times_of_day_and_dates_do_not_mix(void **state)
{
    (void)state;
    assert_contains(refusal_of("d,y\n12:00,1\n2020-01-01,2\n2020-01-02,4\n"),
                    "line 2, column 1 ('d'): '12:00' is a time of day");
    train_on("d,y\n2020-01-01,2\n2020-01-02,4\n2020-01-05,5\n");
    assert_contains(streamed("d\n12:00\n"), "is a time of day");
    train_on("d,y\n10:00,2\n11:00,4\n13:00,5\n");
    assert_string_equal(streamed("d\n12:00\n"), "43200");
    assert_contains(streamed("d\n2020-01-01\n"), "is a date");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_match_by_name),
        cmocka_unit_test(other_files_match_by_position),
        cmocka_unit_test(every_row_keeps_its_place),
        cmocka_unit_test(surprises_are_warned_of_or_refused),
        cmocka_unit_test(the_training_file_settles_what_a_tiny_file_cannot),
        cmocka_unit_test(libsvm_files_may_have_fewer_or_more_indices),
        cmocka_unit_test(batches_cover_a_long_file_in_order),
        cmocka_unit_test(no_row_is_passed_over_quietly),
        cmocka_unit_test(a_name_may_start_like_a_comment),
        cmocka_unit_test(a_short_header_needs_real_row_names),
        cmocka_unit_test(a_bad_first_row_is_neither_units_nor_names),
        cmocka_unit_test(a_label_alone_does_not_make_totals),
        cmocka_unit_test(times_of_day_and_dates_do_not_mix),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
