#include "online/window.h"

#include "base/statistics.h"

#include <math.h>
#include <string.h>

kpca_window kpca_window_new(kpca_arena *arena, kpca_filter_shape shape)
{
    return (kpca_window){.inputs = shape.inputs,
                         .series = shape.series,
                         .rows = kpca_arena_doubles(arena, KPCA_WINDOW_ROWS * (shape.inputs + 1)),
                         .low = kpca_arena_doubles(arena, shape.inputs + 1),
                         .high = kpca_arena_doubles(arena, shape.inputs + 1)};
}

static void include_in_ranges(kpca_window *window, const double *row, bool first)
{
    for (size_t j = 0; j <= window->inputs; j++) {
        window->low[j] = first || row[j] < window->low[j] ? row[j] : window->low[j];
        window->high[j] = first || row[j] > window->high[j] ? row[j] : window->high[j];
    }
}

void kpca_window_add(kpca_window *window, const double *x, double y)
{
    window->stored++;
    double *row = kpca_window_row(window, 0);
    memcpy(row, x, window->inputs * sizeof *x);
    row[window->inputs] = y;
    include_in_ranges(window, row, window->stored == 1);
}

bool kpca_window_remove_spikes(kpca_window *window, double spans)
{
    bool found = false;
    for (size_t j = 0; j <= window->inputs; j++) {
        double sorted[KPCA_FIRST_ROWS];
        for (size_t age = 0; age < KPCA_FIRST_ROWS; age++) {
            sorted[age] = kpca_window_row(window, age)[window->series ? window->inputs : j];
        }
        (void)kpca_sort(sorted, KPCA_FIRST_ROWS);
        const double low = sorted[2];
        const double high = sorted[KPCA_FIRST_ROWS - 3];
        const double margin = spans * (high - low);
        for (size_t age = 0; margin > 0 && age < KPCA_FIRST_ROWS; age++) {
            double *value = kpca_window_row(window, age) + j;
            if (*value < low - margin || *value > high + margin) {
                *value = sorted[KPCA_FIRST_ROWS / 2];
                found = true;
            }
        }
    }
    return found;
}

void kpca_window_renew_ranges(kpca_window *window)
{
    for (size_t age = 0; age < kpca_window_count(window); age++) {
        include_in_ranges(window, kpca_window_row(window, age), age == 0);
    }
}

kpca_view kpca_window_standardize(const kpca_window *window, size_t n, kpca_window_units units,
                                  double *space)
{
    const size_t target = window->inputs;
    for (size_t i = 0; i < n; i++) {
        const double *row = kpca_window_row(window, n - 1 - i);
        for (size_t j = 0; j <= target; j++) {
            space[i + j * n] = row[j];
        }
    }
    for (size_t j = target + 1; j-- > 0;) {
        double *column = space + j * n;
        if (window->series && j != target) {
            units.shift[j] = units.shift[target];
            units.scale[j] = units.scale[target];
        } else {
            units.shift[j] = kpca_mean(column, n);
            const double deviation = kpca_rms(column, n, units.shift[j]);
            const bool varies = deviation > 1e-12 * fabs(units.shift[j]) + 1e-100;
            units.scale[j] = varies ? deviation : 1;
        }
        for (size_t i = 0; i < n; i++) {
            column[i] = (column[i] - units.shift[j]) / units.scale[j];
        }
    }
    return (kpca_view){space, n, target + 1, n};
}

void kpca_window_archive(kpca_window *window, kpca_archive *archive)
{
    archive->part = "window";
    kpca_archive_count(archive, "stored", &window->stored);
    kpca_archive_vector(archive, "low", window->low, window->inputs + 1);
    kpca_archive_vector(archive, "high", window->high, window->inputs + 1);
    kpca_archive_matrix(archive, "rows", window->rows, window->inputs + 1,
                        kpca_window_count(window), window->inputs + 1);
}
