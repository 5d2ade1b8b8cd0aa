/* How to read those figures of `analyze` that differ with the kind of target. */
#ifndef KPCA_REPORT_CAPTIONS_H
#define KPCA_REPORT_CAPTIONS_H

#include <jansson.h>

/* Each is a kpca_figure_output's `caption_for`. */
const char *kpca_curve_caption(json_t *summary);
const char *kpca_fitted_caption(json_t *summary);
const char *kpca_importance_caption(json_t *summary);
const char *kpca_effects_caption(json_t *summary);
const char *kpca_contributions_caption(json_t *summary);
const char *kpca_scores_caption(json_t *summary);

#endif
