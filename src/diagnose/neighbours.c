#include "diagnose/neighbours.h"

#include "base/statistics.h"
#include "kernel/vector.h"

#include <math.h>
#include <string.h>

enum {
    ONE_CELL_ROWS = 2000,
    CELL_ROWS = 256,
    FEW_TWINS = 16,     /* The most that are looked for in a cell. */
    SPREAD_SAMPLE = 64, /* Rows that pick the input to split on. */
    ROWS_PER_TASK = 256
};

typedef struct {
    kpca_gap *gaps;
    kpca_view x, squares, y;
    size_t *rows;
    size_t most;
    size_t *starts, cells; /* Cell c is rows[starts[c]] to rows[starts[c + 1] - 1]. */
    double *values;        /* Scratch, one for each row. */
} gap_search;

static size_t widest_input(kpca_view x, const size_t *rows, size_t count)
{
    size_t widest = 0;
    double most = 0;
    for (size_t c = 0; c < x.cols; c++) {
        double values[SPREAD_SAMPLE];
        for (size_t k = 0; k < SPREAD_SAMPLE; k++) {
            values[k] = kpca_view_at(x, rows[k * count / SPREAD_SAMPLE], c);
        }
        const double sd = kpca_sd(values, SPREAD_SAMPLE);
        widest = sd > most ? c : widest;
        most = fmax(most, sd);
    }
    return widest;
}

/* Moves the rows below the median of their widest input to the front, and returns their count.
 * Where ties make that lopsided, the cut is in the middle of the ties. */
static size_t split_rows(const gap_search *search, size_t *rows, size_t count)
{
    const double *column = kpca_view_column(search->x, widest_input(search->x, rows, count));
    for (size_t k = 0; k < count; k++) {
        search->values[k] = column[rows[k]];
    }
    const double median = kpca_select_median(search->values, count);
    size_t ends[2] = {0};
    size_t front = 0;
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t k = front; k < count; k++) {
            const size_t row = rows[k];
            if (pass == 0 ? column[row] < median : column[row] == median) {
                rows[k] = rows[front];
                rows[front++] = row;
            }
        }
        ends[pass] = front;
    }
    if (8 * ends[0] >= count) {
        return ends[0];
    }
    return 8 * (count - ends[1]) >= count ? ends[1] : count / 2;
}

/* Depth first, with the ends of the parts that wait stacked at the far end of `starts`. */
static void split_into_cells(gap_search *search, size_t count)
{
    size_t *waiting = search->starts + count + 1;
    size_t first = 0;
    size_t end = count;
    while (first < count) {
        if (count > ONE_CELL_ROWS && end - first > CELL_ROWS) {
            *--waiting = end;
            end = first + split_rows(search, search->rows + first, end - first);
        } else {
            search->starts[search->cells++] = first;
            first = end;
            end = first < count ? *waiting++ : end;
        }
    }
    search->starts[search->cells] = count;
}

/* The positions of the `wanted` least of n values, least first, by insertion. */
static void find_least(const double *values, size_t n, size_t wanted, size_t *least)
{
    size_t held = 0;
    for (size_t j = 0; j < n; j++) {
        if (held == wanted && values[j] >= values[least[held - 1]]) {
            continue;
        }
        size_t k = held < wanted ? held++ : held - 1;
        for (; k > 0 && values[least[k - 1]] > values[j]; k--) {
            least[k] = least[k - 1];
        }
        least[k] = j;
    }
}

/* How many rows stand before the row's gap. Repeated scans of a sample often share one measured
 * target, so a run of equal targets ends in a gap too. */
static size_t place_gap(const gap_search *search, kpca_gap *gap, const size_t *near,
                        const double *distances, size_t seen)
{
    const size_t limit = kpca_min(search->most, seen);
    size_t before = 0;
    while (search->y.cols > 0 && before < limit &&
           kpca_compare_rows(search->y, gap->first, near[before]) == 0) {
        before++;
    }
    gap->by_target = before > 0 && before < limit;
    if (gap->by_target) {
        gap->ratio = distances[before] / distances[before - 1];
        return before;
    }
    before = 0;
    for (size_t k = 1; k < limit; k++) {
        if (distances[k] > gap->ratio * distances[k - 1]) {
            gap->ratio = distances[k] / distances[k - 1];
            before = k;
        }
    }
    return before;
}

/* `squares` has the row's squared distances from the rows of its cell, and infinity from itself. */
static kpca_gap find_gap(const gap_search *search, const double *squares, const size_t *rows,
                         size_t count, size_t row)
{
    size_t near[KPCA_MOST_TWINS + 2] = {0};
    double distances[KPCA_MOST_TWINS + 2] = {0};
    const size_t seen = kpca_min(search->most + 2, count - 1);
    if (seen > 0) {
        find_least(squares, count, seen, near);
    }
    for (size_t k = 0; k < kpca_max(seen, KPCA_NEAREST); k++) {
        distances[k] = k < seen ? sqrt(squares[near[k]]) : INFINITY;
        near[k] = k < seen ? rows[near[k]] : row;
    }
    kpca_gap gap = {.first = row, .dimension = NAN};
    memcpy(gap.nearest, near, sizeof gap.nearest);
    memcpy(gap.distances, distances, sizeof gap.distances);
    const size_t before = place_gap(search, &gap, near, distances, seen);
    gap.size = before + 1;
    gap.outsider = near[before];
    for (size_t k = 0; k < before; k++) {
        gap.first = kpca_min(gap.first, near[k]);
        gap.radius = distances[k];
    }
    /* The count of rows within a distance r grows as r^dimension. */
    if (seen > gap.size && distances[seen - 1] > distances[before]) {
        gap.dimension =
            log((double)seen / (double)gap.size) / log(distances[seen - 1] / distances[before]);
    }
    return gap;
}

/* Rows `first` and on of one cell. */
static kpca_status search_cell(const gap_search *search, size_t cell, size_t first, size_t wanted,
                               kpca_error *err)
{
    const size_t *rows = search->rows + search->starts[cell];
    const size_t count = search->starts[cell + 1] - search->starts[cell];
    const bool tabulated = search->squares.rows > 0;
    kpca_arena arena = {0};
    const kpca_matrix x = kpca_arena_gather(&arena, search->x, rows, tabulated ? 0 : count);
    double *squares = kpca_arena_doubles(&arena, count);
    for (size_t i = first; !arena.failed && i < kpca_min(count, first + wanted); i++) {
        if (tabulated) {
            kpca_view_gather_to(kpca_view_cols(search->squares, rows[i], 1), rows, count, squares);
        } else {
            kpca_vector_path_in_use()->squared_distances(kpca_view_of(&x), x.data + i, count,
                                                         squares);
        }
        squares[i] = INFINITY;
        search->gaps[rows[i]] = find_gap(search, squares, rows, count, rows[i]);
    }
    const kpca_status status = kpca_arena_status(&arena, err);
    kpca_arena_free(&arena);
    return status;
}

static kpca_status search_whole_cell(void *shared, const kpca_task *task)
{
    return search_cell(shared, task->index, 0, CELL_ROWS, task->err);
}

static kpca_status search_part_of_cell(void *shared, const kpca_task *task)
{
    return search_cell(shared, 0, task->first, task->count, task->err);
}

kpca_status kpca_find_gaps(kpca_gap *gaps, kpca_gap_request request, const kpca_runtime *runtime,
                           kpca_error *err)
{
    const size_t count = request.count;
    kpca_arena arena = {0};
    gap_search search = {.gaps = gaps,
                         .x = request.x,
                         .squares = request.squares,
                         .y = request.y,
                         .rows = request.rows,
                         .most = kpca_min(request.most, count > ONE_CELL_ROWS ? FEW_TWINS : count),
                         .starts = kpca_arena_indices(&arena, count + 1),
                         .values = kpca_arena_doubles(&arena, count)};
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        split_into_cells(&search, count);
        status = search.cells > 1
                     ? kpca_parallel_for(runtime, search.cells, search_whole_cell, &search, err)
                     : kpca_parallel_ranges(runtime, count, ROWS_PER_TASK, search_part_of_cell,
                                            &search, err);
    }
    kpca_arena_free(&arena);
    return status;
}
