/* Each column's decimal mark and date order: by its own cells, else by the other columns'. */
#include "csv/guess/preview.h"

#include <string.h>

enum {
    VOTING_ROWS = 5000
};

/* Cells that can be read one way only. */
typedef struct {
    size_t point, comma, day_first, month_first;
    size_t cells, dotted; /* All, and those with a point. */
} votes;

static void cast_vote(votes *v, kpca_notation notation)
{
    v->point += notation.decimal == '.';
    v->comma += notation.decimal == ',';
    v->day_first += notation.dates == KPCA_DATES_DAY_FIRST;
    v->month_first += notation.dates == KPCA_DATES_MONTH_FIRST;
}

static void cast_votes(votes *columns, const kpca_layout *layout, const kpca_record *record)
{
    for (size_t j = 0; j < layout->width; j++) {
        if (layout->columns[j].kind != KPCA_FIELD_WORD) {
            kpca_notation notation = {0};
            (void)kpca_read_field(record->fields[j], &notation);
            columns[j].cells++;
            columns[j].dotted += strchr(record->fields[j], '.') != NULL;
            cast_vote(&columns[j], notation);
        }
    }
}

/* Fills what is still open with the majority's choice. */
static void follow(kpca_notation *notation, votes v)
{
    if (!notation->decimal && v.point + v.comma > 0) {
        notation->decimal = v.point >= v.comma ? '.' : ',';
    }
    if (!notation->dates && v.day_first + v.month_first > 0) {
        notation->dates =
            v.day_first >= v.month_first ? KPCA_DATES_DAY_FIRST : KPCA_DATES_MONTH_FIRST;
    }
}

/* What the columns agree on; where none has a say, what the training file did. */
static kpca_notation common_notation(const kpca_preview *p, bool dotted)
{
    const kpca_layout *layout = p->layout;
    const kpca_dialect trained = p->expected->dialect;
    votes all = {0};
    for (size_t j = 0; j < layout->width; j++) {
        cast_vote(&all, layout->columns[j].notation);
    }

    /* Semicolons come from where 1.234 may well be a thousand. */
    const char delimiter = layout->syntax.delimiter;
    kpca_notation common = {.point_by_default =
                                all.comma == 0 && (delimiter != ';' || trained.decimal == '.')};
    if (all.point + all.comma == 0 &&
        (delimiter == p->expected->dialect.delimiter || delimiter == '\n')) {
        /* A single column has no delimiter to show that it is written like the training file. */
        const bool open = delimiter == '\n' && trained.decimal == ',' && dotted;
        common.decimal = (char)(open ? 0 : trained.decimal);
        common.point_by_default = common.point_by_default && !open;
    }
    if (all.day_first + all.month_first == 0) {
        common.dates = trained.dates;
    }
    if (all.point > 0 && all.comma > 0) {
        all.point = all.comma = 0;
    }
    if (all.day_first > 0 && all.month_first > 0) {
        all.day_first = all.month_first = 0;
    }
    follow(&common, all);
    return common;
}

void kpca_guess_notations(kpca_preview *p, kpca_cursor rows)
{
    kpca_layout *layout = p->layout;
    kpca_record *record = p->record;
    votes *columns = kpca_arena_alloc(&layout->arena, layout->width, sizeof *columns);
    if (!columns) {
        return;
    }
    for (size_t i = 0;
         i < VOTING_ROWS && kpca_split(record, &rows, layout->syntax) < KPCA_RECORD_END; i++) {
        if (kpca_record_fits(record, layout->width)) {
            cast_votes(columns, layout, record);
        }
    }
    if (p->expected->single_lines && layout->width == 1 && 2 * columns->comma <= columns->cells) {
        columns->comma = 0; /* In a stream of single values, a rare 5,6 may be two of them. */
    }
    for (size_t j = 0; j < layout->width; j++) {
        layout->columns[j].notation.decimal = p->reader->dialect.decimal;
        layout->columns[j].notation.dates = p->reader->dialect.dates;
        follow(&layout->columns[j].notation, columns[j]);
    }
    const kpca_notation common = common_notation(p, columns[0].dotted > 0);
    for (size_t j = 0; j < layout->width; j++) {
        kpca_notation *own = &layout->columns[j].notation;
        own->decimal = (char)(own->decimal ? own->decimal : common.decimal);
        own->dates = own->dates ? own->dates : common.dates;
        own->point_by_default = common.point_by_default;
    }
}
