/* Several targets, many classes or none; colours, groups and missing inputs. */
#include "support/reading.h"

static const char *const plants = "plot,h,kind,w,y\nb,1,oak,5,2\na,2,ash,NA,3\nb,4,elm,6,7\n"
                                  "c,7,oak,9,1\n,8,ash,4,9\na,9,elm,3,8\n";

static void several_targets_keep_the_order_given(void **state)
{
    (void)state;
    (void)rows_with(plants, OPTIONS(.targets = "y,h", .columns = "w"));
    assert_int_equal(last.data.coding.target_count, 2);
    assert_string_equal(last.data.coding.targets[1].name, "h");
    assert_memory_equal(last.data.train.y.data, ((double[]){2, 7, 1, 9, 8, 1, 4, 7, 8, 9}),
                        10 * sizeof(double));
    assert_string_equal(streamed("p,3,oak,7,5\n"), "7 > 5");
    assert_string_equal(streamed("p,oak,7\n"), "7");
    assert_contains(refusal_with(plants, OPTIONS(.targets = "y,kind")), "must all be numbers");
}

static void without_a_target_every_column_is_an_input(void **state)
{
    (void)state;
    assert_ok(read_file(scratch_write("one.csv", "x\n1\n2\n4\n"), OPTIONS(.no_target = true)));
    assert_int_equal(last.data.train.x.cols, 1);
    assert_int_equal(last.data.train.y.cols, 0);
    assert_ok(
        read_file(scratch_write("two.csv", "x,edge\n1,0\n2,0\n4,0\n"), OPTIONS(.no_target = true)));
    assert_int_equal(last.data.train.x.cols, 2);
    assert_contains(note("constant_inputs"), "'edge'");
    assert_contains(refusal_of("x\n1\n2\n4\n"), "kpca-repro filter");
}

static void classes_are_numbered_in_the_order_of_their_labels(void **state)
{
    (void)state;
    assert_string_equal(rows_with(plants, OPTIONS(.target = "kind", .columns = "h")),
                        "1 > 2; 2 > 0; 4 > 1; 7 > 2; 8 > 0; 9 > 1");
    assert_string_equal(note("single_row_class"), "");
    (void)rows_with(plants, OPTIONS(.target = "kind", .columns = "w"));
    assert_contains(note("single_row_class"), "'ash'");

    const char *const grades = "x,y\n1,10\n2,9\n4,2\n5,10\n7,9\n9,2\n";
    assert_string_equal(rows_of(grades), "1 > 10; 2 > 9; 4 > 2; 5 > 10; 7 > 9; 9 > 2");
    assert_contains(note("looks_like_classes"), "--task classify");
    assert_string_equal(rows_with(grades, OPTIONS(.task = KPCA_TASK_CLASSIFY)),
                        "1 > 2; 2 > 1; 4 > 0; 5 > 2; 7 > 1; 9 > 0");
}

static void held_out_rows_do_not_choose_the_task(void **state)
{
    (void)state;
    (void)rows_with("x,y\n1,0\n2,5\n4,0\n5,5\n7,3\n", OPTIONS(.holdout = 0.2, .ordered = true));
    assert_true(kpca_coding_classifies(&last.data.coding));
    assert_string_equal(spell_rows(&last.data.test), "7 > 2");
    assert_contains(note("unseen_class"), "'3' in 'y'");
}

static void colours_and_groups_are_no_inputs(void **state)
{
    (void)state;
    (void)rows_with(plants, OPTIONS(.color = "kind", .group = "plot", .ignore = "w"));
    assert_string_equal(column_names(), "h > y");
    assert_string_equal(last.data.color.levels[2], "oak");
    assert_memory_equal(last.data.train.color, ((double[]){2, 0, 1, 2, 0, 1}), 6 * sizeof(double));
    assert_memory_equal(last.data.train.groups, ((size_t[]){0, 1, 0, 2, 3, 1}), 6 * sizeof(size_t));
    assert_int_equal(last.data.train.group_count, 4);
}

static void a_holdout_takes_whole_groups(void **state)
{
    (void)state;
    kpca_text text = {0};
    kpca_text_add(&text, "sample,x,y\n");
    for (size_t i = 0; i < 30; i++) {
        kpca_text_printf(&text, "%zu,%zu,%zu\n", i % 10, i % 10, i * i);
    }
    for (uint64_t seed = 1; seed <= 5; seed++) {
        (void)rows_with(text.data, OPTIONS(.group = "sample", .holdout = 0.3, .seed = seed));
        const kpca_matrix *train = &last.data.train.x, *test = &last.data.test.x;
        assert_int_equal(test->rows, 9);
        for (size_t k = 0; k < train->rows * test->rows; k++) {
            assert_true(train->data[k / test->rows] != test->data[k % test->rows]);
        }
    }
    kpca_text_free(&text);
}

static void imputing_keeps_rows_with_missing_inputs(void **state)
{
    (void)state;
    assert_string_equal(
        rows_with("c,x,y\nred,NA,1\n,2,2\nblue,3,NA\nblue,5,4\nred,6,9\n", OPTIONS(.impute = true)),
        "0 1 nan > 1; nan nan 2 > 2; 1 0 5 > 4; 0 1 6 > 9");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_targets_keep_the_order_given),
        cmocka_unit_test(without_a_target_every_column_is_an_input),
        cmocka_unit_test(classes_are_numbered_in_the_order_of_their_labels),
        cmocka_unit_test(held_out_rows_do_not_choose_the_task),
        cmocka_unit_test(colours_and_groups_are_no_inputs),
        cmocka_unit_test(a_holdout_takes_whole_groups),
        cmocka_unit_test(imputing_keeps_rows_with_missing_inputs),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
