/* Each delimiter is tried, and the one that gives the most regular rows of numbers wins. */
#include "csv/guess/preview.h"

#include <string.h>

static void count_kinds(const kpca_preview *p, kpca_preview_row *row)
{
    const kpca_record *record = p->record;
    const char delimiter = p->layout->syntax.delimiter;
    for (size_t j = 0; j < record->count; j++) {
        const kpca_field_kind kind = kpca_preview_kind(p, record->fields[j]);

        /* Cutting "1,5 200,5" at its commas must not find the number 5 200. */
        const bool straddles = kind == KPCA_FIELD_NUMBER &&
                               (delimiter == ',' || delimiter == '\n') && !record->quoted &&
                               strchr(record->fields[j], ' ');
        if (kind == KPCA_FIELD_WORD || straddles) {
            const size_t within = kpca_numbers_within(record->fields[j]);
            row->words++;
            row->uncut += within > 2 ? within - 1 : 0;
        } else if (kind != KPCA_FIELD_MISSING) {
            row->numbers++;
        }
    }
}

/* Words count a little, so that a table of nothing else has a width too. */
static double weight(const kpca_preview_row *row)
{
    return 0.05 + (double)(row->width - row->words) / (double)(row->width + row->uncut);
}

static void find_width(kpca_preview *p)
{
    p->width = 0;
    p->support = 0;
    for (size_t i = 0; i < p->count; i++) {
        const size_t width = p->rows[i].width;
        if (width == p->width) {
            continue;
        }
        double support = 0;
        for (size_t k = 0; k < p->count; k++) {
            support += p->rows[k].width == width ? weight(&p->rows[k]) : 0;
        }
        support /= (double)p->count;
        if (support >= p->support) {
            p->width = width;
            p->support = support;
        }
    }
}

static void take_rows(kpca_preview *p, kpca_cursor head, char delimiter)
{
    const kpca_record *record = p->record;
    p->layout->syntax.delimiter = delimiter;
    p->count = 0;
    kpca_cursor comment = {0};
    while (p->count < KPCA_PREVIEW_ROWS) {
        const kpca_cursor start = head;
        const kpca_record_kind kind = kpca_split(p->record, &head, p->layout->syntax);
        p->faulty = kind > KPCA_RECORD_END;
        if (kind >= KPCA_RECORD_END) {
            break;
        }
        if (kind == KPCA_RECORD_COMMENT) {
            comment = start;
        } else if (kpca_used_fields(record) > 0) {
            kpca_preview_row *row = &p->rows[p->count++];
            *row = (kpca_preview_row){.start = start,
                                      .comment = comment,
                                      .width = record->count,
                                      .used = kpca_used_fields(record),
                                      .filled = kpca_filled_fields(record)};
            count_kinds(p, row);
            comment = (kpca_cursor){0};
        }
    }
    find_width(p);
}

/* A row of words above the numbers, cut into as many fields, speaks for the delimiter. */
static double header_bonus(const kpca_preview *p)
{
    double bonus = 0;
    for (size_t i = 0; i < p->count; i++) {
        const kpca_preview_row *row = &p->rows[i];
        if (row->numbers > 0 && row->width == p->width) {
            return bonus;
        }
        if (row->numbers == 0 && row->width == p->width) {
            bonus = 0.5;
        } else if (row->numbers == 0 && row->width + 1 == p->width && bonus == 0) {
            bonus = 0.25;
        }
    }
    return 0;
}

/* Lines such as 1,5 are single numbers only under a plain name, or where commas are expected. */
static bool may_be_one_column(const kpca_preview *p, bool comma_decimals)
{
    for (size_t i = 0; i < p->count; i++) {
        const char *line = p->rows[i].start.at;
        const bool delimited = strcspn(line, ",;|\t") < strcspn(line, "\r\n");
        if (delimited && (p->rows[i].words > 0 || (i == 0 && !comma_decimals))) {
            return false;
        }
    }
    return true;
}

/* How well the delimiter explains the rows. */
static double merit(const kpca_preview *p, double support_of_tabs)
{
    const char delimiter = p->layout->syntax.delimiter;
    if (p->count == 0 || (p->width < 2 && delimiter != '\n')) {
        return 0;
    }

    /* Shares of the later half of the rows, which is clear of titles and names. */
    const size_t first = p->count / 2;
    size_t regular = 0, numeric = 0;
    for (size_t i = first; i < p->count; i++) {
        regular += p->rows[i].width == p->width;
        numeric += p->rows[i].width == p->width && p->rows[i].words == 0;
    }
    const double share = (double)regular / (double)(p->count - first);
    const double score =
        (p->support + header_bonus(p)) * (0.1 + share * share) * (p->faulty ? 0.2 : 1);
    if (delimiter != ' ') {
        return score;
    }

    /* Spaces also stand within names and dates, and unlike tabs cannot mark an empty field. */
    if (support_of_tabs >= 0.9 * p->support) {
        return 0;
    }
    return numeric == p->count - first ? score : 0.6 * score;
}

static char best_delimiter(kpca_preview *p, kpca_cursor head)
{
    const char given = p->reader->dialect.decimal;
    const bool comma_decimals = (given ? given : p->expected->dialect.decimal) == ',';
    const char *candidates = comma_decimals ? "\t;|\n, " : "\t;|,\n ";
    char best = '\n';
    double best_merit = 0, support_of_tabs = 0;
    for (const char *delimiter = candidates; *delimiter; delimiter++) {
        const bool possible = *delimiter == '\n' ? p->expected->may_be_one_column
                                                 : strchr(head.at, *delimiter) != NULL;
        if (!possible) {
            continue;
        }
        take_rows(p, head, *delimiter);
        if (*delimiter == '\n' && !may_be_one_column(p, comma_decimals)) {
            continue;
        }
        if (*delimiter == '\t' && p->width >= 2) {
            support_of_tabs = p->support;
        }
        const double candidate_merit = merit(p, support_of_tabs);
        const bool shows_fault = p->faulty && best_merit == 0;
        if (candidate_merit > best_merit + 1e-9 || shows_fault) {
            best = *delimiter;
            best_merit = candidate_merit;
        }
    }
    return best;
}

void kpca_guess_delimiter(kpca_preview *p, kpca_cursor head)
{
    const char given = p->layout->syntax.delimiter;
    take_rows(p, head, (char)(given ? given : best_delimiter(p, head)));
}
