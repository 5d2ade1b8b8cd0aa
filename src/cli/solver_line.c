#include "cli/solver_line.h"

#include "cli/layout.h"

#include <math.h>

/* The missing trace is NaN unless the solver is the low-rank one. */
static void add_line(kpca_text *text, const char *name, double rank, double missing_trace)
{
    if (isnan(missing_trace)) {
        kpca_add_field(text, "Solver", "%s, exact", name);
        return;
    }
    kpca_add_field(text, "Solver", "%s, %s at rank %.0f: %.2g of the trace is missing", name,
                   missing_trace <= KPCA_EXACT_TRACE ? "exact to rounding" : "an approximation",
                   rank, missing_trace);
}

void kpca_add_solver_line(kpca_text *text, const kpca_spectrum *spectrum)
{
    add_line(text, kpca_route_name(spectrum->route), (double)spectrum->count,
             spectrum->route == KPCA_ROUTE_LOW_RANK ? spectrum->missing_trace : NAN);
}

void kpca_add_summary_solver_line(kpca_text *text, json_t *summary)
{
    add_line(text, kpca_json_string_at(summary, "solver"), kpca_json_number_at(summary, "low_rank"),
             kpca_json_number_at(summary, "missing_trace"));
}
