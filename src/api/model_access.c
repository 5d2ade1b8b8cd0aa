/* The public functions that read a model, and the library's version. */
#include "model/model.h"

#include <math.h>

const char *kpca_version(void)
{
    return KPCA_VERSION;
}

size_t kpca_model_inputs(const kpca_model *model)
{
    return model->columns.width;
}

size_t kpca_model_targets(const kpca_model *model)
{
    return model->targets.count;
}

size_t kpca_model_classes(const kpca_model *model)
{
    return model->targets.classes;
}

size_t kpca_model_outputs(const kpca_model *model)
{
    return kpca_target_columns(model->targets);
}

int kpca_model_imputes(const kpca_model *model)
{
    return model->map.imputes;
}

const char *kpca_model_columns(const kpca_model *model)
{
    return model->columns.text;
}

const char *kpca_model_metadata(const kpca_model *model)
{
    return model->metadata;
}

size_t kpca_model_components(const kpca_model *model)
{
    return model->components;
}

size_t kpca_model_scores(const kpca_model *model)
{
    return kpca_max(model->components, 1);
}

double kpca_model_missing_trace(const kpca_model *model)
{
    return model->missing_trace;
}

double kpca_model_sigma(const kpca_model *model)
{
    const kpca_kernel *kernel = &model->features.basis.kernel;
    return kpca_kernel_has_width(kernel->type) ? kernel->sigma : NAN;
}

const double *kpca_model_eigenvalues(const kpca_model *model, size_t *count)
{
    *count = model->eigenvalues.rows;
    return model->eigenvalues.data;
}

const double *kpca_model_contributions(const kpca_model *model, size_t *count)
{
    *count = model->targets.count > 0 ? model->contributions.rows : 0;
    return model->contributions.data;
}
