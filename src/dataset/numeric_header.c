/* Headers made of numbers: pandas' 0,1,2, years, wavelengths. */
#include "dataset/layout.h"

#include "base/matrix.h"

#include <math.h>

/* A row's numbers in the columns of numbers, from left to right. */
typedef struct {
    size_t count, integers;
    double first, last, step;
    bool monotone, even;
} sequence;

static bool read_value(const kpca_guess *guess, const kpca_record *record, size_t column,
                       double *value)
{
    kpca_cell cell;
    kpca_read_cell(&cell, record->fields[column], &(kpca_notation){.point_by_default = true});
    *value = cell.value;
    return guess->layout->kinds[column] == KPCA_CELL_NUMBER &&
           (cell.kind == KPCA_CELL_NUMBER || cell.kind == KPCA_CELL_DATE);
}

static sequence sequence_of(const kpca_guess *guess, size_t row)
{
    const kpca_record *record = kpca_sample_record(&guess->sample, row);
    sequence s = {.monotone = true, .even = true};
    for (size_t j = 0; j < guess->layout->width && j < record->count; j++) {
        double value = 0, integer = 0;
        if (!read_value(guess, record, j, &value)) {
            continue;
        }
        const double step = value - s.last;
        s.first = s.count == 0 ? value : s.first;
        s.step = s.count == 1 ? step : s.step;
        if (s.count > 0) {
            s.monotone = s.monotone && step * s.step > 0;
            s.even = s.even && s.monotone && fabs(step - s.step) <= 1e-6 * fabs(step);
        }
        s.last = value;
        s.count++;
        s.integers += kpca_read_integer(record->fields[j], &integer);
    }
    return s;
}

static bool holds_years(sequence s)
{
    return s.integers == s.count && s.monotone && fmin(s.first, s.last) >= 1800 &&
           fmax(s.first, s.last) <= 2200;
}

static bool is_far(double value, double low, double high)
{
    return value < low - (high - low) || value > high + (high - low);
}

/* Whether the row stands out: none below is ordered like it, or spelled in integers alone. */
static bool stands_out(const kpca_guess *guess, size_t row, sequence names)
{
    size_t rows = 0, ordered = 0, integral = 0;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = row + 1; i < guess->sample.count; i++) {
        const sequence s = sequence_of(guess, i);
        if (s.count == names.count) {
            rows++;
            ordered += names.even ? s.even : s.monotone;
            integral += s.integers == s.count;
            low = fmin(low, s.first);
            high = fmax(high, s.first);
        }
    }
    const bool far = is_far(names.first, low, high);
    if (holds_years(names) && rows >= 2 && (high < 1000 || low > 3000)) {
        return true;
    }
    if (names.count >= 5 && (names.even || names.count >= 12)) {
        return rows > 0 && (ordered == 0 || (far && rows >= 5));
    }
    return rows >= 5 && (far || (names.integers == names.count && integral == 0));
}

static bool counts_from_zero(sequence s)
{
    return s.count >= 2 && s.integers == s.count && s.even && s.first == 0 && s.step == 1;
}

bool kpca_counts_columns(const kpca_guess *guess, size_t row)
{
    const sequence s = sequence_of(guess, row);
    return counts_from_zero(s) && s.count == guess->layout->width;
}

/* Whether 0, 1, 2, ... is far from some column's values, or most columns have no other integer. */
static bool count_misfits(const kpca_guess *guess, size_t row)
{
    enum {
        MOST_COLUMNS = 16
    }; /* Each costs a pass over the sample. */
    const size_t columns = kpca_min(guess->layout->width, MOST_COLUMNS);
    size_t fractional = 0;
    for (size_t j = 0; j < columns; j++) {
        size_t rows = 0, integers = 0;
        double low = INFINITY, high = -INFINITY, value = 0;
        for (size_t i = row + 1; i < guess->sample.count; i++) {
            const kpca_record *record = kpca_sample_record(&guess->sample, i);
            if (j < record->count && read_value(guess, record, j, &value)) {
                rows++;
                low = fmin(low, value);
                high = fmax(high, value);
                integers += kpca_read_integer(record->fields[j], &value);
            }
        }
        if (rows >= 3 && is_far((double)j, low, high)) {
            return true;
        }
        fractional += rows >= 3 && integers == 0;
    }
    return 2 * fractional > columns;
}

kpca_look kpca_judge_numeric_row(const kpca_guess *guess, size_t row, size_t stray_words)
{
    const sequence s = sequence_of(guess, row);
    const bool integral = s.integers == s.count;
    const bool counts = counts_from_zero(s);
    const bool years = holds_years(s) && s.count >= 2;
    if (stray_words > 0) {
        const bool named = stray_words > s.count || counts || years || (s.count >= 3 && s.even) ||
                           (s.count >= 6 && s.monotone) ||
                           (integral && s.monotone && stands_out(guess, row, s));
        return named ? KPCA_LOOKS_LIKE_NAMES : KPCA_LOOKS_LIKE_EITHER;
    }

    const kpca_sample_row *cells = &guess->sample.rows[row];
    const bool under_index = kpca_sample_record(&guess->sample, row)->fields[0][0] == '\0';
    if (counts && under_index && s.count + 1 == guess->layout->width) {
        return KPCA_LOOKS_LIKE_NAMES;
    }
    if (kpca_counts_columns(guess, row) && (s.count >= 3 || !guess->coding) &&
        count_misfits(guess, row)) {
        return KPCA_LOOKS_LIKE_NAMES;
    }
    const bool patterned =
        counts || years || (s.count >= 5 && s.even) || (s.count >= 12 && s.monotone);
    if (!patterned || !stands_out(guess, row, s)) {
        return KPCA_LOOKS_LIKE_DATA;
    }
    const bool certain = (counts && s.count >= 3) || (cells->words > 0 && s.count >= 3) ||
                         (years && s.even && cells->words > 0);
    return certain ? KPCA_LOOKS_LIKE_NAMES : KPCA_LOOKS_LIKE_EITHER;
}
