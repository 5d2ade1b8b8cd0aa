#include "model/input_map.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <math.h>

static const size_t matrices[] = {
    offsetof(kpca_input_map, summary),   offsetof(kpca_input_map, categories),
    offsetof(kpca_input_map, precision), offsetof(kpca_input_map, flagged),
    offsetof(kpca_input_map, scaling),   offsetof(kpca_input_map, warp),
    offsetof(kpca_input_map, axes),      offsetof(kpca_input_map, stretch),
};

static kpca_matrix *matrix_of(kpca_input_map *map, size_t index)
{
    return (kpca_matrix *)((char *)map + matrices[index]);
}

size_t kpca_map_outputs(const kpca_input_map *map)
{
    if (!kpca_is_empty(&map->stretch)) {
        return 2 * map->stretch.rows;
    }
    return kpca_is_empty(&map->axes) ? map->scaling.rows : map->axes.cols;
}

static void summarize(kpca_matrix *summary, kpca_view x, double *present)
{
    for (size_t c = 0; c < x.cols; c++) {
        size_t count = 0;
        for (size_t i = 0; i < x.rows; i++) {
            present[count] = kpca_view_at(x, i, c);
            count += isnan(present[count]) ? 0 : 1;
        }
        if (count > 0) {
            kpca_column(summary, KPCA_MEAN)[c] = kpca_mean(present, count);
            kpca_column(summary, KPCA_SD)[c] = kpca_sd(present, count);
            kpca_extremes(present, count, &kpca_column(summary, KPCA_LOWEST)[c],
                          &kpca_column(summary, KPCA_HIGHEST)[c]);
        }
    }
}

kpca_status kpca_map_start(kpca_input_map *map, const kpca_columns *columns, kpca_view x,
                           kpca_error *err)
{
    *map = (kpca_input_map){0};
    size_t categories = 0;
    for (size_t i = 0; i < columns->input_count; i++) {
        categories += columns->inputs[i].kind == KPCA_INPUT_CATEGORY;
    }
    double *present = kpca_alloc(x.rows, sizeof *present);
    kpca_status status = present ? kpca_matrix_new(&map->summary, x.cols, KPCA_SUMMARY_COLUMNS, err)
                                 : kpca_out_of_memory(err);
    if (status == KPCA_OK) {
        summarize(&map->summary, x, present);
        status = kpca_matrix_new(&map->categories, categories, 2, err);
    }
    for (size_t i = 0, k = 0; status == KPCA_OK && i < columns->input_count; i++) {
        if (columns->inputs[i].kind == KPCA_INPUT_CATEGORY) {
            kpca_column(&map->categories, 0)[k] = (double)columns->inputs[i].first;
            kpca_column(&map->categories, 1)[k++] = (double)columns->inputs[i].width;
        }
    }
    free(present);
    return status;
}

kpca_status kpca_map_copy(kpca_input_map *copy, const kpca_input_map *map, kpca_error *err)
{
    kpca_input_map source = *map;
    *copy = (kpca_input_map){.imputes = map->imputes};
    kpca_status status = KPCA_OK;
    for (size_t k = 0; status == KPCA_OK && k < sizeof matrices / sizeof *matrices; k++) {
        status = kpca_matrix_copy(matrix_of(copy, k), kpca_view_of(matrix_of(&source, k)), err);
    }
    return status;
}

void kpca_map_free(kpca_input_map *map)
{
    for (size_t k = 0; k < sizeof matrices / sizeof *matrices; k++) {
        kpca_matrix_free(matrix_of(map, k));
    }
}

static bool is_absent_or(const kpca_matrix *m, size_t rows, size_t cols)
{
    return kpca_has_shape(m, 0, 0) || kpca_has_shape(m, rows, cols);
}

static bool divisors_are_positive(const kpca_matrix *scaling)
{
    size_t c = 0;
    while (c < scaling->rows && kpca_column(scaling, KPCA_DIVISOR)[c] > 0) {
        c++;
    }
    return c == scaling->rows;
}

static bool categories_are_valid(const kpca_matrix *categories, size_t p)
{
    bool valid = kpca_view_holds_indices(kpca_view_of(categories), p + 1);
    double end = 0;
    for (size_t k = 0; valid && k < categories->rows; k++) {
        const double first = kpca_column(categories, 0)[k];
        const double width = kpca_column(categories, 1)[k];
        valid = first >= end && width >= 1 && first + width <= (double)p;
        end = first + width;
    }
    return valid;
}

bool kpca_map_is_valid(const kpca_input_map *map)
{
    const size_t q = map->scaling.rows;
    const size_t p = kpca_map_inputs(map);
    const size_t rotated = kpca_is_empty(&map->axes) ? q : map->axes.cols;
    const bool shapes = q > map->flagged.rows && map->scaling.cols == 2 &&
                        is_absent_or(&map->summary, p, KPCA_SUMMARY_COLUMNS) &&
                        is_absent_or(&map->categories, map->categories.rows, 2) &&
                        is_absent_or(&map->precision, p, p) &&
                        is_absent_or(&map->flagged, map->flagged.rows, 1) &&
                        is_absent_or(&map->warp, q, 3) && is_absent_or(&map->axes, q, rotated) &&
                        is_absent_or(&map->stretch, map->stretch.rows, KPCA_STRETCH_COLUMNS);
    const bool needs_summary = map->imputes || map->categories.rows > 0;
    const kpca_view sources = {map->stretch.data, map->stretch.rows, 1, map->stretch.rows};
    return shapes && (map->summary.rows == p || !needs_summary) &&
           (map->imputes || map->flagged.rows == 0) && divisors_are_positive(&map->scaling) &&
           divisors_are_positive(&map->warp) && categories_are_valid(&map->categories, p) &&
           kpca_view_holds_indices(kpca_view_of(&map->flagged), p) &&
           kpca_view_holds_indices(sources, rotated);
}

void kpca_fit_scaling(kpca_matrix *scaling, kpca_view x, bool shift)
{
    for (size_t c = 0; c < x.cols; c++) {
        const double mean = kpca_mean(kpca_view_column(x, c), x.rows);
        const double sd = kpca_rms(kpca_view_column(x, c), x.rows, mean);
        kpca_column(scaling, KPCA_SHIFT)[c] = shift ? mean : 0;
        kpca_column(scaling, KPCA_DIVISOR)[c] = sd > 0 ? sd : 1;
    }
}

void kpca_apply_scaling(const kpca_matrix *scaling, kpca_matrix *x)
{
    for (size_t c = 0; c < scaling->rows; c++) {
        const double shift = kpca_column(scaling, KPCA_SHIFT)[c];
        const double divisor = kpca_column(scaling, KPCA_DIVISOR)[c];
        double *column = kpca_column(x, c);
        for (size_t i = 0; i < x->rows; i++) {
            column[i] = (column[i] - shift) / divisor;
        }
    }
}

double kpca_yeo_johnson(double value, double power)
{
    const double exponent = value >= 0 ? power : 2 - power;
    const double size = log1p(fabs(value));
    return copysign(exponent == 0 ? size : expm1(exponent * size) / exponent, value);
}

static void apply_warp(const kpca_matrix *warp, kpca_matrix *x)
{
    for (size_t c = 0; c < warp->rows; c++) {
        const double power = kpca_column(warp, KPCA_POWER)[c];
        double *column = kpca_column(x, c);
        for (size_t i = 0; power != 1 && i < x->rows; i++) {
            column[i] = kpca_yeo_johnson(column[i], power);
        }
    }
    kpca_apply_scaling(warp, x);
}

static kpca_status apply_stretch(const kpca_matrix *stretch, kpca_view x, kpca_matrix *out,
                                 kpca_error *err)
{
    const size_t half = stretch->rows;
    const kpca_status status = kpca_matrix_new(out, x.rows, 2 * half, err);
    for (size_t c = 0; c < out->cols; c++) {
        const size_t k = c < half ? c : c - half;
        const double *from = kpca_view_column(x, (size_t)kpca_column(stretch, KPCA_SOURCE)[k]);
        const double factor = kpca_column(stretch, c < half ? KPCA_SMOOTH : KPCA_ROUGH)[k];
        for (size_t i = 0; i < x.rows; i++) {
            kpca_column(out, c)[i] = factor * from[i];
        }
    }
    return status;
}

kpca_status kpca_map_apply(const kpca_input_map *map, kpca_view x, kpca_matrix *out,
                           kpca_error *err)
{
    kpca_status status = kpca_map_fill(map, x, out, err);
    if (status == KPCA_OK) {
        kpca_apply_scaling(&map->scaling, out);
        apply_warp(&map->warp, out);
    }
    if (status == KPCA_OK && !kpca_is_empty(&map->axes)) {
        kpca_matrix before = *out;
        status = kpca_matrix_product(out, KPCA_A_B, kpca_view_of(&before), kpca_view_of(&map->axes),
                                     err);
        kpca_matrix_free(&before);
    }
    if (status == KPCA_OK && !kpca_is_empty(&map->stretch)) {
        kpca_matrix before = *out;
        status = apply_stretch(&map->stretch, kpca_view_of(&before), out, err);
        kpca_matrix_free(&before);
    }
    return status;
}
