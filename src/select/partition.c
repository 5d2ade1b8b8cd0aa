#include "select/partition.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/statistics.h"
#include "model/leaves.h"

#include <cblas.h>
#include <string.h>

enum {
    DIRECTION_ROWS = 1024,
    POWER_STEPS = 12,
    FULL_OVERLAP_PARTS = 8
};

static const double blended_share = 0.4; /* Of the overlap. The rest only supports the fit. */

/* Rows that are still to be split. They wait in the place of their first part. */
typedef struct {
    size_t split, first_part, parts;
} tree_node;

typedef struct {
    kpca_partition *partition;
    kpca_view x;
    double overlap;
    const tree_node *level;
} tree_builder;

/* Among more rows, a thinner slice holds the neighbours of those at the plane. So the overlap
 * shrinks up the tree, and all the parts together stay below a fixed multiple of the rows. */
static double overlap_at(double overlap, size_t parts)
{
    return overlap * fmin(1, sqrt(FULL_OVERLAP_PARTS / (double)parts));
}

static size_t count_parts(size_t rows, size_t most_rows, double overlap)
{
    for (size_t parts = kpca_max(1, kpca_blocks(rows, most_rows));; parts++) {
        double size = (double)rows;
        for (size_t k = parts; k > 1; k -= k / 2) {
            const size_t right = k - k / 2;
            size *= (double)right / (double)k + overlap_at(overlap, k);
        }
        if (size <= (double)most_rows) {
            return parts;
        }
    }
}

static void normalize(double *values, size_t n)
{
    const double length = cblas_dnrm2((int)n, values, 1);
    for (size_t i = 0; length > 0 && i < n; i++) {
        values[i] /= length;
    }
}

/* The first principal direction, tilted a little, so that rows which tie along it, as one-hot rows
 * do, still have different positions. */
static double *find_direction(kpca_arena *arena, kpca_view x, const kpca_part *part, size_t split)
{
    const size_t count = kpca_min(part->count, DIRECTION_ROWS);
    size_t *rows = kpca_arena_indices(arena, count);
    for (size_t i = 0; rows && i < count; i++) {
        rows[i] = part->rows[i * part->count / count];
    }
    kpca_matrix some = kpca_arena_gather(arena, x, rows, count);
    double *direction = kpca_arena_doubles(arena, x.cols);
    double *tilt = kpca_arena_doubles(arena, x.cols);
    double *scores = kpca_arena_doubles(arena, count);
    if (arena->failed) {
        return NULL;
    }
    kpca_matrix_center_columns(&some, NULL);
    kpca_random random = kpca_random_start(1, KPCA_STREAM_BLOCKS, split);
    for (size_t c = 0; c < x.cols; c++) {
        tilt[c] = kpca_random_normal(&random);
    }
    normalize(tilt, x.cols);
    memcpy(direction, tilt, x.cols * sizeof *tilt);
    for (int step = 0; step < POWER_STEPS; step++) {
        cblas_dgemv(CblasColMajor, CblasNoTrans, (int)count, (int)x.cols, 1, some.data, (int)count,
                    direction, 1, 0, scores, 1);
        cblas_dgemv(CblasColMajor, CblasTrans, (int)count, (int)x.cols, 1, some.data, (int)count,
                    scores, 1, 0, direction, 1);
        normalize(direction, x.cols);
    }
    cblas_daxpy((int)x.cols, 0.02, tilt, 1, direction, 1);
    return direction;
}

/* The `count` rows with the least positions, or with the greatest if `sign` is -1. */
typedef struct {
    double sign, edge;
    size_t count, ties; /* So many of the rows at the edge belong. */
} side;

static size_t rank_at(double share, size_t n)
{
    return kpca_min(n - 1, (size_t)(share * (double)n));
}

static side find_side(double *positions, size_t n, double sign, size_t count)
{
    const double edge = kpca_select(positions, n, sign > 0 ? count - 1 : n - count);
    side found = {.sign = sign, .edge = edge, .count = count, .ties = count};
    for (size_t i = 0; i < n; i++) {
        found.ties -= sign * positions[i] < sign * edge;
    }
    return found;
}

/* The left side takes the first of the ties, and the right side the last. */
static void mark_side(side which, const double *positions, size_t n, bool *belongs)
{
    for (size_t k = 0; k < n; k++) {
        const size_t i = which.sign > 0 ? k : n - 1 - k;
        const bool tie = positions[i] == which.edge && which.ties > 0;
        belongs[i] = tie || which.sign * positions[i] < which.sign * which.edge;
        which.ties -= tie;
    }
}

static bool new_part(kpca_part *part, size_t capacity)
{
    *part = (kpca_part){.rows = kpca_alloc(capacity, sizeof *part->rows),
                        .weights = kpca_alloc(capacity, sizeof *part->weights)};
    return part->rows && part->weights;
}

static void free_part(const kpca_part *part)
{
    free(part->rows);
    free(part->weights);
}

static void append(kpca_part *part, size_t row, double weight)
{
    part->rows[part->count] = row;
    part->weights[part->count++] = weight;
}

static tree_node child_of(tree_node node, bool right)
{
    const size_t left = node.parts / 2;
    return right ? (tree_node){node.split + left, node.first_part + left, node.parts - left}
                 : (tree_node){node.split + 1, node.first_part, left};
}

static void record_split(const kpca_matrix *splits, tree_node node, double low, double high,
                         const double *direction)
{
    kpca_column(splits, KPCA_SPLIT_LOW)[node.split] = low;
    kpca_column(splits, KPCA_SPLIT_HIGH)[node.split] = high;
    for (size_t right = 0; right < 2; right++) {
        const tree_node child = child_of(node, right);
        kpca_column(splits, KPCA_SPLIT_LEFT + right)[node.split] =
            (double)(child.parts > 1 ? child.split : splits->rows + child.first_part);
    }
    for (size_t c = KPCA_SPLIT_DIRECTION; c < splits->cols; c++) {
        kpca_column(splits, c)[node.split] = direction[c - KPCA_SPLIT_DIRECTION];
    }
}

static kpca_status split_node(void *shared, const kpca_task *task)
{
    const tree_builder *builder = shared;
    const tree_node node = builder->level[task->index];
    kpca_part *left = &builder->partition->parts[node.first_part];
    kpca_part *right = &builder->partition->parts[child_of(node, true).first_part];
    const kpca_part whole = *left;
    const size_t n = whole.count;
    const double middle = (double)child_of(node, false).parts / (double)node.parts;
    const double overlap = overlap_at(builder->overlap, node.parts);
    const size_t left_count = rank_at(middle + overlap, n);
    const size_t right_count = n - rank_at(middle - overlap, n);

    kpca_arena arena = {0};
    const double *direction = find_direction(&arena, builder->x, &whole, node.split);
    double *positions = kpca_arena_doubles(&arena, n);
    double *shuffled = kpca_arena_doubles(&arena, n);
    bool *belongs = kpca_arena_alloc(&arena, 2 * n, sizeof *belongs);
    const bool ready = new_part(left, left_count) && new_part(right, right_count) && !arena.failed;
    if (ready) {
        for (size_t c = 0; c < builder->x.cols; c++) {
            const double *column = kpca_view_column(builder->x, c);
            for (size_t i = 0; i < n; i++) {
                positions[i] += column[whole.rows[i]] * direction[c];
            }
        }
        memcpy(shuffled, positions, n * sizeof *shuffled);
        mark_side(find_side(shuffled, n, 1, left_count), positions, n, belongs);
        mark_side(find_side(shuffled, n, -1, right_count), positions, n, belongs + n);
        const double blended = blended_share * overlap;
        const double low = kpca_select(shuffled, n, rank_at(middle - blended, n));
        const double high =
            fmax(kpca_select(shuffled, n, rank_at(middle + blended, n)), nextafter(low, INFINITY));
        record_split(&builder->partition->splits, node, low, high, direction);
        for (size_t i = 0; i < n; i++) {
            const bool both = belongs[i] && belongs[n + i];
            const double share = both ? kpca_blend(positions[i], low, high) : belongs[n + i];
            if (belongs[i]) {
                append(left, whole.rows[i], whole.weights[i] * (1 - share));
            }
            if (belongs[n + i]) {
                append(right, whole.rows[i], whole.weights[i] * share);
            }
        }
    }
    free_part(&whole);
    kpca_arena_free(&arena);
    return ready ? KPCA_OK : kpca_out_of_memory(task->err);
}

kpca_status kpca_partition_rows(kpca_partition *partition, kpca_view x, size_t most_rows,
                                double overlap, const kpca_runtime *runtime, kpca_error *err)
{
    const size_t parts = count_parts(x.rows, most_rows, overlap);
    *partition = (kpca_partition){.parts = kpca_alloc(parts, sizeof *partition->parts)};
    partition->count = partition->parts ? parts : 0;
    tree_node *nodes = kpca_alloc(parts, sizeof *nodes); /* Level after level. */
    kpca_status status =
        nodes && partition->parts && new_part(partition->parts, x.rows)
            ? kpca_matrix_new(&partition->splits, parts - 1, KPCA_SPLIT_DIRECTION + x.cols, err)
            : kpca_out_of_memory(err);
    size_t end = 0;
    if (status == KPCA_OK) {
        for (size_t i = 0; i < x.rows; i++) {
            append(partition->parts, i, 1);
        }
        nodes[0] = (tree_node){.parts = parts};
        end = parts > 1;
    }
    const kpca_runtime silent = kpca_runtime_hold(runtime, 0);
    for (size_t first = 0; status == KPCA_OK && first < end;) {
        tree_builder builder = {partition, x, overlap, nodes + first};
        status = kpca_parallel_for(&silent, end - first, split_node, &builder, err);
        for (const size_t level_end = end; first < level_end; first++) {
            for (size_t right = 0; right < 2; right++) {
                nodes[end] = child_of(nodes[first], right);
                end += nodes[end].parts > 1;
            }
        }
    }
    free(nodes);
    return status;
}

void kpca_partition_free(kpca_partition *partition)
{
    for (size_t k = 0; k < partition->count; k++) {
        free_part(&partition->parts[k]);
    }
    free(partition->parts);
    kpca_matrix_free(&partition->splits);
    *partition = (kpca_partition){0};
}
