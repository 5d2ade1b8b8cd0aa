#include "online/neighbours.h"

#include "base/statistics.h"

#include <math.h>
#include <string.h>

enum {
    NEIGHBOURS = KPCA_POINT_BLOCK / 2,
    ORDER = NEIGHBOURS + 2, /* Of the kernel matrix with two more rows: for x, and the targets. */
    TRIANGLE = ORDER * (ORDER + 1) / 2,
    MEMORY = 512, /* Of the weights, in rows. */
    HARM_MEMORY = 16
};

static const double ridges[KPCA_LOCAL_FITS] = {1e-7, 1e-5, 1e-3, 1e-1};
static const double kernel_width = 3;    /* Times the distance to the farthest neighbour. */
static const double least_weight = 0.05; /* Less would gain little, and spoil an exact fit. */
static const double wild_target = 20;    /* Times the upper quartile of the targets' deviations. */
static const double farthest_point = 1e15; /* Squared distances must fit a float. */

kpca_neighbours kpca_neighbours_new(kpca_arena *arena, const kpca_window *window,
                                    const kpca_component_filter *model)
{
    float *points = kpca_arena_alloc(arena, KPCA_WINDOW_ROWS * window->inputs, sizeof *points);
    return (kpca_neighbours){.window = window, .model = model, .points = points};
}

/* ---- Mapping rows ---- */

static void map(const kpca_neighbours *self, const double *x, float *point, size_t stride)
{
    const kpca_component_filter *model = self->model;
    const size_t p = model->metric.inputs;
    double standardized[KPCA_FILTER_MAX_INPUTS];
    for (size_t j = 0; j < self->dimension; j++) {
        standardized[j] = (x[j] - model->units.shift[j]) / model->units.scale[j];
    }
    for (size_t j = 0; j < self->dimension; j++) {
        const double value = j < p ? kpca_dot(standardized, model->metric.matrix + j * p, p)
                                   : self->extra_lag_scale * standardized[j];
        point[j * stride] = (float)(fabs(value) < farthest_point ? value : farthest_point);
    }
}

static float *point_at(const kpca_neighbours *self, size_t place)
{
    const size_t within = place % KPCA_POINT_BLOCK;
    return self->points + (place - within) * self->dimension + within;
}

static void map_place(kpca_neighbours *self, size_t place)
{
    map(self, kpca_window_place(self->window, place), point_at(self, place), KPCA_POINT_BLOCK);
}

/* The search chose as many lags as its few atoms could use. A local fit can use more, so it gets
 * half as many again, at half the metric's usual scale. */
void kpca_neighbours_map_all(kpca_neighbours *self)
{
    const kpca_metric metric = self->model->metric;
    const size_t p = metric.inputs;
    self->dimension = kpca_min(p + p / 2, self->window->inputs);
    const double squared_norm = kpca_dot(metric.matrix, metric.matrix, p * p);
    self->extra_lag_scale = p > 0 ? sqrt(squared_norm / (double)p) / 2 : 0;
    for (size_t place = 0; place < kpca_window_count(self->window); place++) {
        map_place(self, place);
    }
}

void kpca_neighbours_map_newest(kpca_neighbours *self)
{
    map_place(self, (size_t)((self->window->stored - 1) % KPCA_WINDOW_ROWS));
}

/* ---- Fitting ---- */

typedef struct {
    size_t count;
    size_t places[NEIGHBOURS];
    float distances[NEIGHBOURS]; /* Squared, ascending. */
} nearest_rows;

/* Each position in a block has its least distance over all blocks. At least NEIGHBOURS rows lie
 * within the median of those, and few more. */
static float bound_on_distances(const float *distances, size_t count)
{
    float least[KPCA_POINT_BLOCK];
    memcpy(least, distances, sizeof least);
    for (size_t first = KPCA_POINT_BLOCK; first < count; first += KPCA_POINT_BLOCK) {
#pragma omp simd
        for (size_t i = 0; i < KPCA_POINT_BLOCK; i++) {
            least[i] = distances[first + i] < least[i] ? distances[first + i] : least[i];
        }
    }
    double candidates[KPCA_POINT_BLOCK];
    for (size_t i = 0; i < KPCA_POINT_BLOCK; i++) {
        candidates[i] = least[i];
    }
    return (float)kpca_select_median(candidates, KPCA_POINT_BLOCK);
}

static void insert_if_near(nearest_rows *nearest, size_t place, float distance)
{
    if (nearest->count == NEIGHBOURS && distance >= nearest->distances[NEIGHBOURS - 1]) {
        return;
    }
    size_t i = nearest->count < NEIGHBOURS ? nearest->count++ : NEIGHBOURS - 1;
    for (; i > 0 && nearest->distances[i - 1] > distance; i--) {
        nearest->distances[i] = nearest->distances[i - 1];
        nearest->places[i] = nearest->places[i - 1];
    }
    nearest->distances[i] = distance;
    nearest->places[i] = place;
}

static nearest_rows find_nearest(const kpca_neighbours *self, const double *x)
{
    const size_t count = kpca_window_count(self->window);
    float point[KPCA_FILTER_MAX_INPUTS];
    float distances[KPCA_WINDOW_ROWS];
    map(self, x, point, 1);
    kpca_loops()->distances(self->points, count, self->dimension, point, distances);
    for (size_t place = count; place % KPCA_POINT_BLOCK != 0; place++) {
        distances[place] = INFINITY;
    }
    const float bound = bound_on_distances(distances, count);
    nearest_rows nearest = {0};
    for (size_t place = 0; place < count; place++) {
        if (distances[place] <= bound) {
            insert_if_near(&nearest, place, distances[place]);
        }
    }
    return nearest;
}

size_t kpca_neighbours_work_size(size_t inputs)
{
    return (size_t)KPCA_LOCAL_FITS * (TRIANGLE + NEIGHBOURS) + TRIANGLE + NEIGHBOURS * inputs;
}

/* The packed kernel matrix of the neighbours, and then the row of their kernel values with x. */
static void kernel_values(const kpca_neighbours *self, const nearest_rows *nearest, double *values,
                          double *points)
{
    const size_t n = nearest->count;
    const kpca_vector_path *path = self->model->atoms.path;
    for (size_t i = 0; i < n; i++) {
        const float *point = point_at(self, nearest->places[i]);
        for (size_t c = 0; c < self->dimension; c++) {
            points[i + c * n] = point[c * KPCA_POINT_BLOCK];
        }
        values[kpca_packed(n) + i] = nearest->distances[i];
    }
    for (size_t i = 0; i < n; i++) {
        double row[NEIGHBOURS];
        /* Whole halves are faster than the triangle alone. */
        const kpca_view earlier = {points, i < n / 2 ? n / 2 : n, self->dimension, n};
        path->squared_distances(earlier, points + i, n, row);
        memcpy(values + kpca_packed(i), row, (i + 1) * sizeof *row);
    }
    const double variance = kernel_width * kernel_width * nearest->distances[n - 1] + 1e-30;
    path->scaled_exp(values, -0.5 / variance, kpca_packed(n) + n, values);
}

/* A burst of wild values is believed and stored, and one such target would ruin a local fit. */
static void replace_wild_targets(double *targets, size_t n)
{
    double values[NEIGHBOURS];
    memcpy(values, targets, n * sizeof *values);
    const double median = kpca_select_median(values, n);
    for (size_t i = 0; i < n; i++) {
        values[i] = fabs(targets[i] - median);
    }
    const double limit = wild_target * kpca_select(values, n, 3 * n / 4);
    for (size_t i = 0; i < n; i++) {
        targets[i] = fabs(targets[i] - median) > limit ? median : targets[i];
    }
}

void kpca_neighbours_fit(const kpca_neighbours *self, const double *x, double fits[KPCA_LOCAL_FITS],
                         double *work)
{
    const nearest_rows nearest = find_nearest(self, x);
    const size_t n = nearest.count;
    double *system = work;
    kernel_values(self, &nearest, system, work + TRIANGLE);
    system[kpca_packed(n) + n] = 0;

    double *targets = system + kpca_packed(n + 1);
    for (size_t i = 0; i < n; i++) {
        targets[i] = kpca_window_place(self->window, nearest.places[i])[self->window->inputs];
    }
    replace_wild_targets(targets, n);
    const double mean = kpca_sum(targets, n) / (double)n;
    kpca_add_constant(targets, n, -mean);
    kpca_loops()->solve_four(system, n, ridges, fits, work + TRIANGLE);
    kpca_add_constant(fits, KPCA_LOCAL_FITS, mean);
}

/* ---- Weighing the fits ---- */

double kpca_neighbours_correct(const kpca_neighbours *self, const double fits[KPCA_LOCAL_FITS],
                               double mixed)
{
    double correction = 0;
    for (size_t f = 0; f < KPCA_LOCAL_FITS; f++) {
        correction += self->weights[f] * (fits[f] - mixed);
    }
    return mixed + correction;
}

/* One sweep of coordinate descent for each row is enough, since the sums change slowly. */
static void improve_weights(kpca_neighbours *self)
{
    for (size_t f = 0; f < KPCA_LOCAL_FITS; f++) {
        self->weights[f] = 0;
        const double room = 1 - kpca_sum(self->weights, KPCA_LOCAL_FITS);
        const double benefit =
            self->benefits[f] - kpca_dot(self->products[f], self->weights, KPCA_LOCAL_FITS);
        const double weight = fmin(benefit / (self->products[f][f] + 1e-9), room);
        self->weights[f] = weight > least_weight ? weight : 0;
    }
}

void kpca_neighbours_learn(kpca_neighbours *self, const double fits[KPCA_LOCAL_FITS], double mixed,
                           double y, double usual_error)
{
    /* The sums are slow to notice when the mixer has become far better than any local fit. */
    const double error = fabs(y - kpca_neighbours_correct(self, fits, mixed));
    self->harm += ((error > 3 * fabs(y - mixed)) - self->harm) / HARM_MEMORY;
    if (self->harm > 0.5) {
        kpca_neighbours_distrust(self);
    }

    double largest = fabs(y - mixed);
    for (size_t f = 0; f < KPCA_LOCAL_FITS; f++) {
        largest = fmax(largest, fabs(y - fits[f]));
    }
    const double scale = hypot(10 * usual_error, largest);
    const double keep = 1 - 1.0 / MEMORY;
    double gaps[KPCA_LOCAL_FITS];
    for (size_t f = 0; f < KPCA_LOCAL_FITS; f++) {
        gaps[f] = (fits[f] - mixed) / scale;
    }
    kpca_blend(self->benefits, keep, (y - mixed) / scale, gaps, KPCA_LOCAL_FITS);
    for (size_t f = 0; f < KPCA_LOCAL_FITS; f++) {
        kpca_blend(self->products[f], keep, gaps[f], gaps, KPCA_LOCAL_FITS);
    }
    improve_weights(self);
}

void kpca_neighbours_distrust(kpca_neighbours *self)
{
    self->harm = 0;
    memset(self->weights, 0, sizeof self->weights);
    memset(self->benefits, 0, sizeof self->benefits);
}

void kpca_neighbours_archive(kpca_neighbours *self, kpca_archive *archive)
{
    archive->part = "neighbours";
    kpca_archive_vector(archive, "weights", self->weights, KPCA_LOCAL_FITS);
    kpca_archive_vector(archive, "benefits", self->benefits, KPCA_LOCAL_FITS);
    kpca_archive_matrix(archive, "products", (double *)self->products, KPCA_LOCAL_FITS,
                        KPCA_LOCAL_FITS, KPCA_LOCAL_FITS);
    kpca_archive_number(archive, "harm", &self->harm);
    if (archive->file) {
        kpca_neighbours_map_all(self);
    }
}
