#include "dataset/coding.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

size_t kpca_coding_width(const kpca_coding *coding)
{
    size_t width = 0;
    for (size_t i = 0; i < coding->input_count; i++) {
        width += kpca_coded_width(&coding->inputs[i]);
    }
    return width;
}

const kpca_coded_column *kpca_coding_source(const kpca_coding *coding, size_t matrix_column,
                                            const char **level)
{
    const kpca_coded_column *input = coding->inputs;
    for (; matrix_column >= kpca_coded_width(input); input++) {
        matrix_column -= kpca_coded_width(input);
    }
    *level = input->kind == KPCA_COLUMN_CATEGORY ? input->levels[matrix_column] : NULL;
    return input;
}

/* To the nearest second, in UTC. */
static void spell_date(kpca_text *line, double seconds, kpca_days days)
{
    const time_t time = (time_t)round(fmax(-1e12, fmin(seconds, 1e12)));
    struct tm parts;
    char text[KPCA_NUMBER_SIZE];
    (void)gmtime_r(&time, &parts);
    if (days == KPCA_DAYS_ABSENT) {
        (void)strftime(text, sizeof text, "%T", &parts);
    } else {
        (void)strftime(text, sizeof text, time % 86400 == 0 ? "%F" : "%F %T", &parts);
    }
    kpca_text_add(line, text);
}

static size_t largest_entry(kpca_view entries)
{
    size_t largest = 0;
    for (size_t k = 1; k < entries.cols; k++) {
        largest = entries.data[k * entries.ld] > entries.data[largest * entries.ld] ? k : largest;
    }
    return largest;
}

void kpca_coding_spell_row(kpca_text *line, const kpca_coding *coding, const kpca_view *row,
                           void (*add_text)(kpca_text *line, const char *text))
{
    for (size_t i = 0, first = 0; i < coding->input_count; i++) {
        const kpca_coded_column *input = &coding->inputs[i];
        kpca_text_add(line, i > 0 ? "," : "");
        if (!row) {
            add_text(line, input->name);
            continue;
        }
        const kpca_view entries = kpca_view_cols(*row, first, kpca_coded_width(input));
        first += entries.cols;
        if (!kpca_view_is_finite(entries)) {
            kpca_text_add(line, "NA");
        } else if (input->kind == KPCA_COLUMN_CATEGORY) {
            add_text(line, input->levels[largest_entry(entries)]);
        } else if (input->kind == KPCA_COLUMN_DATE) {
            spell_date(line, entries.data[0], input->days);
        } else { /* Of all units, only % is needed to read the number back. */
            char digits[KPCA_NUMBER_SIZE];
            kpca_text_append(line, digits, kpca_format_number(entries.data[0], digits));
            kpca_text_add(line, input->unit && input->unit[0] == '%' ? "%" : "");
        }
    }
}

void kpca_coded_column_free(kpca_coded_column *column)
{
    for (size_t k = 0; k < column->level_count; k++) {
        free(column->levels[k]);
    }
    free(column->levels);
    free(column->name);
    free(column->unit);
    *column = (kpca_coded_column){0};
}

void kpca_coding_free(kpca_coding *coding)
{
    for (size_t i = 0; i < coding->input_count + coding->target_count; i++) {
        kpca_coded_column_free(&coding->inputs[i]);
    }
    free(coding->inputs);
    free(coding->encoding);
    free(coding->missing);
    *coding = (kpca_coding){0};
}
