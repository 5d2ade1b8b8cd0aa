/* Which rows are dropped, which train and which test. */
#include "dataset/selection.h"

#include "base/random.h"

#include <math.h>

/* A group has its level's number. Rows without a value get the numbers after those. */
kpca_status kpca_find_groups(kpca_selection *s, kpca_error *err)
{
    if (s->group.count == 0) {
        return KPCA_OK;
    }
    const kpca_sheet_column *column = &s->table->columns[s->group.items[0]];
    const kpca_status status = kpca_number_levels(s->table, s->group.items[0], KPCA_SIMILAR, err);
    for (size_t i = 0, alone = column->texts.count; status == KPCA_OK && i < s->table->rows; i++) {
        const double level = kpca_value_at(column, i);
        s->groups[i] = isnan(level) ? alone++ : (size_t)level;
    }
    return status;
}

/* Marks whole groups, from the end of their order or of a shuffle, while that brings the count of
 * their rows nearer to what is wanted. `order` is room to work in. */
static void choose_groups(const kpca_selection *s, size_t wanted, kpca_random *random,
                          double *order, bool *held)
{
    size_t *sizes = kpca_counters(s, s->table->rows), count = 0;
    for (size_t k = 0; k < s->train.count; k++) {
        const size_t group = s->groups[s->train.items[k]];
        order[count] = (double)group;
        count += sizes[group]++ == 0;
    }
    if (!s->options->ordered) {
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
    for (size_t k = 0; k < s->train.count; k++) {
        held[k] = sizes[s->groups[s->train.items[k]]] == 0;
    }
}

static kpca_status hold_out(kpca_selection *s, kpca_error *err)
{
    const kpca_dataset_options *options = s->options;
    const size_t n = s->train.count,
                 wanted = kpca_max(1, (size_t)round(options->holdout * (double)n));
    kpca_random random = kpca_random_start(options->seed, KPCA_STREAM_HOLDOUT, 0);
    bool *held = kpca_arena_alloc(&s->table->arena, n, sizeof *held);
    double *order = kpca_arena_doubles(&s->table->arena, n);
    if (s->table->arena.failed) {
        return kpca_out_of_memory(err);
    }
    if (s->group.count > 0) {
        choose_groups(s, wanted, &random, order, held);
    } else {
        kpca_random_subset(&random, n, wanted, s->test.items);
        for (size_t k = 0; k < wanted; k++) {
            held[options->ordered ? n - 1 - k : s->test.items[k]] = true;
        }
    }
    s->train.count = s->test.count = 0;
    for (size_t k = 0; k < n; k++) {
        kpca_list *list = held[k] ? &s->test : &s->train;
        list->items[list->count++] = s->train.items[k];
    }
    if (s->train.count < 2) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "--holdout leaves fewer than 2 of the %zu rows of %s to train on; hold "
                         "out less%s",
                         n, s->table->reader->name,
                         s->group.count > 0 ? ", or use smaller groups" : "");
    }
    return KPCA_OK;
}

kpca_status kpca_drop_and_split(kpca_selection *s, bool inputs, kpca_error *err)
{
    const kpca_sheet *table = s->table;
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
                         "leave columns out with --ignore, or keep such rows with --impute",
                         table->reader->name, table->rows, s->incomplete.text);
    }
    return s->options->holdout > 0 ? hold_out(s, err) : KPCA_OK;
}
