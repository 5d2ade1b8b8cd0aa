/* Views of standardized inputs, on which `best` may learn its kernel. None looks at the targets. */
#ifndef KPCA_SELECT_VIEWS_H
#define KPCA_SELECT_VIEWS_H

#include "model/input_map.h"
#include "regression/sample.h"

typedef enum {
    KPCA_VIEW_PLAIN,
    KPCA_VIEW_WARPED, /* Each column is made more nearly normal. */
    KPCA_VIEW_AXES,   /* The leading principal scores, half whitened. */
    KPCA_VIEWS
} kpca_view_kind;

/* What a view holds lives in the arena. */
typedef struct {
    kpca_view_kind kind;
    kpca_matrix warp, axes; /* As in the input map. */
    size_t count;           /* The columns that vary; 0 if the view does not suit these inputs. */
    const size_t *sources;  /* Which columns they are, after the warp or the axes, */
    double *factors;        /* and what they are multiplied by. */
} kpca_input_view;

const char *kpca_view_name(kpca_view_kind kind);

/* `some` are a few of the rows `all`. */
kpca_status kpca_fit_view(kpca_input_view *view, kpca_arena *arena, kpca_view_kind kind,
                          kpca_view all, kpca_view some, kpca_error *err);

/* The sample with its x in the view. */
kpca_sample kpca_sample_in_view(kpca_arena *arena, const kpca_input_view *view, kpca_sample sample);

#endif
