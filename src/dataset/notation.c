/* Each column's decimal mark and date order: by its own cells, else by the other columns'. */
#include "dataset/layout.h"

#include "base/memory.h"

#include <string.h>

enum {
    VOTING_ROWS = 5000
};

/* Cells that can be read one way only. */
typedef struct {
    size_t point, comma, day_first, month_first;
    size_t dotted; /* Any cell with a point. */
} votes;

static void cast_votes(votes *columns, const kpca_layout *layout, const kpca_record *record)
{
    for (size_t j = 0; j < layout->width; j++) {
        if (layout->kinds[j] != KPCA_CELL_WORD) {
            kpca_notation notation = {0};
            kpca_cell cell;
            kpca_read_cell(&cell, record->fields[j], &notation);
            columns[j].dotted += strchr(record->fields[j], '.') != NULL;
            columns[j].point += notation.decimal == '.';
            columns[j].comma += notation.decimal == ',';
            columns[j].day_first += notation.dates == KPCA_DATES_DAY_FIRST;
            columns[j].month_first += notation.dates == KPCA_DATES_MONTH_FIRST;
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
static kpca_notation common_notation(const kpca_guess *guess, bool dotted)
{
    const kpca_layout *layout = guess->layout;
    const kpca_coding *coding = guess->coding;
    votes all = {0};
    for (size_t j = 0; j < layout->width; j++) {
        all.point += layout->notations[j].decimal == '.';
        all.comma += layout->notations[j].decimal == ',';
        all.day_first += layout->notations[j].dates == KPCA_DATES_DAY_FIRST;
        all.month_first += layout->notations[j].dates == KPCA_DATES_MONTH_FIRST;
    }

    /* Semicolons come from where 1.234 may well be a thousand. */
    const char delimiter = layout->syntax.delimiter;
    kpca_notation common = {.point_by_default =
                                all.comma == 0 &&
                                (delimiter != ';' || (coding && coding->decimal == '.'))};
    if (coding && all.point + all.comma == 0 &&
        (delimiter == coding->delimiter || delimiter == '\n')) {
        /* A single column has no delimiter to show that it is written like the training file. */
        const bool open = delimiter == '\n' && coding->decimal == ',' && dotted;
        common.decimal = (char)(open ? 0 : coding->decimal);
        common.point_by_default = common.point_by_default && !open;
    }
    if (coding && all.day_first + all.month_first == 0) {
        common.dates = coding->dates;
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

kpca_status kpca_guess_notations(kpca_guess *guess, kpca_cursor rows, kpca_error *err)
{
    kpca_layout *layout = guess->layout;
    kpca_record *record = guess->sample.record;
    votes *columns = kpca_alloc(layout->width, sizeof *columns);
    layout->notations = kpca_alloc(layout->width, sizeof *layout->notations);
    if (!columns || !layout->notations) {
        free(columns);
        return kpca_out_of_memory(err);
    }
    for (size_t i = 0;
         i < VOTING_ROWS && kpca_split(record, &rows, layout->syntax) < KPCA_RECORD_END; i++) {
        if (kpca_record_fits(record, layout->width)) {
            cast_votes(columns, layout, record);
        }
    }
    for (size_t j = 0; j < layout->width; j++) {
        layout->notations[j].decimal = guess->dialect->decimal;
        layout->notations[j].dates = guess->dialect->dates;
        follow(&layout->notations[j], columns[j]);
    }
    const kpca_notation common = common_notation(guess, columns[0].dotted > 0);
    free(columns);

    for (size_t j = 0; j < layout->width; j++) {
        kpca_notation *own = &layout->notations[j];
        own->decimal = (char)(own->decimal ? own->decimal : common.decimal);
        own->dates = own->dates ? own->dates : common.dates;
        own->point_by_default = common.point_by_default;
    }
    return KPCA_OK;
}
