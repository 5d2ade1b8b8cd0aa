#include "support/reading.h"

static const char *const ten = "x,y\n0,0\n1,1\n2,2\n3,3\n4,4\n5,5\n6,6\n7,7\n8,8\n9,9\n";

/* A bit for each row that is held out. */
static unsigned held_out(uint64_t seed)
{
    (void)rows_with(ten, OPTIONS(.holdout = 0.3, .seed = seed));
    assert_int_equal(last.data.train.x.rows, 7);
    unsigned test = 0, train = 0;
    for (size_t i = 0; i < 7; i++) {
        train |= 1U << (unsigned)last.data.train.y.data[i];
        test |= 1U << (unsigned)last.data.test.x.data[i % 3];
    }
    assert_int_equal(train ^ test, 1023);
    return test;
}

static void the_seed_decides_the_holdout(void **state)
{
    (void)state;
    const unsigned first = held_out(1);
    assert_int_equal(held_out(1), first);
    unsigned ever = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        ever |= held_out(seed);
    }
    assert_int_equal(ever, 1023);
    assert_contains(refusal_with(ten, OPTIONS(.holdout = 0.9)), "hold out less");
}

static void test_rows_choose_no_levels_and_no_columns(void **state)
{
    (void)state;
    assert_string_equal(
        rows_with("c,k,y\na,1,1\nb,1,2\na,1,4\nz,2,5\n", OPTIONS(.holdout = 0.25, .ordered = true)),
        "1 0 > 1; 0 1 > 2; 1 0 > 4");
    assert_string_equal(spell_rows(&last.data.test), "0 0 > 5");
    assert_contains(note("unseen_category"), "'z' in 'c'");
    assert_contains(note("constant_columns"), "'k'");
}

static void a_test_file_follows_the_training_coding(void **state)
{
    (void)state;
    const char *const train = "Title\nc,x,y\na,1,no\nb,2,yes\na,4,no\n";
    const kpca_dataset_options options = {
        .test_path = scratch_write("test.csv", "Title\ny;x;c\nyes;1,5;b\n;2;a\nno;NA;a\nno;3;a\n")};
    (void)rows_with(train, options);
    assert_string_equal(spell_rows(&last.data.test), "0 1 1.5 > 1; 1 0 3 > 0");
    assert_int_equal(last.data.test.lines[1], 6);
    assert_contains(note("dropped_test_rows"), "2 of the 4");
    assert_contains(note("skipped_lines"), "table.csv");
    assert_contains(note("skipped_lines"), "test.csv");
    (void)scratch_write("test.csv", "c,x\na,1\n");
    assert_contains(refusal_with(train, options), "lacks the target column 'y'");
    (void)scratch_write("test.csv", "c,x,y\na,1,maybe\n");
    (void)rows_with(train, options);
    assert_string_equal(spell_rows(&last.data.test), "1 0 1 > 2");
    assert_contains(note("unseen_class"), "line 2: 'maybe' in 'y'");
    (void)scratch_write("test.csv", "c,x,y\n");
    assert_contains(refusal_with(train, options), "has no row");
}

static void a_kernel_matrix_is_square_beside_its_target(void **state)
{
    (void)state;
    const kpca_dataset_options options = {.precomputed = true};
    const char *const expected = "1 1 1 > 0; 1 2 2 > 1; 1 2 3 > 3";
    assert_string_equal(rows_with("1,1,1,0\n1,2,2,1\n1,2,3,3\n", options), expected);
    assert_string_equal(rows_with(",0,1,2,y\n0,1,1,1,0\n1,1,2,2,1\n2,1,2,3,3\n", options),
                        expected);
    assert_string_equal(rows_with("a b c y\na 1 1 1 0\nb 1 2 2 1\nc 1 2 3 3\n", options), expected);
    assert_string_equal(
        rows_with("0 0:1 1:1 2:1 3:1\n1 0:2 1:1 2:2 3:2\n3 0:3 1:1 2:2 3:3\n", options), expected);
    assert_contains(refusal_with("1,1,0\n1,2,1\n1,2,3\n", options),
                    "not square: 3 rows and 2 columns");
    assert_contains(refusal_with("1,1,1,0\n1,2,2,1\n", options), "not square");
    assert_contains(refusal_with("k,c,y\n1,a,0\n2,b,1\n", options), "holds no numbers");
}

static void a_row_takes_its_kernel_column_along(void **state)
{
    (void)state;
    const char *const text = "11,12,13,14,15,0\n21,22,23,24,25,NA\n31,32,33,34,35,1\n41,42,43,44,"
                             "45,3\n51,52,53,54,55,4\n";
    assert_string_equal(
        rows_with(text, OPTIONS(.precomputed = true, .holdout = 0.25, .ordered = true)),
        "11 13 14 > 0; 31 33 34 > 1; 41 43 44 > 3");
    assert_string_equal(spell_rows(&last.data.test), "51 53 54 > 4");
    assert_string_equal(streamed("7,NA,8,5,9\n"), "7 8 5");
    assert_string_equal(rows_with("5,NA,1,2,0\nNA,NA,NA,NA,9\n1,NA,6,3,1\n2,NA,3,7,3\n",
                                  OPTIONS(.precomputed = true)),
                        "5 1 2 > 0; 1 6 3 > 1; 2 3 7 > 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seed_decides_the_holdout),
        cmocka_unit_test(test_rows_choose_no_levels_and_no_columns),
        cmocka_unit_test(a_test_file_follows_the_training_coding),
        cmocka_unit_test(a_kernel_matrix_is_square_beside_its_target),
        cmocka_unit_test(a_row_takes_its_kernel_column_along),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
