#include "csv/sample.h"

#include "csv/cell.h"

#include <string.h>

static void count_kinds(kpca_sample_row *row, const kpca_record *record, char delimiter)
{
    for (size_t j = 0; j < record->count; j++) {
        const kpca_cell_kind kind = kpca_kind_of_text(record->fields[j]);

        /* Cutting "1,5 200,5" at its commas must not find the number 5 200. */
        const bool straddles = kind == KPCA_CELL_NUMBER &&
                               (delimiter == ',' || delimiter == '\n') && !record->quoted &&
                               strchr(record->fields[j], ' ');
        if (kind == KPCA_CELL_WORD || straddles) {
            const size_t within = kpca_numbers_within(record->fields[j]);
            row->words++;
            row->uncut += within > 2 ? within - 1 : 0;
        } else if (kind != KPCA_CELL_MISSING) {
            row->numbers++;
        }
    }
}

/* Words count a little, so that a table of nothing else has a width too. */
static double weight(const kpca_sample_row *row)
{
    return 0.05 + (double)(row->width - row->words) / (double)(row->width + row->uncut);
}

static void find_width(kpca_sample *sample)
{
    sample->width = 0;
    sample->support = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const size_t width = sample->rows[i].width;
        if (width == sample->width) {
            continue;
        }
        double support = 0;
        for (size_t k = 0; k < sample->count; k++) {
            support += sample->rows[k].width == width ? weight(&sample->rows[k]) : 0;
        }
        support /= (double)sample->count;
        if (support >= sample->support) {
            sample->width = width;
            sample->support = support;
        }
    }
}

void kpca_sample_take(kpca_sample *sample, kpca_cursor head, kpca_syntax syntax)
{
    const kpca_record *record = sample->record;
    sample->syntax = syntax;
    sample->count = 0;
    kpca_cursor comment = {0};
    while (sample->count < KPCA_SAMPLE_ROWS) {
        const kpca_cursor start = head;
        const kpca_record_kind kind = kpca_split(sample->record, &head, syntax);
        sample->faulty = kind > KPCA_RECORD_END;
        if (kind >= KPCA_RECORD_END) {
            break;
        }
        if (kind == KPCA_RECORD_COMMENT) {
            comment = start;
        } else if (kpca_used_fields(record) > 0) {
            kpca_sample_row *row = &sample->rows[sample->count++];
            *row = (kpca_sample_row){.start = start,
                                     .comment = comment,
                                     .width = record->count,
                                     .used = kpca_used_fields(record),
                                     .filled = kpca_filled_fields(record)};
            count_kinds(row, record, syntax.delimiter);
            comment = (kpca_cursor){0};
        }
    }
    find_width(sample);
}

kpca_record *kpca_sample_record(const kpca_sample *sample, size_t row)
{
    kpca_cursor cursor = sample->rows[row].start;
    (void)kpca_split(sample->record, &cursor, sample->syntax);
    return sample->record;
}

/* A row of words above the numbers, cut into as many fields, speaks for the delimiter. */
static double header_bonus(const kpca_sample *sample)
{
    double bonus = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const kpca_sample_row *row = &sample->rows[i];
        if (row->numbers > 0 && row->width == sample->width) {
            return bonus;
        }
        if (row->numbers == 0 && row->width == sample->width) {
            bonus = 0.5;
        } else if (row->numbers == 0 && row->width + 1 == sample->width && bonus == 0) {
            bonus = 0.25;
        }
    }
    return 0;
}

/* Shares of the later half of the rows, which is clear of titles and names. */
typedef struct {
    double regular; /* With the table's width. */
    double numeric; /* And without a word. */
} shares;

static shares later_rows(const kpca_sample *sample)
{
    const size_t first = sample->count / 2;
    double regular = 0, numeric = 0;
    for (size_t i = first; i < sample->count; i++) {
        regular += sample->rows[i].width == sample->width;
        numeric += sample->rows[i].width == sample->width && sample->rows[i].words == 0;
    }
    const double count = (double)(sample->count - first);
    return (shares){regular / count, numeric / count};
}

/* Lines such as 1,5 are single numbers only under a plain name, or where commas are expected. */
static bool may_be_one_column(const kpca_sample *sample, bool comma_decimals)
{
    for (size_t i = 0; i < sample->count; i++) {
        const char *line = sample->rows[i].start.at;
        const bool delimited = strcspn(line, ",;|\t") < strcspn(line, "\r\n");
        if (delimited && (sample->rows[i].words > 0 || (i == 0 && !comma_decimals))) {
            return false;
        }
    }
    return true;
}

static double merit(const kpca_sample *sample, double support_of_tabs)
{
    const char delimiter = sample->syntax.delimiter;
    if (sample->count == 0 || (sample->width < 2 && delimiter != '\n')) {
        return 0;
    }
    const shares later = later_rows(sample);
    const double score = (sample->support + header_bonus(sample)) *
                         (0.1 + later.regular * later.regular) * (sample->faulty ? 0.2 : 1);
    if (delimiter != ' ') {
        return score;
    }

    /* Spaces also stand within names and dates, and unlike tabs cannot mark an empty field. */
    if (support_of_tabs >= 0.9 * sample->support) {
        return 0;
    }
    return later.numeric == 1 ? score : 0.6 * score;
}

void kpca_sample_best(kpca_sample *sample, kpca_cursor head, kpca_syntax syntax, bool single,
                      bool comma_decimals)
{
    const char *candidates = comma_decimals ? "\t;|\n, " : "\t;|,\n ";
    char best = '\n';
    double best_merit = 0, support_of_tabs = 0;
    for (const char *delimiter = candidates; *delimiter; delimiter++) {
        const bool possible = *delimiter == '\n' ? single : strchr(head.at, *delimiter) != NULL;
        if (!possible) {
            continue;
        }
        syntax.delimiter = *delimiter;
        kpca_sample_take(sample, head, syntax);
        if (*delimiter == '\n' && !may_be_one_column(sample, comma_decimals)) {
            continue;
        }
        if (*delimiter == '\t' && sample->width >= 2) {
            support_of_tabs = sample->support;
        }
        const double candidate_merit = merit(sample, support_of_tabs);
        const bool shows_fault = sample->faulty && best_merit == 0;
        if (candidate_merit > best_merit + 1e-9 || shows_fault) {
            best = *delimiter;
            best_merit = candidate_merit;
        }
    }
    syntax.delimiter = best;
    kpca_sample_take(sample, head, syntax);
}
