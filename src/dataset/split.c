/* Which rows are dropped, which train and which test. */
#include "dataset/selection.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

/* Each group has the number of its first row. */
kpca_status kpca_find_groups(kpca_selection *s, kpca_error *err)
{
    if (s->group.count == 0) {
        return KPCA_OK;
    }
    const kpca_sheet_column *column = &s->table.columns[s->group.items[0]];
    kpca_status status = kpca_number_levels(&s->table, s->group.items[0], KPCA_SIMILAR, err);
    size_t *first_rows = kpca_alloc(column->texts.count, sizeof *first_rows); /* Each plus 1. */
    if (status == KPCA_OK) {
        status =
            first_rows ? kpca_list_all(&s->groups, s->table.rows, err) : kpca_out_of_memory(err);
    }
    for (size_t i = 0; status == KPCA_OK && i < s->table.rows; i++) {
        const double level = kpca_value_at(column, i);
        if (!isnan(level)) {
            size_t *first = &first_rows[(size_t)level];
            *first = *first ? *first : i + 1;
            s->groups.items[i] = *first - 1;
        }
    }
    free(first_rows);
    return status;
}

/* Marks whole groups, from the end of their order or of a shuffle, while that brings the count of
 * their rows nearer to what is wanted. */
static kpca_status choose_groups(const kpca_selection *s, size_t wanted, kpca_random *random,
                                 bool *held, kpca_error *err)
{
    size_t *sizes = kpca_alloc(s->table.rows, sizeof *sizes), count = 0;
    double *order = kpca_alloc(s->table.rows, sizeof *order);
    const bool allocated = sizes && order;
    for (size_t k = 0; allocated && k < s->train.count; k++) {
        const size_t group = s->groups.items[s->train.items[k]];
        order[count] = (double)group;
        count += sizes[group]++ == 0;
    }
    if (allocated && !s->options->ordered) {
        kpca_random_shuffle(random, order, count);
    }
    for (size_t taken = 0; count > 0; count--) {
        size_t *size = &sizes[(size_t)order[count - 1]];
        if (taken > 0 && (count == 1 || 2 * taken + *size > 2 * wanted)) {
            break;
        }
        taken += *size;
        *size = 0;
    }
    for (size_t k = 0; allocated && k < s->train.count; k++) {
        held[k] = sizes[s->groups.items[s->train.items[k]]] == 0;
    }
    free(sizes);
    free(order);
    return allocated ? KPCA_OK : kpca_out_of_memory(err);
}

static kpca_status hold_out(kpca_selection *s, kpca_error *err)
{
    const kpca_dataset_options *options = s->options;
    kpca_list *train = &s->train, *test = &s->test;
    const size_t n = train->count,
                 wanted = kpca_max(1, (size_t)round(options->holdout * (double)n));
    kpca_random random = kpca_random_start(options->seed, KPCA_STREAM_HOLDOUT, 0);
    bool *held = kpca_alloc(n, sizeof *held);
    kpca_status status = held ? kpca_list_all(test, n, err) : kpca_out_of_memory(err);
    if (status == KPCA_OK && s->group.count > 0) {
        status = choose_groups(s, wanted, &random, held, err);
    } else if (status == KPCA_OK) {
        kpca_random_subset(&random, n, wanted, test->items);
        for (size_t k = 0; k < wanted; k++) {
            held[options->ordered ? n - 1 - k : test->items[k]] = true;
        }
    }
    train->count = test->count = 0;
    for (size_t k = 0; status == KPCA_OK && k < n; k++) {
        kpca_list *list = held[k] ? test : train;
        list->items[list->count++] = train->items[k];
    }
    free(held);
    if (status == KPCA_OK && train->count < 2) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "--holdout leaves fewer than 2 of the %zu rows of %s to train on; hold "
                         "out less%s",
                         n, s->table.reader->name,
                         s->group.count > 0 ? ", or use smaller groups" : "");
    }
    return status;
}

kpca_status kpca_drop_and_split(kpca_selection *s, bool inputs, kpca_error *err)
{
    const kpca_sheet *table = &s->table;
    s->incomplete = (kpca_listing){0};
    for (size_t j = 0; j < table->width; j++) {
        const kpca_role role = s->columns[j].role;
        const bool needed = role == KPCA_ROLE_TARGET || role == KPCA_ROLE_SIGNAL ||
                            (role == KPCA_ROLE_INPUT && inputs);
        const size_t missing = needed ? kpca_drop_missing(&s->train, table, j) : 0;
        if (missing > 0) {
            kpca_listing_add(&s->incomplete, "%s (%zu)", kpca_sheet_name(table, j).text, missing);
        }
    }
    if (s->incomplete.count == 0) {
        kpca_listing_add(&s->incomplete, "the kernel matrix");
    }
    if (s->train.count < 2) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: fewer than 2 of the %zu rows are complete; values are missing in %s; "
                         "fill them in, or leave columns out with --ignore",
                         table->reader->name, table->rows, s->incomplete.text);
    }
    return s->options->holdout > 0 ? hold_out(s, err) : KPCA_OK;
}
