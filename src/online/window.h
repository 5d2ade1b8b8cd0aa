/* The most recent rows of a stream, from which the default filter learns its kernel components. */
#ifndef KPCA_ONLINE_WINDOW_H
#define KPCA_ONLINE_WINDOW_H

#include "online/algorithm.h"

enum {
    KPCA_WINDOW_ROWS = 4096,
    KPCA_FIRST_ROWS = 32
};

typedef struct {
    size_t inputs;
    bool series;
    uint64_t stored;    /* All the rows ever added. */
    double *rows;       /* A ring; each row is x and then y. */
    double *low, *high; /* Each column's range, which may still include rows that have left. */
} kpca_window;

/* Column j becomes (value - shift[j]) / scale[j]. The target is the last column. */
typedef struct {
    double *shift, *scale;
} kpca_window_units;

kpca_window kpca_window_new(kpca_arena *arena, kpca_filter_shape shape);

static inline size_t kpca_window_count(const kpca_window *window)
{
    return window->stored < KPCA_WINDOW_ROWS ? (size_t)window->stored : KPCA_WINDOW_ROWS;
}

/* The row at this place in the ring. */
static inline double *kpca_window_place(const kpca_window *window, size_t place)
{
    return window->rows + place * (window->inputs + 1);
}

/* The newest row has the age 0. */
static inline double *kpca_window_row(const kpca_window *window, size_t age)
{
    return kpca_window_place(window, (window->stored - 1 - age) % KPCA_WINDOW_ROWS);
}

void kpca_window_add(kpca_window *window, const double *x, double y);

/* Replaces by its column's median each value that lies far outside the range of the others: `spans`
 * times that range, which leaves out the two largest and the two least. The window must hold
 * KPCA_FIRST_ROWS rows. A series' columns all go by the target's. Returns whether any was. */
bool kpca_window_remove_spikes(kpca_window *window, double spans);

/* Narrows the ranges to the rows that are in the window. */
void kpca_window_renew_ranges(kpca_window *window);

/* Sets `units` to the means and standard deviations of the newest n rows; all columns of a series
 * take the target's. Writes those rows to `space`, standardized, oldest first and column-major. */
kpca_view kpca_window_standardize(const kpca_window *window, size_t n, kpca_window_units units,
                                  double *space);

void kpca_window_archive(kpca_window *window, kpca_archive *archive);

#endif
