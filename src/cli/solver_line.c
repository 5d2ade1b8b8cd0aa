#include "cli/solver_line.h"

#include "cli/layout.h"

void kpca_add_solver_line(kpca_text *text, const kpca_spectrum *spectrum)
{
    const char *name = kpca_route_name(spectrum->route);
    if (spectrum->route != KPCA_ROUTE_LOW_RANK) {
        kpca_add_field(text, "Solver", "%s, exact", name);
        return;
    }
    const bool exact = spectrum->missing_trace <= KPCA_EXACT_TRACE;
    kpca_add_field(text, "Solver", "%s, %s at rank %zu: %.2g of the trace is missing", name,
                   exact ? "exact to rounding" : "an approximation", spectrum->count,
                   spectrum->missing_trace);
}
