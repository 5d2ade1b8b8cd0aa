/* Whether the target is a number or one of two classes. */
#include "dataset/plan.h"

#include "base/memory.h"
#include "csv/unicode.h"
#include "dataset/typing.h"

enum {
    SHOWN_VALUES = 6
};

typedef struct {
    double values[SHOWN_VALUES];
    size_t count;
} distinct_values;

static void collect(distinct_values *found, const double *cells, const kpca_row_list *list)
{
    for (size_t k = 0; k < list->count && found->count < SHOWN_VALUES; k++) {
        size_t known = 0;
        found->values[found->count] = cells[list->rows[k]];
        while (found->values[known] != found->values[found->count]) {
            known++;
        }
        found->count += known == found->count;
    }
}

static kpca_status refuse(const kpca_plan *plan, const distinct_values *found, const char *fault,
                          const char *remedy, kpca_error *err)
{
    kpca_listing values = {0};
    for (size_t k = 0; k < found->count; k++) {
        char buffer[KPCA_NUMBER_SIZE];
        const char *text =
            kpca_spelling(&plan->store.columns[plan->target], found->values[k], buffer);
        kpca_listing_add(&values, "%s", k + 1 == SHOWN_VALUES ? "..." : kpca_quoted(text).text);
    }
    return kpca_fail(err, KPCA_ERR_INPUT, "%s: the target %s %s (%s); %s", plan->store.file.text,
                     kpca_store_name(&plan->store, plan->target).text, fault, values.text, remedy);
}

/* Which spelling of a label was kept must not decide its sign. */
static bool sorts_after(const char *a, const char *b)
{
    char first[KPCA_PLAIN_SIZE], second[KPCA_PLAIN_SIZE];
    int order = 0;
    if (kpca_copy_as_plain(a, first) && kpca_copy_as_plain(b, second)) {
        kpca_fold_case(first);
        kpca_fold_case(second);
        order = strcmp(first, second);
    }
    return (order != 0 ? order : strcmp(a, b)) > 0;
}

static kpca_status name_classes(const kpca_stored_column *column, const double values[2],
                                kpca_coded_column *coded, double *positive, kpca_error *err)
{
    char buffers[2][KPCA_NUMBER_SIZE];
    const char *labels[2] = {kpca_spelling(column, values[0], buffers[0]),
                             kpca_spelling(column, values[1], buffers[1])};
    const bool swapped = column->kind == KPCA_COLUMN_CATEGORY ? sorts_after(labels[0], labels[1])
                                                              : values[0] > values[1];
    *positive = values[!swapped];
    coded->kind = KPCA_COLUMN_CATEGORY;
    coded->levels = kpca_alloc(2, sizeof *coded->levels);
    if (!coded->levels) {
        return kpca_out_of_memory(err);
    }
    coded->level_count = 2;
    coded->levels[0] = kpca_duplicate_string(labels[swapped]);
    coded->levels[1] = kpca_duplicate_string(labels[!swapped]);
    return coded->levels[0] && coded->levels[1] ? KPCA_OK : kpca_out_of_memory(err);
}

kpca_status kpca_choose_task(const kpca_plan *plan, kpca_coded_column *coded, double *positive,
                             kpca_error *err)
{
    const kpca_stored_column *column = &plan->store.columns[plan->target];
    const kpca_task_choice task = plan->options->task;
    const bool words = column->kind == KPCA_COLUMN_CATEGORY;
    distinct_values found = {0};
    collect(&found, column->cells, &plan->train);
    const size_t in_training = found.count;
    collect(&found, column->cells, &plan->test);

    if (words && task == KPCA_TASK_REGRESS) {
        return refuse(plan, &found, "holds words",
                      "--task regress needs numbers; choose another column with --target", err);
    }
    if (found.count == 1) {
        return refuse(plan, &found, "is constant, with only one value",
                      "there is nothing to learn; choose another column with --target", err);
    }
    if (task == KPCA_TASK_REGRESS ||
        (task == KPCA_TASK_AUTO && !words && (found.count != 2 || in_training < 2))) {
        return KPCA_OK;
    }
    if (found.count > 2) {
        return refuse(
            plan, &found, "has more than two values",
            words
                ? "only two classes can be told apart; merge some, or choose another column with "
                  "--target"
                : "--task classify tells only two classes apart; merge some, or use --task regress",
            err);
    }
    if (in_training < 2) {
        found.count = 1;
        return refuse(plan, &found, "has only one value in the training rows",
                      "two classes are needed; choose another column with --target", err);
    }
    return name_classes(column, found.values, coded, positive, err);
}
