#include "model/leaves.h"

#include "base/arena.h"
#include "base/memory.h"

#include <math.h>

enum {
    DEEPEST = 40,
    TASK_ROWS = 256,
    STRIP_ROWS = 128 /* So many anchors stay in the first cache while a task's rows pass by. */
};

void kpca_leaves_free(kpca_leaves *leaves)
{
    kpca_matrix_free(&leaves->anchors);
    kpca_matrix_free(&leaves->splits);
    kpca_matrix_free(&leaves->starts);
    kpca_matrix_free(&leaves->members);
    kpca_matrix_free(&leaves->weights);
    kpca_matrix_free(&leaves->intercepts);
}

/* A walk down the tree, which reaches the leaves from left to right. */
typedef struct {
    size_t count;
    struct {
        size_t node, depth;
        double weight;
    } waiting[DEEPEST + 2];
} tree_walk;

static void push(tree_walk *walk, double node, size_t depth, double weight)
{
    walk->waiting[walk->count].node = (size_t)node;
    walk->waiting[walk->count].depth = depth;
    walk->waiting[walk->count++].weight = weight;
}

/* Whether a walk reaches each leaf once, in order, within the depth allowed. */
static bool is_tree(const kpca_matrix *splits)
{
    const kpca_view children = kpca_view_cols(kpca_view_of(splits), KPCA_SPLIT_LEFT, 2);
    bool valid = kpca_view_holds_indices(children, 2 * splits->rows + 1);
    size_t next_leaf = splits->rows;
    tree_walk walk = {.count = 1};
    while (valid && walk.count > 0) {
        const size_t node = walk.waiting[--walk.count].node;
        const size_t depth = walk.waiting[walk.count].depth;
        valid = node < splits->rows ? depth < DEEPEST : node == next_leaf++;
        if (valid && node < splits->rows) {
            push(&walk, kpca_view_at(children, node, 1), depth + 1, 1);
            push(&walk, kpca_view_at(children, node, 0), depth + 1, 1);
        }
    }
    return valid && next_leaf == 2 * splits->rows + 1;
}

bool kpca_leaves_are_valid(const kpca_leaves *leaves, size_t inputs, size_t outputs)
{
    const size_t count = leaves->splits.rows + 1;
    const size_t members = leaves->members.rows;
    bool valid = leaves->anchors.cols == inputs &&
                 leaves->splits.cols == KPCA_SPLIT_DIRECTION + inputs &&
                 kpca_has_shape(&leaves->starts, count + 1, 1) && leaves->members.cols == 1 &&
                 kpca_has_shape(&leaves->weights, members, outputs) &&
                 kpca_has_shape(&leaves->intercepts, count, outputs) &&
                 kpca_view_holds_indices(kpca_view_of(&leaves->starts), members + 1) &&
                 kpca_view_holds_indices(kpca_view_of(&leaves->members), leaves->anchors.rows) &&
                 is_tree(&leaves->splits);
    for (size_t leaf = 0; valid && leaf < count; leaf++) {
        valid = leaves->starts.data[leaf] < leaves->starts.data[leaf + 1];
    }
    return valid;
}

double kpca_blend(double position, double low, double high)
{
    return fmin(1, fmax(0, (position - low) / (high - low)));
}

/* The rows that each leaf must predict. Leaf l has the visits from starts[l] to starts[l + 1]. */
typedef struct {
    const kpca_leaves *leaves;
    const kpca_kernel *kernel;
    kpca_matrix points; /* A column for each row to predict. */
    size_t *starts, *rows;
    double *weights;
    kpca_matrix values; /* A row for each visit. */
    size_t *task_leaves, *task_firsts;
} routing;

/* Counts the row's visits in next[leaf], and records them there if there is room for that. */
static void route_row(const routing *route, size_t i, size_t *next)
{
    const kpca_view splits = kpca_view_of(&route->leaves->splits);
    const double *point = kpca_column(&route->points, i);
    tree_walk walk = {0};
    push(&walk, 0, 0, 1);
    while (walk.count > 0) {
        const size_t node = walk.waiting[--walk.count].node;
        const double weight = walk.waiting[walk.count].weight;
        if (node >= splits.rows) {
            const size_t visit = next[node - splits.rows]++;
            if (route->rows) {
                route->rows[visit] = i;
                route->weights[visit] = weight;
            }
            continue;
        }
        double position = 0;
        for (size_t c = 0; c < route->points.rows; c++) {
            position += point[c] * kpca_view_at(splits, node, KPCA_SPLIT_DIRECTION + c);
        }
        const double right = kpca_blend(position, kpca_view_at(splits, node, KPCA_SPLIT_LOW),
                                        kpca_view_at(splits, node, KPCA_SPLIT_HIGH));
        if (right > 0) {
            push(&walk, kpca_view_at(splits, node, KPCA_SPLIT_RIGHT), 0, weight * right);
        }
        if (right < 1) {
            push(&walk, kpca_view_at(splits, node, KPCA_SPLIT_LEFT), 0, weight * (1 - right));
        }
    }
}

/* Returns the number of tasks. */
static size_t route_rows(routing *route, kpca_arena *arena)
{
    const size_t leaves = route->leaves->intercepts.rows;
    size_t *next = kpca_arena_indices(arena, leaves);
    route->starts = kpca_arena_indices(arena, leaves + 1);
    if (arena->failed) {
        return 0;
    }
    for (size_t i = 0; i < route->points.cols; i++) {
        route_row(route, i, next);
    }
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        route->starts[leaf + 1] = route->starts[leaf] + next[leaf];
        next[leaf] = route->starts[leaf];
    }
    const size_t visits = route->starts[leaves];
    route->rows = kpca_arena_indices(arena, visits);
    route->weights = kpca_arena_doubles(arena, visits);
    route->values = kpca_arena_matrix(arena, visits, route->leaves->weights.cols);
    route->task_leaves = kpca_arena_indices(arena, leaves + visits / TASK_ROWS);
    route->task_firsts = kpca_arena_indices(arena, leaves + visits / TASK_ROWS);
    if (arena->failed) {
        return 0;
    }
    for (size_t i = 0; i < route->points.cols; i++) {
        route_row(route, i, next);
    }
    size_t tasks = 0;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        for (size_t first = route->starts[leaf]; first < next[leaf]; first += TASK_ROWS) {
            route->task_leaves[tasks] = leaf;
            route->task_firsts[tasks++] = first;
        }
    }
    return tasks;
}

static double dot(const double *a, const double *b, size_t n)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < n; j++) {
        sum += a[j] * b[j];
    }
    return sum;
}

/* Adds what some members, from `start` on, give to the visits from `first` to `end` - 1. */
static void add_strip(const routing *route, size_t start, size_t size, double *room, size_t first,
                      size_t end)
{
    const kpca_leaves *leaves = route->leaves;
    const size_t inputs = route->points.rows;
    size_t members[STRIP_ROWS];
    for (size_t j = 0; j < size; j++) {
        members[j] = (size_t)leaves->members.data[start + j];
    }
    kpca_view_gather_to(kpca_view_of(&leaves->anchors), members, size, room);
    const kpca_view anchors = {room, size, inputs, size};
    for (size_t visit = first; visit < end; visit++) {
        const kpca_view row = {kpca_column(&route->points, route->rows[visit]), 1, inputs, 1};
        double kernel_values[STRIP_ROWS];
        kpca_kernel_block(route->kernel, anchors, row, kernel_values, size);
        for (size_t c = 0; c < route->values.cols; c++) {
            kpca_column(&route->values, c)[visit] +=
                dot(kernel_values, kpca_column(&leaves->weights, c) + start, size);
        }
    }
}

static kpca_status predict_in_leaf(void *shared, const kpca_task *task)
{
    const routing *route = shared;
    const kpca_leaves *leaves = route->leaves;
    const size_t leaf = route->task_leaves[task->index];
    const size_t first = route->task_firsts[task->index];
    const size_t end = kpca_min(first + TASK_ROWS, route->starts[leaf + 1]);
    double *room = kpca_alloc(STRIP_ROWS * route->points.rows, sizeof *room);
    if (!room) {
        return kpca_out_of_memory(task->err);
    }
    for (size_t c = 0; c < route->values.cols; c++) {
        kpca_set_constant(kpca_column(&route->values, c) + first, end - first,
                          kpca_column(&leaves->intercepts, c)[leaf]);
    }
    const size_t stop = (size_t)leaves->starts.data[leaf + 1];
    for (size_t start = (size_t)leaves->starts.data[leaf]; start < stop; start += STRIP_ROWS) {
        add_strip(route, start, kpca_min(STRIP_ROWS, stop - start), room, first, end);
    }
    free(room);
    return KPCA_OK;
}

kpca_status kpca_leaves_predict(const kpca_leaves *leaves, const kpca_kernel *kernel, kpca_view x,
                                const kpca_runtime *runtime, kpca_matrix *out, kpca_error *err)
{
    *out = (kpca_matrix){0};
    kpca_arena arena = {0};
    routing route = {
        .leaves = leaves, .kernel = kernel, .points = kpca_arena_matrix(&arena, x.cols, x.rows)};
    if (!arena.failed) {
        kpca_view_transpose_to(x, route.points.data, x.cols);
    }
    const size_t tasks = route_rows(&route, &arena);
    kpca_status status = kpca_arena_status(&arena, err);
    if (status == KPCA_OK) {
        const size_t at_once = kpca_blocks(x.rows, 16); /* A few rows are not worth a thread. */
        status = kpca_parallel_dynamic(runtime, at_once, tasks, predict_in_leaf, &route, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(out, x.rows, route.values.cols, err);
    }
    for (size_t c = 0; c < out->cols; c++) {
        for (size_t visit = 0; visit < route.values.rows; visit++) {
            kpca_column(out, c)[route.rows[visit]] +=
                route.weights[visit] * kpca_column(&route.values, c)[visit];
        }
    }
    kpca_arena_free(&arena);
    return status;
}
