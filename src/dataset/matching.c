/* Where a new file has the columns of a coding. */
#include "dataset/encoder.h"

/* Closer names go first, so that "t" cannot stand in for both t and T. */
static kpca_status match_by_name(size_t *sources, const kpca_coding *coding,
                                 const kpca_sheet *table, bool *taken, kpca_error *err)
{
    const kpca_index *names = &table->layout->names;
    for (kpca_likeness likeness = KPCA_EXACT; likeness <= KPCA_LOOSE; likeness++) {
        for (size_t i = 0; i < coding->input_count + coding->target_count; i++) {
            const size_t column = kpca_names_find(names, coding->inputs[i].name, likeness);
            if (sources[i] == KPCA_NOT_FOUND && column != KPCA_NOT_FOUND && !taken[column]) {
                sources[i] = column;
                taken[column] = true;
            }
        }
    }
    kpca_listing missing = {0};
    for (size_t i = 0; i < coding->input_count; i++) {
        if (sources[i] == KPCA_NOT_FOUND) {
            kpca_listing_add(&missing, "%s", kpca_quoted(coding->inputs[i].name).text);
        }
    }
    if (missing.count == 0) {
        return KPCA_OK;
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s lacks the input column%s %s; add or rename columns to match the model. "
                     "The file has %s%s",
                     table->reader->name, missing.count > 1 ? "s" : "", missing.text,
                     kpca_names_list(names).text,
                     missing.count == coding->input_count
                         ? "; if its samples are columns, say --transpose"
                         : "");
}

/* An input's position once the targets' columns are taken out. */
static size_t without_targets(const kpca_coding *coding, size_t i)
{
    size_t position = coding->inputs[i].position;
    for (size_t t = 0; t < coding->target_count; t++) {
        position -= position > 0 && coding->targets[t].position < coding->inputs[i].position;
    }
    return kpca_min(position, coding->file_columns - coding->target_count - 1);
}

static kpca_status refuse_width(const kpca_coding *coding, const char *file, size_t width,
                                kpca_error *err)
{
    kpca_listing inputs = {0};
    for (size_t i = 0; i < coding->input_count; i++) {
        kpca_listing_add(&inputs, "%s", kpca_quoted(coding->inputs[i].name).text);
    }
    return kpca_fail(
        err, KPCA_ERR_INPUT,
        "%s has %s. Unless both files have a header, it needs the training file's %zu, "
        "or %zu without the target, or the inputs alone (%s); check --header, "
        "--delimiter and --transpose",
        file, kpca_counted(width, "column").text, coding->file_columns,
        coding->file_columns - coding->target_count, inputs.text);
}

static kpca_status match_by_position(size_t *sources, const kpca_coding *coding,
                                     const kpca_sheet *table, kpca_notes *notes, kpca_error *err)
{
    const kpca_layout *layout = table->layout;

    /* LIBSVM has the target first, and R and pandas may write an index there. */
    const bool labelled = layout->format == KPCA_FORMAT_LIBSVM && !table->expected.libsvm;
    const size_t first = labelled || kpca_is_unnamed(layout, 0);
    const size_t width = layout->width - first;
    const bool whole = width == coding->file_columns;
    const bool lacks_targets = width + coding->target_count == coding->file_columns;
    if (!whole && !lacks_targets && width != coding->input_count) {
        return refuse_width(coding, table->reader->name, width, err);
    }
    for (size_t i = 0; i < coding->input_count + (whole ? coding->target_count : 0); i++) {
        const size_t reduced = lacks_targets ? without_targets(coding, i) : i;
        sources[i] = first + (whole ? coding->inputs[i].position : reduced);
    }
    if (labelled && coding->target_count == 1) {
        sources[coding->input_count] = 0;
    } else if (!whole && lacks_targets && width == coding->input_count + coding->target_count) {
        kpca_notes_add(notes, KPCA_NOTE, "columns_by_position",
                       "took the %zu columns of %s as the training file's without the target, not "
                       "as the inputs with the target; a header in both files settles it",
                       width, table->reader->name);
    }
    return KPCA_OK;
}

kpca_status kpca_match_columns(size_t **sources, const kpca_coding *coding, kpca_sheet *table,
                               kpca_notes *notes, kpca_error *err)
{
    const size_t count = coding->input_count + coding->target_count;
    bool *taken = kpca_arena_alloc(&table->arena, table->width, sizeof *taken);
    *sources = kpca_arena_indices(&table->arena, count);
    if (!*sources) {
        return kpca_out_of_memory(err);
    }
    for (size_t i = 0; i < count; i++) {
        (*sources)[i] = KPCA_NOT_FOUND;
    }
    return coding->has_header && table->layout->header_line > 0
               ? match_by_name(*sources, coding, table, taken, err)
               : match_by_position(*sources, coding, table, notes, err);
}
