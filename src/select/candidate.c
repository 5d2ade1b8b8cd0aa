#include "select/candidate.h"

#include "regression/left_out.h"

#include <math.h>

enum {
    THINNED_GROUP = 250 /* The rows that thinning leaves in a group. */
};

/* The sd of a flag that is set in half of the rows. A rare flag's own sd would put its rows out of
 * reach of all the others. */
static const double flag_divisor = 0.5;

bool kpca_width_is_open(const kpca_options *options)
{
    return kpca_kernel_has_width(options->kernel) && options->sigma == 0;
}

kpca_sample kpca_candidate_sample(const kpca_candidate *candidate, const kpca_problem *problem)
{
    kpca_sample sample = problem->sample;
    sample.x = kpca_view_of(&candidate->x);
    return sample;
}

kpca_pipeline_request kpca_candidate_request(const kpca_candidate *candidate,
                                             const kpca_problem *problem)
{
    const kpca_options *options = &problem->options;
    return (kpca_pipeline_request){
        .kernel = candidate->kernel,
        .solver = kpca_options_solver(options),
        .targets = problem->targets,
        .train = kpca_candidate_sample(candidate, problem),
        .components = options->components < 0 ? KPCA_CHOOSE : (size_t)options->components,
        .rho = options->rho,
    };
}

kpca_sample kpca_thin_groups(kpca_arena *arena, kpca_sample sample)
{
    const size_t n = sample.x.rows;
    const kpca_grouping grouping = kpca_group_rows(arena, sample.groups, sample.groups ? n : 0);
    if (grouping.largest <= KPCA_LARGEST_GROUP) {
        return sample;
    }
    bool *kept = kpca_arena_alloc(arena, n, sizeof *kept);
    size_t *rows = kpca_arena_indices(arena, n);
    if (arena->failed) {
        return sample;
    }
    for (size_t g = 0; g < grouping.count; g++) {
        const size_t size = kpca_group_size(&grouping, g);
        const size_t count = kpca_min(size, THINNED_GROUP);
        for (size_t k = 0; k < count; k++) {
            kept[grouping.rows[grouping.starts[g] + k * size / count]] = true;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        rows[count] = i;
        count += kept[i];
    }
    return kpca_sample_gather(arena, sample, rows, count);
}

static kpca_status apply_map(kpca_candidate *candidate, const kpca_problem *problem,
                             kpca_error *err)
{
    kpca_matrix_free(&candidate->x);
    kpca_status status = kpca_map_apply(&candidate->map, problem->sample.x, &candidate->x, err);
    if (status == KPCA_OK && !kpca_view_is_finite(kpca_view_of(&candidate->x))) {
        return kpca_fail(err, KPCA_ERR_INPUT, "an input is too large to scale; change its units");
    }
    if (status == KPCA_OK && problem->sample.square) {
        status = kpca_accept_precomputed(&candidate->x, err);
    }
    return status;
}

static void drop_geometry(kpca_candidate *candidate)
{
    kpca_arena_free(&candidate->geometry_arena);
    candidate->geometry = (kpca_geometry){0};
}

/* Measures the distances in x as it now stands. */
static kpca_status measure(kpca_candidate *candidate, const kpca_problem *problem,
                           const kpca_runtime *runtime, kpca_error *err)
{
    kpca_geometry *geometry = &candidate->geometry;
    drop_geometry(candidate);
    *geometry = (kpca_geometry){candidate->kernel, kpca_candidate_sample(candidate, problem)};
    if (!kpca_kernel_has_width(candidate->kernel.type)) {
        return KPCA_OK;
    }
    const kpca_runtime stage = kpca_runtime_stage(runtime, "measuring the distances");
    kpca_status status = kpca_tabulate_distances(geometry, &candidate->geometry_arena, &stage, err);
    if (status == KPCA_OK) {
        status =
            kpca_median_distance(geometry, problem->options.seed, &candidate->median_distance, err);
    }
    if (kpca_width_is_open(&problem->options)) {
        candidate->kernel.sigma = geometry->kernel.sigma = candidate->median_distance;
    }
    return status;
}

static kpca_status fit_map(kpca_input_map *map, const kpca_problem *problem, kpca_error *err)
{
    const kpca_options *options = &problem->options;
    const kpca_sample sample = problem->sample;
    kpca_status status =
        sample.square ? KPCA_OK : kpca_map_start(map, problem->columns, sample.x, err);
    if (status == KPCA_OK && options->impute) {
        const bool learns_relevance = options->best || options->per_column;
        status = kpca_fit_imputation(map, sample.x, sample.y, learns_relevance, err);
    }
    if (status == KPCA_OK) {
        status = kpca_matrix_new(&map->scaling, sample.x.cols + map->flagged.rows, 2, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    kpca_set_constant(kpca_column(&map->scaling, KPCA_DIVISOR), map->scaling.rows, 1);
    if (!options->standardize || sample.square) {
        return KPCA_OK;
    }
    kpca_matrix filled;
    status = kpca_map_fill(map, sample.x, &filled, err);
    /* A shift would be an intercept, which the uncentered linear fit must not have. */
    kpca_fit_scaling(&map->scaling, kpca_view_of(&filled), options->kernel != KPCA_KERNEL_LINEAR);
    kpca_set_constant(kpca_column(&map->scaling, KPCA_DIVISOR) + sample.x.cols, map->flagged.rows,
                      flag_divisor);
    kpca_matrix_free(&filled);
    return status;
}

kpca_status kpca_candidate_start(kpca_candidate *candidate, const kpca_problem *problem,
                                 const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_options *options = &problem->options;
    *candidate = (kpca_candidate){.kernel = {.type = options->kernel,
                                             .sigma = options->sigma > 0 ? options->sigma : NAN,
                                             .degree = options->degree,
                                             .offset = options->offset},
                                  .median_distance = NAN};
    candidate->repeats = kpca_find_repeats(&candidate->arena, problem->sample);
    kpca_status status = kpca_arena_status(&candidate->arena, err);
    if (status == KPCA_OK && candidate->repeats.distinct_inputs < 2) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "all rows have equal inputs; give an input that varies");
    }
    if (status == KPCA_OK) {
        status = fit_map(&candidate->map, problem, err);
    }
    if (status == KPCA_OK) {
        status = apply_map(candidate, problem, err);
    }
    return status == KPCA_OK ? measure(candidate, problem, runtime, err) : status;
}

static kpca_learning_rows learning_rows(const kpca_candidate *candidate,
                                        const kpca_problem *problem)
{
    return (kpca_learning_rows){.sample = kpca_candidate_sample(candidate, problem),
                                .observations = candidate->repeats.observations,
                                .targets = problem->targets,
                                .seed = problem->options.seed};
}

static kpca_status learn_kernel(kpca_candidate *candidate, const kpca_problem *problem,
                                const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_learning_rows rows = learning_rows(candidate, problem);
    const kpca_runtime stage = kpca_runtime_stage(runtime, "learning the kernel");
    const kpca_status status =
        kpca_learn_kernel(&candidate->learned, &candidate->map, &rows, problem->scope, &stage, err);
    candidate->kernel.type = KPCA_KERNEL_LEARNED;
    candidate->kernel.sigma = NAN;
    candidate->kernel.rough = candidate->learned.rough;
    candidate->parameters = candidate->learned.parameters;
    return status == KPCA_OK ? apply_map(candidate, problem, err) : status;
}

static kpca_status learn_column_widths(kpca_candidate *candidate, const kpca_problem *problem,
                                       const kpca_runtime *runtime, kpca_error *err)
{
    const size_t count = candidate->x.cols;
    const kpca_learning_rows rows = learning_rows(candidate, problem);
    const kpca_runtime stage = kpca_runtime_stage(runtime, "learning the column widths");
    candidate->column_widths = kpca_arena_doubles(&candidate->arena, count);
    candidate->parameters = count;
    kpca_status status = kpca_arena_status(&candidate->arena, err);
    if (status == KPCA_OK) {
        status = kpca_learn_column_widths(candidate->column_widths, &rows, candidate->kernel.type,
                                          &stage, err);
    }
    for (size_t c = 0; status == KPCA_OK && c < count; c++) {
        kpca_column(&candidate->map.scaling, KPCA_DIVISOR)[c] *= candidate->column_widths[c];
    }
    if (status == KPCA_OK) {
        status = apply_map(candidate, problem, err);
    }
    return status == KPCA_OK ? measure(candidate, problem, runtime, err) : status;
}

static kpca_status search_width(kpca_candidate *candidate, const kpca_problem *problem,
                                bool both_widths, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_estimator estimator = problem->options.estimator;
    kpca_width_request request = {.pipeline = kpca_candidate_request(candidate, problem),
                                  .wanted = {both_widths, both_widths}};
    request.wanted[estimator] = true;
    request.pipeline.kernel = candidate->geometry.kernel;
    request.pipeline.train =
        kpca_thin_groups(&candidate->geometry_arena, candidate->geometry.sample);
    if (both_widths && request.pipeline.train.x.rows == candidate->x.rows) {
        request.map = &candidate->map;
    }
    kpca_status status = kpca_arena_status(&candidate->geometry_arena, err);
    if (status == KPCA_OK) {
        status = kpca_search_width(&candidate->scan, &request, runtime, err);
    }
    candidate->kernel.sigma = candidate->scan.sigma[estimator];
    candidate->parameters++;
    for (size_t c = 0; candidate->column_widths && c < candidate->x.cols; c++) {
        candidate->column_widths[c] *= candidate->kernel.sigma;
    }
    return status;
}

kpca_status kpca_candidate_choose(kpca_candidate *candidate, const kpca_problem *problem,
                                  bool both_widths, const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_options *options = &problem->options;
    kpca_status status = KPCA_OK;
    if (options->best) {
        drop_geometry(candidate);
        return learn_kernel(candidate, problem, runtime, err);
    }
    if (options->per_column) {
        status = learn_column_widths(candidate, problem, runtime, err);
    }
    if (status == KPCA_OK && kpca_width_is_open(options) && problem->targets.count > 0) {
        status = search_width(candidate, problem, both_widths, runtime, err);
    }
    drop_geometry(candidate);
    return status;
}

kpca_status kpca_candidate_reuse(kpca_candidate *candidate, const kpca_candidate *chosen,
                                 const kpca_problem *problem, const kpca_runtime *runtime,
                                 kpca_error *err)
{
    if (problem->sample.square) { /* Its map has a column for each row, and nothing was chosen. */
        return kpca_candidate_start(candidate, problem, runtime, err);
    }
    *candidate = (kpca_candidate){.kernel = chosen->kernel, .learned = chosen->learned};
    const kpca_status status = kpca_map_copy(&candidate->map, &chosen->map, err);
    return status == KPCA_OK ? apply_map(candidate, problem, err) : status;
}

void kpca_candidate_free(kpca_candidate *candidate)
{
    kpca_map_free(&candidate->map);
    kpca_matrix_free(&candidate->x);
    kpca_width_scan_free(&candidate->scan);
    kpca_arena_free(&candidate->arena);
    drop_geometry(candidate);
    *candidate = (kpca_candidate){0};
}
