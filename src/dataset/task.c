/* Whether the target holds numbers or classes. Only the training rows have a say. */
#include "dataset/selection.h"

enum {
    FEW_VALUES = 12
};

/* Stops counting past FEW_VALUES. */
static size_t count_values(const kpca_selection *s, size_t position)
{
    double values[FEW_VALUES + 1];
    size_t count = 0;
    for (size_t k = 0; k < s->train.count && count <= FEW_VALUES; k++) {
        size_t known = 0;
        values[count] = kpca_value_at(&s->table->columns[position], s->train.items[k]);
        while (known < count && values[known] != values[count]) {
            known++;
        }
        count += known == count;
    }
    return count;
}

static kpca_status refuse(const kpca_selection *s, size_t position, const char *fault,
                          kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_INPUT, "%s: the target %s %s", s->table->reader->name,
                     kpca_sheet_name(s->table, position).text, fault);
}

static kpca_status make_classes(kpca_selection *s, size_t position, kpca_error *err)
{
    kpca_coded_column *coded = &s->columns[position].coded;
    const kpca_sheet_column *column = &s->table->columns[position];
    kpca_status status = coded->kind == KPCA_INPUT_CATEGORY
                             ? KPCA_OK
                             : kpca_number_levels(s->table, position, KPCA_LOOSE, err);
    if (status == KPCA_OK) {
        status = kpca_collect_levels(s, coded, true, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    if (coded->level_count > FEW_VALUES && 2 * coded->level_count > s->train.count) {
        return refuse(s, position,
                      "hardly repeats, so most classes would have one row; for numbers say --task "
                      "regress, or choose another column with --target",
                      err);
    }
    size_t *sizes = kpca_counters(s, coded->level_count);
    for (size_t k = 0; k < s->train.count; k++) {
        sizes[(size_t)kpca_value_at(column, s->train.items[k])]++;
    }
    kpca_listing single = {0};
    for (size_t k = 0; k < coded->level_count; k++) {
        if (sizes[k] == 1) {
            kpca_listing_add(&single, "%s", kpca_quoted(coded->levels[k]).text);
        }
    }
    if (single.count > 0) {
        kpca_notes_add(s->notes, KPCA_WARNING, "single_row_class",
                       "in the target %s, only one training row has the class%s %s, which is too "
                       "few to learn or to check; correct the spelling, add rows, or merge classes",
                       kpca_quoted(coded->name).text, single.count > 1 ? "es" : "", single.text);
    }
    return KPCA_OK;
}

static kpca_status check_target(kpca_selection *s, size_t position, kpca_error *err)
{
    const kpca_task_choice task = s->options->task;
    kpca_selected_column *column = &s->columns[position];
    const bool words = column->coded.kind == KPCA_INPUT_CATEGORY, alone = s->targets.count == 1;
    const kpca_spread spread = column->spread = kpca_measure_spread(s, position);
    if (words && (task == KPCA_TASK_REGRESS || !alone)) {
        return refuse(s, position,
                      alone ? "holds words, but --task regress and --log-target need numbers; "
                              "leave that option out, or choose another column with --target"
                            : "holds words, but several targets must all be numbers; leave it out "
                              "of --targets, and give it a model of its own with --target",
                      err);
    }
    if (spread.constant) {
        return refuse(s, position,
                      "is constant, with only one value in the training rows; there is "
                      "nothing to learn, so choose another column with --target",
                      err);
    }
    if (words && task == KPCA_TASK_AUTO && !column->categorical && kpca_identifies_rows(&spread)) {
        return refuse(s, position,
                      "hardly repeats, like an identifier or free text; choose another "
                      "column with --target, or say --task classify if these are classes",
                      err);
    }
    if (!alone || task == KPCA_TASK_REGRESS) {
        return task == KPCA_TASK_CLASSIFY
                   ? kpca_fail(err, KPCA_ERR_USAGE,
                               "--task classify needs one target; choose it with --target")
                   : KPCA_OK;
    }
    const size_t values = count_values(s, position);
    const kpca_layout *layout = s->table->layout;
    if (words || task == KPCA_TASK_CLASSIFY || values == 2 ||
        (layout->format && layout->columns[position].kind == KPCA_FIELD_WORD)) {
        return make_classes(s, position, err);
    }
    if (spread.whole && column->coded.kind == KPCA_INPUT_NUMBER && values <= FEW_VALUES &&
        2 * values <= s->train.count) {
        kpca_notes_add(s->notes, KPCA_NOTE, "looks_like_classes",
                       "the target %s has only %zu different whole numbers, and is fitted as a "
                       "quantity; if they name classes, say --task classify",
                       kpca_quoted(column->coded.name).text, values);
    }
    return KPCA_OK;
}

kpca_status kpca_choose_task(kpca_selection *s, kpca_error *err)
{
    kpca_status status = KPCA_OK;
    for (size_t t = 0; status == KPCA_OK && t < s->targets.count; t++) {
        status = check_target(s, s->targets.items[t], err);
    }
    return status;
}
