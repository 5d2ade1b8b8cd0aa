/* The columns that the user named. */
#include "dataset/plan.h"

#include "base/memory.h"
#include "csv/limits.h"
#include "csv/unicode.h"

#include <string.h>

/* The position that these digits give from 1, or KPCA_NOT_FOUND. */
static size_t position_of(const kpca_store *store, const char *digits, size_t length)
{
    if (length == 0 || length > 9 || kpca_digit_run(digits) != length) {
        return KPCA_NOT_FOUND;
    }
    const size_t number = strtoul(digits, NULL, 10);
    return number >= 1 && number <= store->width ? number - 1 : KPCA_NOT_FOUND;
}

static size_t find_column(kpca_store *store, const char *name)
{
    const size_t position = kpca_names_find(&store->names, name);
    return position != KPCA_NOT_FOUND ? position : position_of(store, name, strlen(name));
}

static kpca_status refuse_unknown(const kpca_store *store, const char *option, const char *name,
                                  kpca_error *err)
{
    if (!store->has_header && !store->libsvm) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s: %s has no column %s; it has no header, so give a number from 1 to "
                         "%zu, or say --header",
                         option, store->file.text, kpca_quoted(name).text, store->width);
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s: %s has no column %s; give a number from 1 to %zu, or one of %s", option,
                     store->file.text, kpca_quoted(name).text, store->width,
                     kpca_names_list(&store->names).text);
}

static kpca_status claim(kpca_store *store, const char *option, const char *name, kpca_role role,
                         size_t *position, kpca_error *err)
{
    *position = find_column(store, name);
    if (*position == KPCA_NOT_FOUND) {
        return refuse_unknown(store, option, name, err);
    }
    if (store->columns[*position].role != KPCA_ROLE_INPUT) {
        return kpca_fail(err, KPCA_ERR_USAGE, "--target and --signal name the same column, %s",
                         kpca_store_name(store, *position).text);
    }
    store->columns[*position].role = role;
    return KPCA_OK;
}

/* Marks a column, or a range of numbers such as 2-5. */
static bool mark_item(kpca_store *store, const char *item, bool *marks)
{
    size_t first = find_column(store, item), last = first;
    const char *dash = strchr(item, '-');
    if (first == KPCA_NOT_FOUND && dash) {
        first = position_of(store, item, (size_t)(dash - item));
        last = position_of(store, dash + 1, strlen(dash + 1));
    }
    if (last == KPCA_NOT_FOUND || first > last) {
        return false;
    }
    for (size_t j = first; j <= last; j++) {
        marks[j] = true;
    }
    return true;
}

/* Marks the first item, which runs over commas if a name does. Returns its end, or NULL. */
static char *mark_first_item(kpca_store *store, char *list, bool *marks)
{
    for (char *comma = list + strcspn(list, ",");; comma += 1 + strcspn(comma + 1, ",")) {
        char *end = comma;
        while (end > list && end[-1] == ' ') {
            end--;
        }
        const char cut = *end;
        *end = '\0';
        const bool marked = mark_item(store, list, marks);
        *end = cut;
        if (marked || *comma == '\0') {
            return marked ? comma : NULL;
        }
    }
}

static kpca_status mark_list(kpca_store *store, const char *option, const char *list, bool *marks,
                             kpca_error *err)
{
    char *copy = kpca_duplicate_string(list ? list : "");
    kpca_status status = copy ? KPCA_OK : kpca_out_of_memory(err);
    for (char *at = copy; status == KPCA_OK && *(at += strspn(at, ", ")) != '\0';) {
        char *end = mark_first_item(store, at, marks);
        if (!end) {
            at[strcspn(at, ",")] = '\0';
            status = refuse_unknown(store, option, at, err);
        }
        at = end;
    }
    free(copy);
    return status;
}

static bool is_empty(const kpca_stored_column *column)
{
    return column->counts[KPCA_CELL_MISSING] == column->length;
}

static kpca_status choose_default_target(kpca_plan *plan, const bool *ignored, kpca_error *err)
{
    kpca_store *store = &plan->store;
    for (size_t k = 0; k < store->width; k++) {
        const size_t j = store->libsvm ? k : store->width - 1 - k;
        kpca_stored_column *column = &store->columns[j];
        if (column->role == KPCA_ROLE_INPUT && !ignored[j] &&
            (store->libsvm || !is_empty(column))) {
            column->role = KPCA_ROLE_TARGET;
            plan->target = j;
            return KPCA_OK;
        }
    }
    return kpca_fail(err, KPCA_ERR_INPUT,
                     "%s: no column with values is left to be the target; name one with --target",
                     store->file.text);
}

static kpca_status apply_lists(kpca_plan *plan, const bool *chosen, const bool *ignored,
                               kpca_error *err)
{
    kpca_store *store = &plan->store;
    for (size_t j = 0; j < store->width; j++) {
        kpca_stored_column *column = &store->columns[j];
        if (column->role != KPCA_ROLE_INPUT && chosen[j]) {
            return kpca_fail(err, KPCA_ERR_INPUT,
                             "--columns names %s, which is the %s; list only inputs, or choose "
                             "another with --target or --signal",
                             kpca_store_name(store, j).text,
                             j == plan->target ? "target" : "signal");
        }
        if (is_empty(column) && (chosen[j] || column->role != KPCA_ROLE_INPUT)) {
            return kpca_fail(err, KPCA_ERR_INPUT, "%s: column %s has no values; choose another",
                             store->file.text, kpca_store_name(store, j).text);
        }
        if (column->role == KPCA_ROLE_INPUT &&
            (ignored[j] || (plan->options->columns && !chosen[j]))) {
            column->role = KPCA_ROLE_IGNORED;
        } else if (is_empty(column)) {
            column->role = KPCA_ROLE_EMPTY;
        }
    }
    return KPCA_OK;
}

static kpca_status make_categorical(kpca_plan *plan, const bool *marks, kpca_error *err)
{
    kpca_store *store = &plan->store;
    if (plan->options->precomputed && plan->options->categorical) {
        return kpca_fail(err, KPCA_ERR_USAGE,
                         "a precomputed kernel has no categories; leave out --categorical");
    }
    for (size_t j = 0; j < store->width; j++) {
        store->columns[j].categorical = marks[j];
        if (marks[j] && store->columns[j].bare_dates) {
            return kpca_fail(
                err, KPCA_ERR_INPUT,
                "%s: column %s has over %d different dates; take it out of --categorical",
                store->file.text, kpca_store_name(store, j).text, KPCA_MAX_LEVELS);
        }
    }
    return KPCA_OK;
}

kpca_status kpca_assign_roles(kpca_plan *plan, kpca_error *err)
{
    const kpca_dataset_options *options = plan->options;
    kpca_store *store = &plan->store;
    bool *chosen = kpca_alloc(3 * store->width, sizeof *chosen);
    if (!chosen) {
        return kpca_out_of_memory(err);
    }
    bool *ignored = chosen + store->width, *categorical = ignored + store->width;
    plan->signal = KPCA_NOT_FOUND;
    kpca_status status = mark_list(store, "--columns", options->columns, chosen, err);
    if (status == KPCA_OK) {
        status = mark_list(store, "--ignore", options->ignore, ignored, err);
    }
    if (status == KPCA_OK) {
        status = mark_list(store, "--categorical", options->categorical, categorical, err);
    }
    if (status == KPCA_OK) {
        status = make_categorical(plan, categorical, err);
    }
    if (status == KPCA_OK && options->signal) {
        status = claim(store, "--signal", options->signal, KPCA_ROLE_SIGNAL, &plan->signal, err);
    }
    if (status == KPCA_OK) {
        status = options->target ? claim(store, "--target", options->target, KPCA_ROLE_TARGET,
                                         &plan->target, err)
                                 : choose_default_target(plan, ignored, err);
    }
    if (status == KPCA_OK) {
        status = apply_lists(plan, chosen, ignored, err);
    }
    free(chosen);
    return status;
}
