#include "support/reading.h"

#include <unistd.h>
#include <zlib.h>

static const char *const table = "größe,€\n1,2\n3,4\n5,7\n";

static void check_bytes(const void *bytes, size_t length)
{
    assert_string_equal(file_rows(scratch_write_bytes("bytes", bytes, length), OPTIONS(0)),
                        "1 > 2; 3 > 4; 5 > 7");
    assert_string_equal(column_names(), "größe > €");
}

static void check_wide(size_t unit, bool big_endian, bool marked)
{
    static const uint_least16_t text[] = u"\uFEFFgröße,€\r\n1,2\r\n3,4\r\n5,7\r\n";
    unsigned char bytes[4 * COUNT_OF(text)] = {0};
    size_t length = 0;
    for (size_t i = marked ? 0 : 1; text[i]; i++, length += unit) {
        bytes[length + (big_endian ? unit - 1 : 0)] = (unsigned char)text[i];
        bytes[length + (big_endian ? unit - 2 : 1)] = (unsigned char)(text[i] >> 8);
    }
    check_bytes(bytes, length);
    assert_contains(file_rows(scratch_write_bytes("cut", bytes, length - 1), OPTIONS(0)),
                    "truncated");
}

static void utf16_and_utf32_are_read_in_both_byte_orders(void **state)
{
    (void)state;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        check_wide(2, big_endian, true);
        check_wide(2, big_endian, false);
        check_wide(4, big_endian, true);
    }
}

static void eight_bit_encodings_give_the_same_names(void **state)
{
    (void)state;
    const char *const texts[] = {table, "\uFEFFgröße,€\n1,2\n3,4\n5,7\n",
                                 "gr\366\337e,\200\n1,2\n3,4\n5,7\n",
                                 "gro\u0308ße\u00A0,\u200B€\n1,2\n3,4\n5,7\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        check_bytes(texts[i], strlen(texts[i]));
    }
    static const char padded[] = "größe\0\0,€\n1,2\n3,4\n5,7\n";
    check_bytes(padded, sizeof padded - 1);
    (void)rows_of("\201\355\240\200,y\n1,2\n3,4\n"); /* Unassigned, then a surrogate's bytes. */
    assert_string_equal(column_names(), "\302\201í\u00A0€ > y");
}

/* The padding moves every byte of the row, in turn, onto the edges of the chunks. */
static void rows_may_straddle_chunks(void **state)
{
    (void)state;
    const char *const rows = "\"é\r\n€\",1.25,2\r\nb,3,4\r\n";
    enum {
        PAIRS = 3000
    };
    for (size_t padding = 0; padding < strlen(rows); padding++) {
        kpca_text text = {0};
        kpca_text_add(&text, "c,x,y");
        repeat(&text, " ", 1000000 + padding);
        kpca_text_add(&text, "\r\n");
        repeat(&text, rows, 2 * (size_t)PAIRS);
        assert_ok(read_file(scratch_write("long.csv", text.data), OPTIONS(0)));
        assert_int_equal(last.data.train.x.rows, 4 * PAIRS);
        assert_int_equal(last.data.train.x.cols, 3);
        assert_int_equal(last.data.train.lines[4 * PAIRS - 1], 6 * PAIRS + 1);
        kpca_text_free(&text);
    }
}

static void gzip_is_inflated_and_checked(void **state)
{
    (void)state;
    gzFile file = gzopen(scratch_path("table.gz"), "wb");
    assert_true(gzputs(file, table) > 0);
    assert_int_equal(gzclose(file), Z_OK);
    size_t length = 0;
    char *bytes = scratch_read(scratch_path("table.gz"), &length);
    check_bytes(bytes, length);
    assert_contains(file_rows(scratch_write_bytes("cut.gz", bytes, length - 3), OPTIONS(0)),
                    "truncated");
    bytes[length - 6] ^= 1;
    assert_contains(file_rows(scratch_write_bytes("bad.gz", bytes, length), OPTIONS(0)), "damaged");
}

static void a_dash_reads_stdin(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], table, strlen(table)), strlen(table));
    assert_int_equal(close(ends[1]), 0);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    assert_string_equal(file_rows("-", OPTIONS(0)), "1 > 2; 3 > 4; 5 > 7");
    assert_contains(file_rows("-", OPTIONS(0)), "stdin is empty");
}

static void other_formats_are_to_be_saved_as_csv(void **state)
{
    (void)state;
    static const char zip[] = "PK\3\4\24\0\6\0\10\0\0\0!\0[Content_Types].xml";
    assert_contains(file_rows(scratch_write_bytes("a.xlsx", zip, sizeof zip), OPTIONS(0)),
                    "is not a text table; unpack it, or save it as CSV");
    assert_contains(refusal_of("\1\2\3\4\5\6\7 1,2\n"), "not a text table");
    assert_contains(refusal_of("[{\"x\": 1}]"), "not a text table");
}

static void unreadable_files_are_named(void **state)
{
    (void)state;
    assert_int_equal(read_file(scratch_path("none"), OPTIONS(0)), KPCA_ERR_IO);
    assert_contains(last.err.message, "none: No such file");
    assert_contains(file_rows(scratch_path("."), OPTIONS(0)), "Is a directory");
}

static const char *refusal_of_repeated(const char *start, const char *piece, size_t count)
{
    kpca_text text = {0};
    kpca_text_add(&text, start);
    repeat(&text, piece, count);
    const char *message = refusal_of(text.data);
    kpca_text_free(&text);
    return message;
}

static void limits_are_refused_by_name(void **state)
{
    (void)state;
    assert_contains(refusal_of_repeated("", "1,", KPCA_MAX_COLUMNS), "limit of 100000 columns");
    assert_contains(refusal_of("1 1:2\n2 100000:1\n"), "limit of 100000 columns");
    assert_contains(refusal_of_repeated("a,y\n1,2\n3,4\n", "x", KPCA_MAX_FIELD_BYTES + 1),
                    "limit of 1 MB");
    assert_contains(refusal_of_repeated("a,y\n1,2\n3,\"4\n", "5,6\n", KPCA_MAX_FIELD_BYTES),
                    "line 3, column 2: a quote");
    assert_contains(refusal_of_repeated("a,y\n1,2\n", "\n", KPCA_MAX_IDLE_LINES), "without data");
    assert_contains(
        refusal_of_repeated("a,y\n1,2\n#", "0123456789abcdef", (KPCA_MAX_ROW_BYTES >> 4) + 9999),
        "limit of 64 MB");
    assert_contains(refusal_of_repeated("1 99999:1\n", "1 1:1\n", 3000),
                    "limit of 250000000 cells");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf16_and_utf32_are_read_in_both_byte_orders),
        cmocka_unit_test(eight_bit_encodings_give_the_same_names),
        cmocka_unit_test(rows_may_straddle_chunks),
        cmocka_unit_test(gzip_is_inflated_and_checked),
        cmocka_unit_test(a_dash_reads_stdin),
        cmocka_unit_test(other_formats_are_to_be_saved_as_csv),
        cmocka_unit_test(unreadable_files_are_named),
        cmocka_unit_test(limits_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
