/* Headers made of numbers: pandas' 0,1,2, years, wavelengths. */
#include "csv/guess/preview.h"

#include "base/matrix.h"

#include <math.h>

enum {
    COMPARED = 16 /* So many of the first columns are compared with the rows below. */
};

/* A row's numbers in the columns of numbers, from left to right. */
typedef struct {
    size_t count, integers;
    double first, last, first_step, last_step;
    bool monotone, even, smooth; /* Steps of one sign; of one size; each much like the last. */
    double values[COMPARED];     /* By column; NaN where there is none. */
    bool whole[COMPARED];
} sequence;

static void extend(sequence *s, double value)
{
    const double step = value - s->last;
    s->first = s->count == 0 ? value : s->first;
    if (s->count == 1) {
        s->first_step = s->last_step = step;
    }
    if (s->count++ > 0) {
        s->monotone = s->monotone && step * s->first_step > 0;
        s->even = s->even && s->monotone && fabs(step - s->first_step) <= 1e-6 * fabs(step);
        s->smooth = s->smooth && s->monotone && fabs(log(step / s->last_step)) <= log(1.5);
    }
    s->last = value;
    s->last_step = step;
}

static sequence sequence_of(const kpca_preview *p, size_t row)
{
    const kpca_record *record = kpca_preview_record(p, row);
    sequence s = {.monotone = true, .even = true, .smooth = true};
    for (size_t j = 0; j < kpca_max(COMPARED, kpca_min(p->layout->width, record->count)); j++) {
        const bool numeric = j < p->layout->width && j < record->count &&
                             p->layout->columns[j].kind == KPCA_FIELD_NUMBER;
        const char *text = numeric ? record->fields[j] : "";
        kpca_field field = kpca_read_field(text, &(kpca_notation){.point_by_default = true});
        const bool present = field.kind == KPCA_FIELD_NUMBER || field.kind == KPCA_FIELD_DATE;
        const bool whole = present && kpca_read_integer(text, &field.value);
        if (present) {
            extend(&s, field.value);
        }
        s.integers += whole;
        if (j < COMPARED) {
            s.values[j] = present ? field.value : NAN;
            s.whole[j] = whole;
        }
    }
    s.smooth = s.smooth && s.count >= 4;
    return s;
}

typedef struct {
    size_t count, integers;
    double low, high;
} range;

static void widen(range *r, double value, bool whole)
{
    if (!isnan(value)) {
        *r = r->count ? (range){r->count + 1, r->integers + whole, fmin(r->low, value),
                                fmax(r->high, value)}
                      : (range){1, whole, value, value};
    }
}

/* Whether the value lies outside the range by more than so many of its widths. */
static bool is_far(double value, range r, double widths)
{
    return value < r.low - widths * (r.high - r.low) || value > r.high + widths * (r.high - r.low);
}

typedef struct {
    range columns[COMPARED];
    size_t smooth;

    /* Of the rows that have as many numbers as the one above them. */
    range firsts;   /* Their first numbers; `integers` counts the rows with nothing else. */
    size_t ordered; /* Like that row. */
} rows_below;

static rows_below survey(const kpca_preview *p, size_t first, const sequence *names)
{
    rows_below below = {0};
    for (size_t i = first; i < p->count; i++) {
        const sequence s = sequence_of(p, i);
        for (size_t j = 0; j < COMPARED; j++) {
            widen(&below.columns[j], s.values[j], s.whole[j]);
        }
        below.smooth += s.smooth;
        if (s.count == names->count) {
            widen(&below.firsts, s.first, s.integers == s.count);
            below.ordered += names->even ? s.even : s.monotone;
        }
    }
    return below;
}

static bool holds_years(const sequence *s)
{
    return s->integers == s->count && s->monotone && fmin(s->first, s->last) >= 1800 &&
           fmax(s->first, s->last) <= 2200;
}

/* Whether the row stands out: none below is ordered like it, or spelled in integers alone. */
static bool stands_out(const kpca_preview *p, size_t row, const sequence *names)
{
    const rows_below below = survey(p, row + 1, names);
    const range firsts = below.firsts;
    const bool far = is_far(names->first, firsts, 1);
    if (holds_years(names) && firsts.count >= 2 && (firsts.high < 1000 || firsts.low > 3000)) {
        return true;
    }
    if (names->count >= 5 && (names->even || names->count >= 12)) {
        return firsts.count > 0 && (below.ordered == 0 || (far && firsts.count >= 5));
    }
    return firsts.count >= 5 && (far || (names->integers == names->count && firsts.integers == 0));
}

/* Whether the row is an axis, such as wavenumbers: monotone, and far from the values in every
 * column. It must be very far unless it alone is smooth. Up to two more axes may follow it. */
static bool is_axis(const kpca_preview *p, size_t row, const sequence *s)
{
    if (s->count < 3 || !s->monotone) {
        return false;
    }
    size_t first = row + 1;
    for (; first < row + 3 && first + 3 < p->count; first++) {
        const sequence next = sequence_of(p, first);
        if (!next.smooth && !(next.monotone && p->rows[first].words > 0)) {
            break;
        }
    }
    const rows_below below = survey(p, first, s);
    const double widths = s->smooth && below.smooth == 0 ? 1 : 10;
    size_t far = 0, near = 0;
    for (size_t j = 0; j < COMPARED; j++) {
        const range r = below.columns[j];
        const bool is_out = r.count >= (s->smooth ? 3 : 5) && is_far(s->values[j], r, widths);
        far += is_out && r.high > r.low;
        near += !is_out && !isnan(s->values[j]);
    }
    return far >= 3 && near == 0;
}

bool kpca_is_second_header(const kpca_preview *p, size_t row, bool first_is_numeric)
{
    const sequence s = sequence_of(p, row);
    return (s.smooth || first_is_numeric) && is_axis(p, row, &s);
}

static bool counts_from_zero(const sequence *s)
{
    return s->count >= 2 && s->integers == s->count && s->even && s->first == 0 &&
           s->first_step == 1;
}

bool kpca_counts_columns(const kpca_preview *p, size_t row)
{
    const sequence s = sequence_of(p, row);
    return counts_from_zero(&s) && s.count == p->layout->width;
}

/* Whether 0, 1, 2, ... names the columns, as pandas does: it stands beside an index, or is far from
 * some column's values, or most columns have no other integer. */
static bool is_pandas_header(const kpca_preview *p, size_t row, const sequence *s, bool under_index)
{
    if (s->count != p->layout->width || (s->count < 3 && p->expected->width > 0)) {
        return under_index && s->count + 1 == p->layout->width;
    }
    const rows_below below = survey(p, row + 1, s);
    size_t fractional = 0;
    for (size_t j = 0; j < COMPARED; j++) {
        const range r = below.columns[j];
        if (r.count >= 3 && is_far((double)j, r, 1)) {
            return true;
        }
        fractional += r.count >= 3 && r.integers == 0;
    }
    return 2 * fractional > kpca_min(p->layout->width, COMPARED);
}

kpca_look kpca_judge_numeric_row(const kpca_preview *p, size_t row, size_t stray_words)
{
    const sequence s = sequence_of(p, row);
    const bool under_index = p->record->fields[0][0] == '\0', labelled = p->rows[row].words > 0;
    const bool counts = counts_from_zero(&s), years = holds_years(&s) && s.count >= 2;
    const bool axis = is_axis(p, row, &s);
    if (axis && (s.smooth || labelled || under_index)) {
        return KPCA_LOOKS_LIKE_NAMES;
    }
    if (stray_words > 0) {
        const bool named = stray_words > s.count || counts || years || (s.count >= 3 && s.even) ||
                           (s.count >= 6 && s.monotone) ||
                           (s.integers == s.count && s.monotone && stands_out(p, row, &s));
        return named ? KPCA_LOOKS_LIKE_NAMES : KPCA_LOOKS_LIKE_EITHER;
    }
    if (counts && is_pandas_header(p, row, &s, under_index)) {
        return KPCA_LOOKS_LIKE_NAMES;
    }
    const bool patterned =
        counts || years || (s.count >= 5 && s.even) || (s.count >= 12 && s.monotone);
    if (!patterned || !stands_out(p, row, &s)) {
        return axis ? KPCA_LOOKS_LIKE_EITHER : KPCA_LOOKS_LIKE_DATA;
    }
    const bool certain = ((counts || labelled) && s.count >= 3) || (years && s.even && labelled);
    return certain ? KPCA_LOOKS_LIKE_NAMES : KPCA_LOOKS_LIKE_EITHER;
}
