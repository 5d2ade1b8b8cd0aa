/* Whether `best` should fit a target's logarithm. It is judged in the target's own units. */
#ifndef KPCA_SELECT_LOG_TARGET_H
#define KPCA_SELECT_LOG_TARGET_H

#include "base/arena.h"

/* Whether y is one positive column whose logarithm is clearly nearer to normal. */
bool kpca_log_is_worth_trying(kpca_view y);

/* Lives in the arena. */
kpca_view kpca_logarithms(kpca_arena *arena, kpca_view y);

/* `pairs` holds y and its predictions, and `logged` the predictions of ln y, all for rows that were
 * left out. `sampled` says that the table has more rows than these. */
bool kpca_log_is_preferred(kpca_view pairs, const double *logged, bool sampled);

#endif
