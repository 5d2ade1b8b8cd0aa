/* The default filter, which docs/filter.md describes. Several least-squares filters run side by
 * side: linear ones with different memories, and two on centered kernel components. Each predicts
 * at many truncations, and a mixer weighs all these experts by their recent errors. A fit to the
 * nearest stored rows then corrects the mix.
 *
 * auto.c does the work of each row, and auto_rebuild.c renews the components now and then. */
#ifndef KPCA_ONLINE_AUTO_H
#define KPCA_ONLINE_AUTO_H

#include "online/component_filter.h"
#include "online/metric_search.h"
#include "online/mixer.h"
#include "online/neighbours.h"
#include "online/spikes.h"

enum {
    KPCA_AUTO_WARM_UP = KPCA_FIRST_ROWS, /* Rows before the first components. */
    KPCA_AUTO_SHORT_ROWS = 128,          /* The short filter's window, and its memory. */
    KPCA_AUTO_SHORT_ATOMS = 32,
    KPCA_AUTO_SEARCH_ROWS = 1024, /* The most rows on which metrics are compared. */
    KPCA_AUTO_LINEAR_FILTERS = 3,
    KPCA_AUTO_TRUNCATIONS = 14
};

/* Where each filter's experts start. The linear filters come first. */
enum {
    KPCA_EXPERTS_LONG = KPCA_AUTO_LINEAR_FILTERS * KPCA_AUTO_TRUNCATIONS,
    KPCA_EXPERTS_SHORT = KPCA_EXPERTS_LONG + KPCA_AUTO_TRUNCATIONS,
    KPCA_EXPERT_PREVIOUS = KPCA_EXPERTS_SHORT + KPCA_AUTO_TRUNCATIONS,
    KPCA_EXPERTS
};

/* When to rebuild. Times count the rows that were stored in the window. */
typedef struct {
    uint64_t long_due, short_due;
    uint64_t short_built, short_period;
    uint64_t last_switch;  /* The short filter uses no row from before it. */
    double short_weight;   /* The sum, over the rows since it was built, of its share in the mix. */
    double searched_error; /* What the last search for the long filter's metric reached. */
} kpca_auto_schedule;

/* Space for a rebuild, which holds nothing in between. */
typedef struct {
    kpca_metric_search search;
    kpca_metric_fit best, rival;
    kpca_window_units units;
    double *sample, *thinned;
} kpca_auto_workspace;

typedef struct {
    kpca_filter_shape shape;
    kpca_window window;
    kpca_spike_screen spikes;
    double previous; /* The last target that was learned. */
    uint64_t switches;

    kpca_rls linear[KPCA_AUTO_LINEAR_FILTERS];
    kpca_component_filter long_filter, short_filter;
    kpca_mixer mixer;
    kpca_neighbours neighbours;

    kpca_auto_schedule schedule;
    kpca_auto_workspace workspace;
} kpca_auto;

kpca_auto_workspace kpca_auto_workspace_new(kpca_arena *arena, kpca_filter_shape shape);

/* The algorithm's `rebuild`. */
kpca_status kpca_auto_rebuild(void *state, kpca_error *err);

#endif
