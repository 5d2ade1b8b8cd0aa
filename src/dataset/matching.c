#include "dataset/matching.h"

#include "base/memory.h"

/* Exact names go first, so that "t" cannot stand in for both t and T. */
static kpca_status find_names(kpca_names *names, const kpca_coding *coding, size_t *columns,
                              kpca_error *err)
{
    bool *taken = kpca_alloc(names->exact.count, sizeof *taken);
    if (!taken) {
        return kpca_out_of_memory(err);
    }
    for (size_t i = 0; i <= coding->input_count; i++) {
        columns[i] = kpca_dictionary_find(&names->exact, coding->inputs[i].name);
        if (columns[i] != KPCA_NOT_FOUND) {
            taken[columns[i]] = true;
        }
    }
    for (size_t i = 0; i <= coding->input_count; i++) {
        const size_t column = kpca_names_find(names, coding->inputs[i].name);
        if (column != KPCA_NOT_FOUND && !taken[column]) {
            columns[i] = column;
            taken[column] = true;
        }
    }
    free(taken);
    return KPCA_OK;
}

static kpca_status match_by_name(kpca_reader *reader, const kpca_coding *coding, size_t *columns,
                                 kpca_error *err)
{
    const kpca_status status = find_names(&reader->layout.names, coding, columns, err);
    kpca_listing missing = {0};
    for (size_t i = 0; status == KPCA_OK && i < coding->input_count; i++) {
        if (columns[i] == KPCA_NOT_FOUND) {
            kpca_listing_add(&missing, "%s", kpca_quoted(coding->inputs[i].name).text);
        }
    }
    if (missing.count > 0) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s lacks the input column%s %s; add or rename, as its columns are %s",
                         kpca_reader_name(reader), missing.count > 1 ? "s" : "", missing.text,
                         kpca_names_list(&reader->layout.names).text);
    }
    return status;
}

/* An input's position once the target's column is taken out. */
static size_t without_target(const kpca_coding *coding, size_t i)
{
    const size_t position = coding->inputs[i].position;
    return position - (position > coding->targets[0].position);
}

static kpca_status refuse_width(const kpca_reader *reader, const kpca_coding *coding, size_t width,
                                kpca_error *err)
{
    kpca_listing inputs = {0};
    for (size_t i = 0; i < coding->input_count; i++) {
        kpca_listing_add(&inputs, "%s", kpca_quoted(coding->inputs[i].name).text);
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s has %s, but without names on both sides it needs the training file's %zu, "
                     "or %zu without the target, or the inputs alone (%s); check --header and "
                     "--delimiter",
                     kpca_reader_name(reader), kpca_counted(width, "column").text,
                     coding->file_columns, coding->file_columns - 1, inputs.text);
}

static kpca_status match_by_position(const kpca_reader *reader, const kpca_coding *coding,
                                     size_t *columns, kpca_notes *notes, kpca_error *err)
{
    const kpca_layout *layout = &reader->layout;
    const size_t first = layout->header_line > 0 && kpca_name_is_made_up(&layout->names, 0);
    const size_t width = layout->width - first; /* Without an index from R or pandas. */
    const bool whole = width == coding->file_columns;
    const bool lacks_target = width + 1 == coding->file_columns;
    if (!whole && !lacks_target && width != coding->input_count) {
        return refuse_width(reader, coding, width, err);
    }
    for (size_t i = 0; i < coding->input_count; i++) {
        const size_t reduced = lacks_target ? without_target(coding, i) : i;
        columns[i] = first + (whole ? coding->inputs[i].position : reduced);
    }
    columns[coding->input_count] = whole ? first + coding->targets[0].position : KPCA_NOT_FOUND;
    if (lacks_target && width == coding->input_count + 1) {
        kpca_notes_add(notes, KPCA_NOTE, "columns_by_position",
                       "took the %zu columns of %s as the training file's without the target, not "
                       "as the inputs with the target; a header in both files settles it",
                       width, kpca_reader_name(reader));
    }
    return KPCA_OK;
}

size_t kpca_first_index(const kpca_layout *layout, const kpca_coding *coding)
{
    const bool trained_on_table = coding->delimiter != ' ' || coding->targets[0].position != 0;
    return coding->zero_based || (trained_on_table && layout->zero_based) ? 0 : 1;
}

kpca_status kpca_match_columns(kpca_reader *reader, const kpca_coding *coding, size_t *columns,
                               kpca_notes *notes, kpca_error *err)
{
    const kpca_layout *layout = &reader->layout;
    if (layout->libsvm) {
        for (size_t i = 0; i < coding->input_count; i++) {
            columns[i] = without_target(coding, i) + kpca_first_index(layout, coding);
        }
        columns[coding->input_count] = 0;
        return KPCA_OK;
    }
    return coding->has_header && layout->header_line > 0
               ? match_by_name(reader, coding, columns, err)
               : match_by_position(reader, coding, columns, notes, err);
}
