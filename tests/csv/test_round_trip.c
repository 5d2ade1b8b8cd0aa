#include "base/random.h"
#include "support/reading.h"

#include <stdio.h>

enum {
    MOST_ROWS = 40,
    MOST_COLUMNS = 6,
    TRIALS = 1500
};

/* In sorted order. */
static const char *const levels[] = {"5\" pipe", "New York", "a,b;c|d", "two\nlines", "Ünal"};

typedef struct {
    size_t rows, columns; /* The last column is the target. */
    bool is_text[MOST_COLUMNS];
    double cells[MOST_ROWS][MOST_COLUMNS]; /* For text, the level. */
    char delimiter;
    const char *line_end;
    bool header, index, title, comments, decimal_comma, quote_all, trailing_delimiter;
} table;

static bool toss(kpca_random *random)
{
    return kpca_random_below(random, 2) == 1;
}

static double draw_cell(kpca_random *random, size_t style, size_t row)
{
    const double normal = kpca_random_normal(random);
    if (style == 0) { /* The first rows have every level. */
        return (double)(row < COUNT_OF(levels) ? row : kpca_random_below(random, COUNT_OF(levels)));
    }
    if (style == 1) {
        return round(1000 * normal) + 0.0;
    }
    return style == 2 ? normal : ldexp(normal, (int)kpca_random_below(random, 600) - 300);
}

static void draw_table(table *t, kpca_random *random)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    t->rows = 10 + kpca_random_below(random, MOST_ROWS - 9);
    t->columns = 2 + kpca_random_below(random, MOST_COLUMNS - 1);
    t->delimiter = ",;\t| "[kpca_random_below(random, 5)];
    t->line_end = line_ends[kpca_random_below(random, 3)];
    bool *const choices[] = {&t->header,
                             &t->index,
                             &t->title,
                             &t->comments,
                             &t->decimal_comma,
                             &t->quote_all,
                             &t->trailing_delimiter};
    for (size_t k = 0; k < COUNT_OF(choices); k++) {
        *choices[k] = toss(random);
    }
    t->index = t->index && t->header;
    for (size_t j = 0; j < t->columns; j++) {
        const size_t style =
            j + 1 < t->columns ? kpca_random_below(random, 4) : 1 + kpca_random_below(random, 3);
        t->is_text[j] = style == 0;
        for (size_t i = 0; i < t->rows; i++) {
            t->cells[i][j] = draw_cell(random, style, i);
        }
    }
}

static void write_field(kpca_text *text, const table *t, const char *field, bool ends_row)
{
    const bool quoted =
        t->quote_all || !*field || strchr(field, t->delimiter) || strpbrk(field, "\"\n");
    kpca_text_add(text, quoted ? "\"" : "");
    for (; *field; field++) {
        kpca_text_append(text, field, 1);
        kpca_text_add(text, *field == '"' ? "\"" : "");
    }
    kpca_text_add(text, quoted ? "\"" : "");
    kpca_text_append(text, &t->delimiter, !ends_row || t->trailing_delimiter ? 1 : 0);
    kpca_text_add(text, ends_row ? t->line_end : "");
}

static void write_row(kpca_text *text, const table *t, size_t i)
{
    char field[64];
    if (t->index) {
        (void)snprintf(field, sizeof field, "%zu", i);
        write_field(text, t, field, false);
    }
    for (size_t j = 0; j < t->columns; j++) {
        (void)snprintf(field, sizeof field, "%.17g", t->cells[i][j]);
        if (t->decimal_comma && strchr(field, '.')) {
            *strchr(field, '.') = ',';
        }
        write_field(text, t, t->is_text[j] ? levels[(size_t)t->cells[i][j]] : field,
                    j + 1 == t->columns);
    }
}

static void write_table(kpca_text *text, const table *t)
{
    static const char *const names[MOST_COLUMNS] = {"alpha", "flow rate", "a,b", "x", "T", "y"};
    if (t->title) {
        kpca_text_printf(text, "Measurements%s%s", t->line_end, t->line_end);
    }
    if (t->index) {
        write_field(text, t, "", false);
    }
    for (size_t j = 0; t->header && j < t->columns; j++) {
        write_field(text, t, names[j], j + 1 == t->columns);
    }
    for (size_t i = 0; i < t->rows; i++) {
        write_row(text, t, i);
        if (t->comments && i % 7 == 3) {
            kpca_text_printf(text, "# a remark, with \"a quote%s%s", t->line_end, t->line_end);
        }
    }
}

static bool has_cells(const table *t, kpca_view x, const double *y)
{
    bool same = x.rows == t->rows && y;
    size_t first = 0;
    for (size_t j = 0; same && j + 1 < t->columns; j++) {
        const size_t width = t->is_text[j] ? COUNT_OF(levels) : 1;
        same = first + width <= x.cols;
        for (size_t k = 0; same && k < width * t->rows; k++) {
            const size_t i = k / width, level = k % width;
            const double cell = t->cells[i][j], indicator = cell == (double)level ? 1 : 0;
            same = kpca_view_column(x, first + level)[i] == (t->is_text[j] ? indicator : cell) &&
                   y[i] == t->cells[i][t->columns - 1];
        }
        first += width;
    }
    return same && first == x.cols;
}

static void random_tables_in_random_dialects_read_back_exactly(void **state)
{
    (void)state;
    const char *path = scratch_path("table.csv");
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        kpca_random random = kpca_random_start(1, KPCA_STREAM_SAMPLE, trial);
        table t;
        kpca_text text = {0};
        draw_table(&t, &random);
        write_table(&text, &t);
        const kpca_status status = read_file(scratch_write("table.csv", text.data), OPTIONS(0));
        if (status != KPCA_OK ||
            !has_cells(&t, kpca_view_of(&last.data.train.x), last.data.train.y.data)) {
            fail_msg("trial %d: %s\n%s", (int)trial,
                     status == KPCA_OK ? "misread" : last.err.message, text.data);
        }
        kpca_row_stream stream = {0};
        assert_ok(kpca_row_stream_open(&stream, path, &(kpca_dialect){0}, &last.data.coding, NULL,
                                       NULL, NULL));
        assert_ok(kpca_row_stream_next(&stream, NULL));
        assert_true(has_cells(&t, kpca_view_of(&stream.rows.x), stream.rows.y.data));
        kpca_row_stream_close(&stream);
        kpca_text_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_tables_in_random_dialects_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, scratch_setup, reading_teardown);
}
