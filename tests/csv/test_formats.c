/* Files that declare their own columns. */
#include "support/reading.h"

#include <stdio.h>

static const char *const kiln = "% Fired in May\n@RELATION kiln\n\n"
                                "@attribute 'top heat' NUMERIC\n"
                                "@attribute shelf {3, 1, 2} % not a quantity\n"
                                "@attribute hardness real\n@data\n";

static const char *after_kiln(const char *rows)
{
    static char text[512];
    (void)snprintf(text, sizeof text, "%s%s", kiln, rows);
    return text;
}

static void arff_declares_names_and_types(void **state)
{
    (void)state;
    assert_string_equal(rows_of(after_kiln("4.5,1,9\n% a remark\n3,'3',7\n?,1,2\n2,1,5,{0.5}\n")),
                        "4.5 1 0 > 9; 3 0 1 > 7; 2 1 0 > 5");
    assert_string_equal(column_names(), "top heat|shelf > hardness");
    assert_string_equal(streamed("shelf,top heat\n3,8\n"), "8 0 1");
    assert_string_equal(streamed(after_kiln("8,3,?\n")), "8 0 1");
}

static void a_sparse_arff_row_leaves_out_zeros_and_first_levels(void **state)
{
    (void)state;
    assert_string_equal(rows_of(after_kiln("{0 4.5, 2 9}\n{1 1, 2 7}\n{}\n")),
                        "4.5 0 1 > 9; 0 1 0 > 7; 0 0 1 > 0");
}

static void a_nominal_target_is_classes_even_if_numbered(void **state)
{
    (void)state;
    const char *const text =
        "@relation r\n@attribute d date \"dd/MM/yyyy\"\n@attribute y {1,2,10}\n"
        "@data\n02/01/1970,10\n03/01/1970,2\n04/01/1970,1\n";
    assert_string_equal(rows_of(text), "86400 > 2; 172800 > 1; 259200 > 0");
    assert_string_equal(rows_with(text, OPTIONS(.task = KPCA_TASK_REGRESS)),
                        "86400 > 10; 172800 > 2; 259200 > 1");
}

static void faults_in_arff_name_their_line(void **state)
{
    (void)state;
    assert_contains(refusal_of(after_kiln("1,1,1\n2,1\n")), "line 9, column 3");
    assert_contains(refusal_of(after_kiln("{7 1}\n")), "line 8: expected an attribute's index");
    assert_contains(refusal_of(after_kiln("{0 1\n")), "does not end with }");
    assert_contains(refusal_of(after_kiln("1,1,1\nhot,2,3\n")), "'hot' is not a number");
    assert_contains(refusal_of("@relation r\n@attribute bag relational\n@data\n"), "line 2");
    assert_contains(refusal_of("@relation r\n@attribute x real\n"), "not followed by @data");
}

static void keel_declares_the_target(void **state)
{
    (void)state;
    const char *const text =
        "@relation r\n@attribute y real [0.0, 9.0]\n@attribute a integer[0,9]\n"
        "@attribute b real\n@inputs a\n@outputs y\n@data\n"
        "2, 1, 5\n3, <null>, 6\n5, 2, 7\n9, 4, 9\n";
    assert_string_equal(rows_of(text), "1 > 2; 2 > 5; 4 > 9");
    assert_contains(note("declared_columns"), "'b'");
    assert_string_equal(rows_with(text, OPTIONS(.columns = "b")), "5 > 2; 6 > 3; 7 > 5; 9 > 9");
}

static void gslib_has_a_line_for_each_name(void **state)
{
    (void)state;
    assert_string_equal(
        rows_of(
            "Pit two\n3\nEast in metres\nNorth in metres\nGrade percent\n1 2 3\n4 6 5\n7 1 9\n"),
        "1 2 > 3; 4 6 > 5; 7 1 > 9");
    assert_string_equal(column_names(), "East in metres|North in metres > Grade percent");
    assert_string_equal(rows_of("grid\n2 1 2 1\nx\nvalue\n1.5\t2\n3\t5\n7\t4\n"),
                        "1.5 > 2; 3 > 5; 7 > 4");
    assert_string_equal(column_names(), "x > value");
    assert_string_equal(rows_of("Jura\n3\nx\nrock\n1990\n\n1 chalk 3\n4 clay 5\n7 clay 9\n"),
                        "1 1 0 > 3; 4 0 1 > 5; 7 0 1 > 9");
    assert_string_equal(column_names(), "x|rock > 1990");
}

static void orange_declares_types_and_roles(void **state)
{
    (void)state;
    assert_string_equal(
        rows_of("fat\t1100\tlot\tremark\nc\tcontinuous\td\tstring\nclass\t\t\tmeta\n"
                "2\t0.5\t7\tok\n3\t0.7\t8\tok\n9\t0.1\t7\tdry\n4\t~\t7\tdry\n5\t1\t.\tok\n"),
        "0.5 1 0 > 2; 0.7 0 1 > 3; 0.1 1 0 > 9");
    assert_string_equal(column_names(), "1100|lot > fat");
    assert_string_equal(rows_of("cC#fat,C#w,mS#remark\n2,0.5,ok\n3,0.7,ok\n9,0.1,dry\n"),
                        "0.5 > 2; 0.7 > 3; 0.1 > 9");
    assert_string_equal(streamed("w\n4\n"), "4");
}

static void a_libsvm_row_may_end_in_a_comment(void **state)
{
    (void)state;
    assert_string_equal(rows_of("2 qid:1 1:0.5 2:3 #docid = 7\n4 qid:1 2:1 #docid = 8\n"
                                "5 qid:2 1:2 #docid = 9\n"),
                        "0.5 3 > 2; 0 1 > 4; 2 0 > 5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arff_declares_names_and_types),
        cmocka_unit_test(a_sparse_arff_row_leaves_out_zeros_and_first_levels),
        cmocka_unit_test(a_nominal_target_is_classes_even_if_numbered),
        cmocka_unit_test(faults_in_arff_name_their_line),
        cmocka_unit_test(keel_declares_the_target),
        cmocka_unit_test(gslib_has_a_line_for_each_name),
        cmocka_unit_test(orange_declares_types_and_roles),
        cmocka_unit_test(a_libsvm_row_may_end_in_a_comment),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
