/* What each column is for, and what it holds. */
#include "dataset/selection.h"

#include "csv/guess/guess.h"

static bool is_empty(const kpca_selection *s, size_t position)
{
    return s->table->rows > 0 &&
           s->table->columns[position].counts[KPCA_FIELD_MISSING] == s->table->rows;
}

kpca_listing kpca_list_role(const kpca_selection *s, kpca_role role)
{
    kpca_listing listing = {0};
    for (size_t j = 0; j < s->table->width; j++) {
        if (s->columns[j].role == role) {
            kpca_listing_add(&listing, "%s", kpca_sheet_name(s->table, j).text);
        }
    }
    return listing;
}

/* Gives the role to the columns that the option names. */
static kpca_status claim(kpca_selection *s, kpca_list *list, const char *option, const char *text,
                         kpca_role role, kpca_error *err)
{
    const bool is_list = text == s->options->targets || text == s->options->ignore;
    const kpca_status status =
        kpca_find_columns(list, s->table, option, text, is_list, s->notes, err);
    for (size_t k = 0; k < list->count; k++) {
        kpca_role *own = &s->columns[list->items[k]].role;
        if (role == KPCA_ROLE_TARGET && *own == KPCA_ROLE_SIGNAL) {
            return kpca_fail(err, KPCA_ERR_USAGE, "%s and --signal name the same column, %s",
                             option, kpca_sheet_name(s->table, list->items[k]).text);
        }
        *own = role;
    }
    return status;
}

/* The targets that the file declares, or else its last column that has values. */
static kpca_status choose_default_targets(kpca_selection *s, kpca_error *err)
{
    size_t last = KPCA_NOT_FOUND;
    for (size_t j = 0; j < s->table->width; j++) {
        const kpca_declared_role declared = s->table->layout->columns[j].role;
        if (s->columns[j].role == KPCA_ROLE_INPUT && declared == KPCA_DECLARED_TARGET) {
            s->targets.items[s->targets.count++] = j;
        } else if (s->columns[j].role == KPCA_ROLE_INPUT && !declared && !is_empty(s, j)) {
            last = j;
        }
    }
    if (s->targets.count == 0 && last == KPCA_NOT_FOUND) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: no column is left to be the target; name one with --target",
                         s->table->reader->name);
    }
    if (s->targets.count == 0) {
        s->targets.items[s->targets.count++] = last;
    }
    for (size_t t = 0; t < s->targets.count; t++) {
        s->columns[s->targets.items[t]].role = KPCA_ROLE_TARGET;
    }
    return KPCA_OK;
}

/* A later option wins: a target may also be ignored, or be the colour or the group. */
static kpca_status claim_all(kpca_selection *s, kpca_list *scratch, kpca_error *err)
{
    const kpca_dataset_options *o = s->options;
    const struct {
        kpca_list *list;
        const char *option, *text;
        kpca_role role;
    } claims[] = {{scratch, "--ignore", o->ignore, KPCA_ROLE_IGNORED},
                  {&s->color, "--color", o->color, KPCA_ROLE_IGNORED},
                  {&s->group, "--group", o->group, KPCA_ROLE_IGNORED},
                  {&s->signal, "--signal", o->signal, KPCA_ROLE_SIGNAL},
                  {&s->targets, o->targets ? "--targets" : "--target",
                   o->targets ? o->targets : o->target, KPCA_ROLE_TARGET}};
    kpca_status status = KPCA_OK;
    for (size_t k = 0; status == KPCA_OK && k < sizeof claims / sizeof *claims; k++) {
        status = claim(s, claims[k].list, claims[k].option, claims[k].text, claims[k].role, err);
    }
    return status == KPCA_OK && s->targets.count == 0 && !o->no_target
               ? choose_default_targets(s, err)
               : status;
}

static kpca_status settle_role(kpca_selection *s, size_t j, bool targets_declared, kpca_error *err)
{
    kpca_selected_column *column = &s->columns[j];
    const kpca_declared_role declared = s->table->layout->columns[j].role;
    const bool output = column->role == KPCA_ROLE_TARGET || column->role == KPCA_ROLE_SIGNAL;
    if (output && column->chosen) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "--columns names %s, which is the %s; list only inputs, or choose another "
                         "with --target or --signal",
                         kpca_sheet_name(s->table, j).text,
                         column->role == KPCA_ROLE_TARGET ? "target" : "signal");
    }
    if (is_empty(s, j) && (column->chosen || output)) {
        return kpca_fail(err, KPCA_ERR_INPUT, "%s: column %s has no values; choose another",
                         s->table->reader->name, kpca_sheet_name(s->table, j).text);
    }
    if (column->role != KPCA_ROLE_INPUT || column->chosen) {
        return KPCA_OK;
    }
    if (s->options->columns) {
        column->role = KPCA_ROLE_IGNORED;
    } else if (declared == KPCA_DECLARED_UNUSED || (declared && targets_declared)) {
        column->role = KPCA_ROLE_UNDECLARED;
    } else if (is_empty(s, j)) {
        column->role = KPCA_ROLE_EMPTY;
    }
    return KPCA_OK;
}

kpca_status kpca_assign_roles(kpca_selection *s, kpca_error *err)
{
    const kpca_dataset_options *o = s->options;
    kpca_sheet *table = s->table;
    kpca_list list = {0};
    s->columns = kpca_arena_alloc(&table->arena, table->width, sizeof *s->columns);
    kpca_status status =
        kpca_find_columns(&list, table, "--columns", o->columns, true, s->notes, err);
    for (size_t k = 0; status == KPCA_OK && k < list.count; k++) {
        s->columns[list.items[k]].chosen = true;
    }
    if (status == KPCA_OK) {
        status =
            kpca_find_columns(&list, table, "--categorical", o->categorical, true, s->notes, err);
    }
    for (size_t k = 0; status == KPCA_OK && k < list.count; k++) {
        s->columns[list.items[k]].categorical = table->columns[list.items[k]].as_text = true;
    }
    if (status == KPCA_OK) {
        status = claim_all(s, &list, err);
    }
    if (s->group.count > 0) {
        table->columns[s->group.items[0]].as_text = true;
    }

    /* A declared target becomes an input only when the user explains one of the inputs instead. */
    bool targets_declared = s->targets.count == 0;
    for (size_t t = 0; t < s->targets.count; t++) {
        table->columns[s->targets.items[t]].as_text |= o->task == KPCA_TASK_CLASSIFY;
        targets_declared |=
            table->layout->columns[s->targets.items[t]].role == KPCA_DECLARED_TARGET;
    }
    for (size_t j = 0; status == KPCA_OK && j < table->width; j++) {
        status = settle_role(s, j, targets_declared, err);
    }
    return status;
}

/* A target that is declared as categories, but labelled by numbers, can still be regressed on. */
static kpca_field_kind kind_of_column(kpca_selection *s, size_t position, char unit[KPCA_UNIT_SIZE])
{
    kpca_sheet_column *column = &s->table->columns[position];
    const kpca_layout *layout = s->table->layout;
    const kpca_field_kind declared =
        layout->format ? layout->columns[position].kind : KPCA_FIELD_MISSING;
    if (s->columns[position].categorical) {
        return KPCA_FIELD_WORD;
    }
    if (declared == KPCA_FIELD_WORD && s->columns[position].role == KPCA_ROLE_TARGET &&
        column->counts[KPCA_FIELD_NUMBER] + column->counts[KPCA_FIELD_MISSING] == s->table->rows) {
        return KPCA_FIELD_NUMBER;
    }
    return declared ? declared : kpca_guess_kind(column, s->table->rows, unit);
}

kpca_status kpca_type_column(kpca_selection *s, size_t position, kpca_coded_column *coded,
                             kpca_error *err)
{
    kpca_sheet *table = s->table;
    if (coded->name) {
        return KPCA_OK;
    }
    char unit[KPCA_UNIT_SIZE] = "";
    const kpca_field_kind kind = kind_of_column(s, position, unit);
    coded->position = position;
    coded->name =
        kpca_arena_string(&s->coding->arena, kpca_name_at(&table->layout->names, position));
    coded->unit = kpca_arena_string(&s->coding->arena, kind == KPCA_FIELD_QUANTITY ? unit : NULL);
    if (s->coding->arena.failed) {
        return kpca_out_of_memory(err);
    }
    if (kind == KPCA_FIELD_WORD) {
        coded->kind = KPCA_INPUT_CATEGORY;
        return kpca_number_levels(table, position, KPCA_SIMILAR, err);
    }
    if (kind == KPCA_FIELD_DATE) {
        coded->kind = KPCA_INPUT_DATE;
        coded->days = table->columns[position].times_of_day ? KPCA_DAYS_ABSENT : KPCA_DAYS_GIVEN;
    }
    const char *remedy = "; --categorical reads the column as categories";
    if (s->columns[position].role == KPCA_ROLE_INPUT) {
        remedy = position == 0 && table->width > table->rows
                     ? "; if the samples are columns, say --transpose; --categorical reads the "
                       "column as categories, and --ignore leaves it out"
                     : "; --categorical reads the column as categories, and --ignore leaves it out";
    }
    return kpca_read_numbers(table, position, coded, remedy, err);
}

/* The first column of numbers, and of dates, gives the coding its notation. */
static void add_column(kpca_selection *s, kpca_coded_column *place, size_t position)
{
    const kpca_sheet_column *column = &s->table->columns[position];
    kpca_coding *coding = s->coding;
    *place = s->columns[position].coded;
    if (!coding->dialect.decimal &&
        (place->kind == KPCA_INPUT_NUMBER || column->counts[KPCA_FIELD_NUMBER] == s->table->rows)) {
        coding->dialect.decimal = column->notation.decimal;
    }
    if (!coding->dialect.dates && place->days) {
        coding->dialect.dates = column->notation.dates;
    }
}

kpca_status kpca_build_coding(kpca_selection *s, kpca_error *err)
{
    kpca_coding *coding = s->coding;
    const kpca_layout *layout = s->table->layout;
    coding->file_columns = layout->width;
    coding->has_header = layout->header_line > 0;
    coding->dialect.delimiter = layout->syntax.delimiter;
    coding->zero_based = layout->zero_based;
    coding->dialect.encoding = kpca_arena_string(&coding->arena, s->options->dialect.encoding);
    coding->dialect.missing = kpca_arena_string(&coding->arena, s->options->dialect.missing);
    coding->inputs = kpca_arena_alloc(&coding->arena, layout->width, sizeof *coding->inputs);
    if (coding->arena.failed) {
        return kpca_out_of_memory(err);
    }
    coding->targets = coding->inputs + kpca_list_role(s, KPCA_ROLE_INPUT).count;
    for (size_t t = 0; t < s->targets.count; t++) {
        add_column(s, &coding->targets[coding->target_count++], s->targets.items[t]);
    }
    for (size_t j = 0; j < layout->width; j++) {
        if (s->columns[j].role == KPCA_ROLE_INPUT) {
            add_column(s, &coding->inputs[coding->input_count++], j);
        }
    }
    return KPCA_OK;
}
