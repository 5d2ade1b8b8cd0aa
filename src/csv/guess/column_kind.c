/* Whether a column holds numbers, dates or categories. */
#include "csv/guess/guess.h"

#include "csv/unicode.h"

#include <math.h>

enum {
    FEW_TEXTS = 20,
    ENOUGH_CODES = 10
};

typedef struct {
    size_t cells[KPCA_FIELD_KINDS], distinct[KPCA_FIELD_KINDS]; /* Under any notation. */
    size_t present;
    size_t codes;      /* Distinct words such as "A/5 21171". */
    bool measurements; /* Some text is a placeholder, a bound, or has a space, as "5 kg" does. */
    bool fractions, several_units;
} survey;

/* Leaves each text's kind as its value. */
static void survey_texts(survey *s, kpca_sheet_column *column, char unit[KPCA_UNIT_SIZE])
{
    for (size_t k = 0; k < column->texts.count; k++) {
        const char *text = column->texts.entries[k].text;
        kpca_notation notation = column->notation;
        kpca_field field = kpca_read_field(text, &notation);
        if (field.kind == KPCA_FIELD_WORD) { /* 1,5 among points is a fault, not a category. */
            field.kind = kpca_kind_of_text(text, NULL);
        }
        column->texts.entries[k].value = field.kind;
        s->distinct[field.kind]++;
        if (field.kind == KPCA_FIELD_QUANTITY && unit[0] == '\0') {
            memcpy(unit, field.unit, KPCA_UNIT_SIZE);
        }
        s->several_units |= field.kind == KPCA_FIELD_QUANTITY && strcmp(unit, field.unit) != 0;
        s->fractions |= field.kind != KPCA_FIELD_WORD && field.value != floor(field.value);
        s->codes += field.kind == KPCA_FIELD_WORD && *text >= 'A' && *text <= 'Z' &&
                    strpbrk(text, "0123456789");
        s->measurements = s->measurements || strpbrk(text, " <>") || kpca_is_placeholder(text);
    }
}

/* Returns the commonest kind other than words. */
static kpca_field_kind survey_cells(survey *s, const kpca_sheet_column *column, size_t rows)
{
    const kpca_field_kind bare_kind = column->bare_dates ? KPCA_FIELD_DATE : KPCA_FIELD_NUMBER;
    for (size_t i = 0; i < rows; i++) {
        const double value = kpca_value_at(column, i);
        const bool bare = !isnan(column->cells[i]);
        if (!isnan(value)) {
            s->present++;
            s->cells[bare ? bare_kind : (kpca_field_kind)value]++;
            s->distinct[bare_kind] += bare;
            s->fractions |= value != floor(value);
        }
    }
    kpca_field_kind kind = KPCA_FIELD_NUMBER;
    for (kpca_field_kind k = KPCA_FIELD_QUANTITY; k <= KPCA_FIELD_DATE; k++) {
        kind = s->cells[k] > s->cells[kind] ? k : kind;
    }
    return kind;
}

kpca_field_kind kpca_guess_kind(kpca_sheet_column *column, size_t rows, char unit[KPCA_UNIT_SIZE])
{
    unit[0] = '\0';
    if (column->overflowed ||
        column->counts[KPCA_FIELD_NUMBER] + column->counts[KPCA_FIELD_MISSING] == rows) {
        return column->overflowed ? KPCA_FIELD_WORD : KPCA_FIELD_NUMBER;
    }
    survey s = {0};
    survey_texts(&s, column, unit);
    const kpca_field_kind kind = survey_cells(&s, column, rows);
    const size_t words = s.cells[KPCA_FIELD_WORD], texts = column->texts.count;
    if ((words == 0 && !s.several_units) || column->bare_dates) {
        return column->bare_dates ? KPCA_FIELD_DATE : kind;
    }
    const bool few_repeat = texts <= FEW_TEXTS && 2 * texts <= s.present;
    if (kind == KPCA_FIELD_QUANTITY && s.several_units) { /* 1 year, 2 years; 1A, 1B */
        return !s.fractions && (few_repeat || 2 * words > s.present) ? KPCA_FIELD_WORD : kind;
    }

    /* Words win only with both the most cells and the most variety: "n.d." may fill most of a
     * column of measurements. A fraction is a measurement, except in free text. */
    const size_t variety = s.distinct[KPCA_FIELD_WORD];
    const bool prevail = 2 * words > s.present && variety >= s.distinct[kind] &&
                         (!s.fractions || variety > FEW_TEXTS);

    /* Ticket numbers are integers with many different codes among them; 2WD, 4WD and AWD repeat. */
    const bool tickets = s.codes >= ENOUGH_CODES && 10 * s.codes >= s.present && 2 * texts > words;
    const bool grades = few_repeat && !s.measurements && kpca_is_letter(unit[0]) &&
                        s.cells[KPCA_FIELD_NUMBER] + s.cells[KPCA_FIELD_DATE] == 0;
    return prevail || (!s.fractions && (tickets || grades)) ? KPCA_FIELD_WORD : kind;
}
