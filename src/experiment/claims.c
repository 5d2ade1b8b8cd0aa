#include "experiment/claims.h"

#include "base/text.h"

#include <float.h>
#include <math.h>

static const double exact_residual = 1e-10;
static const double largest_telling_residual = 1e-6; /* More shows nothing, whatever its cause. */
static const double rounding_margin = 1000;          /* On the rounding scale, an estimate. */

const char *kpca_outcome_name(kpca_outcome outcome)
{
    static const char *const names[] = {[KPCA_HOLDS] = "holds",
                                        [KPCA_HOLDS_IN_PART] = "in part",
                                        [KPCA_FAILS] = "fails",
                                        [KPCA_NOT_TESTABLE] = "not testable"};
    return names[outcome];
}

static kpca_claim KPCA_PRINTF(4)
    claim(const char *code, const char *statement, kpca_outcome outcome, const char *format, ...)
{
    kpca_claim made = {.code = code, .statement = statement, .outcome = outcome};
    va_list arguments;
    va_start(arguments, format);
    kpca_format_bounded(made.measured, sizeof made.measured, format, arguments);
    va_end(arguments);
    return made;
}

static kpca_outcome holds_if(bool condition)
{
    return condition ? KPCA_HOLDS : KPCA_FAILS;
}

static kpca_outcome graded(bool holds, bool holds_in_part)
{
    if (holds) {
        return KPCA_HOLDS;
    }
    return holds_in_part ? KPCA_HOLDS_IN_PART : KPCA_FAILS;
}

static const kpca_spectrum *spectrum_of(const kpca_trial *trial, kpca_variant variant)
{
    return &trial->pipeline.variants[variant].spectrum;
}

static bool is_linear(const kpca_trial *trial)
{
    return spectrum_of(trial, KPCA_CENTERED)->route == KPCA_ROUTE_SVD;
}

static bool is_singular(const kpca_trial *trial)
{
    return !is_linear(trial) && spectrum_of(trial, KPCA_UNCENTERED)->rank < trial->train.x.rows;
}

static kpca_outcome identity_outcome(const kpca_trial *trial, kpca_variant variant)
{
    const double residual = trial->identities.variants[variant].residual;
    if (residual <= exact_residual) {
        return KPCA_HOLDS;
    }
    /* At low rank the two sides also differ by the part of psi that the pivots do not span. */
    const double missing = spectrum_of(trial, variant)->missing_trace;
    const double explained =
        rounding_margin * (trial->identities.variants[variant].rounding_scale + sqrt(missing));
    if (residual > explained && isfinite(trial->psi_norm)) {
        return KPCA_FAILS;
    }
    return residual <= fmin(explained, largest_telling_residual) ? KPCA_HOLDS : KPCA_NOT_TESTABLE;
}

static kpca_claim identity_claim(const kpca_trial *trial, kpca_variant variant)
{
    static const char *const statements[2][KPCA_VARIANTS] = {
        {"(20) uncentered identity is exact", "(30) centered identity is exact"},
        {"(8) uncentered identity is exact", "(12) centered identity is exact"}};
    const char *code = variant == KPCA_CENTERED ? "centered_identity" : "uncentered_identity";
    const char *statement = statements[is_linear(trial)][variant];
    const double residual = trial->identities.variants[variant].residual;
    if (isnan(residual)) {
        return claim(code, statement, KPCA_NOT_TESTABLE, "psi is flat on these points");
    }
    return claim(code, statement, identity_outcome(trial, variant), "residual %.1e", residual);
}

static kpca_claim control_claim(const kpca_trial *trial)
{
    const char *code = "negative_control";
    const char *statement = "control: alpha for gamma breaks (30)";
    const double control = trial->identities.negative_control;
    if (isnan(control)) {
        return claim(code, statement, KPCA_NOT_TESTABLE,
                     "needs the whole matrix K_u, and a signal");
    }
    /* It cannot stand out where rounding swamps both, or where alpha and gamma give one fit. */
    const double residual = trial->identities.variants[KPCA_CENTERED].residual;
    const bool stands_out = control > fmax(100 * residual, exact_residual);
    return claim(code, statement, stands_out ? KPCA_HOLDS : KPCA_NOT_TESTABLE, "residual %.1e",
                 control);
}

static kpca_claim spectra_claim(const kpca_trial *trial)
{
    const char *code = "spectra_alike";
    const char *statement = "the two spectra decay alike";
    const kpca_spectrum *uncentered = spectrum_of(trial, KPCA_UNCENTERED);
    const kpca_lemmas *lemmas = &trial->lemmas;
    const double rounding = fmax(1e-13, uncentered->threshold / uncentered->eigenvalues[0]);
    if (lemmas->interlacing_violation > rounding) {
        return claim(code, statement, KPCA_FAILS, "interlacing is off by %.1e",
                     lemmas->interlacing_violation);
    }
    if (isnan(lemmas->median_log_ratio)) {
        return claim(code, statement, KPCA_NOT_TESTABLE, "K holds only rounding error");
    }
    const double ratio = exp(lemmas->median_log_ratio);
    return claim(code, statement, graded(ratio <= 2, true), "they interlace; median ratio %.3g",
                 ratio);
}

static kpca_claim errors_claim(const kpca_trial *trial)
{
    const char *code = "errors_alike";
    const char *statement = "the two errors behave alike";
    const kpca_theory *uncentered = &trial->theory[KPCA_UNCENTERED];
    const kpca_theory *centered = &trial->theory[KPCA_CENTERED];
    const double better = fmin(uncentered->best_test_error, centered->best_test_error);
    const double worse = fmax(uncentered->best_test_error, centered->best_test_error);
    if (!isfinite(worse)) {
        return claim(code, statement, KPCA_NOT_TESTABLE, "the test target is 0");
    }
    return claim(code, statement, graded(worse <= 1.25 * better + 1e-12, worse <= 2 * better),
                 "best %.3g at d=%zu, centered %.3g at d=%zu", uncentered->best_test_error,
                 uncentered->best_components, centered->best_test_error, centered->best_components);
}

static kpca_claim decay_claim(const kpca_trial *trial, kpca_notes *notes)
{
    const char *code = "decay_rate";
    const char *statement = "contributions decay as eigenvalues do";
    const double slope = trial->theory[KPCA_CENTERED].decay_slope;
    if (isnan(slope) || spectrum_of(trial, KPCA_CENTERED)->rank < 3) {
        return claim(code, statement, KPCA_NOT_TESTABLE,
                     "too few distinct eigenvalues for a slope");
    }
    const kpca_outcome outcome = graded(slope >= 0.9, slope >= 0.5);
    if (outcome == KPCA_FAILS) {
        kpca_notes_add(
            notes, KPCA_NOTE, "kernel_mismatch",
            "contributions decay more slowly than sqrt(lambda): psi has little weight on "
            "the leading components, the exception in the paper's section 3.4; bring "
            "--sigma and --psi-width closer");
    }
    static const char *const words[] = {[KPCA_HOLDS] = "as fast as lambda",
                                        [KPCA_HOLDS_IN_PART] = "between sqrt(lambda) and lambda",
                                        [KPCA_FAILS] = "slower than sqrt(lambda)"};
    return claim(code, statement, outcome, "slope %.2f: %s", slope, words[outcome]);
}

static kpca_claim bound_claim(const kpca_trial *trial)
{
    const char *code = "bound";
    const char *statement = "bound (ours): sqrt(lambda) |psi|";
    const double ratio =
        fmax(trial->theory[KPCA_UNCENTERED].bound_ratio, trial->theory[KPCA_CENTERED].bound_ratio);
    if (isnan(ratio)) {
        return claim(code, statement, KPCA_NOT_TESTABLE, "psi is outside H");
    }
    return claim(code, statement, holds_if(ratio <= 1 + 1e-6), "contributions reach %.3g of it",
                 ratio);
}

static bool mean_is_outside_span(const kpca_trial *trial)
{
    const double length = sqrt(spectrum_of(trial, KPCA_UNCENTERED)->eigenvalues[0]);
    return trial->lemmas.mean_distance > 100 * DBL_EPSILON * length;
}

static kpca_claim rank_claim(const kpca_trial *trial)
{
    const size_t before = spectrum_of(trial, KPCA_UNCENTERED)->rank;
    const size_t after = spectrum_of(trial, KPCA_CENTERED)->rank;
    const bool drops = !is_linear(trial) || mean_is_outside_span(trial);
    return claim("rank_drop",
                 drops ? "Lemma 1: centering costs one rank"
                       : "Lemma 1: mean in span keeps the rank",
                 is_singular(trial) ? KPCA_NOT_TESTABLE : holds_if(after + drops == before),
                 "numerical ranks %zu and %zu", before, after);
}

/* The two routes give the distance to the centered span and from 0 to the affine hull, which are
 * equal by Lemma 2's argument. */
static kpca_claim distance_claim(const kpca_trial *trial)
{
    const char *code = "mean_distance";
    const char *statement = is_linear(trial) ? "Lemma 2: mean in span iff 0 in hull"
                                             : "Lemmas 2, 3: mean is outside the span";
    const double direct = trial->lemmas.mean_distance;
    const double spectral = trial->lemmas.mean_distance_spectral;
    if (isnan(direct)) {
        return claim(code, statement, KPCA_NOT_TESTABLE, "distance %.4g, by the spectrum alone",
                     spectral);
    }
    const bool agree = mean_is_outside_span(trial) ? fabs(direct - spectral) <= 1e-3 * direct
                                                   : is_linear(trial) && spectral == 0;
    return claim(code, statement, is_singular(trial) ? KPCA_NOT_TESTABLE : holds_if(agree),
                 "distance %.4g; by the spectrum %.4g", direct, spectral);
}

static void note_assumptions(const kpca_trial *trial, kpca_notes *notes)
{
    const kpca_identity *centered = &trial->identities.variants[KPCA_CENTERED];
    if (isinf(trial->psi_norm)) {
        kpca_notes_add(notes, KPCA_WARNING, "psi_outside_h",
                       "psi lies outside the kernel's Hilbert space H, against the paper's "
                       "assumption: there is no bound, and the coefficients blow up, so rounding "
                       "alone gives residuals near %.0e; keep --sigma below sqrt(2) times "
                       "--psi-width",
                       centered->rounding_scale);
    }
    const bool capped = spectrum_of(trial, KPCA_UNCENTERED)->missing_trace > KPCA_EXACT_TRACE;
    if (is_singular(trial) && !capped) {
        kpca_notes_add(
            notes, KPCA_NOTE, "numerically_singular",
            "K_u is numerically singular (rank %zu of %zu), so the lemmas on rank cannot "
            "be tested and the residual grows; a smaller --n or --sigma gives full rank",
            spectrum_of(trial, KPCA_UNCENTERED)->rank, trial->train.x.rows);
    }
}

void kpca_judge_claims(const kpca_trial *trial, kpca_claim claims[KPCA_CLAIMS], kpca_notes *notes)
{
    note_assumptions(trial, notes);
    const kpca_claim judged[KPCA_CLAIMS] = {
        identity_claim(trial, KPCA_UNCENTERED),
        identity_claim(trial, KPCA_CENTERED),
        control_claim(trial),
        spectra_claim(trial),
        errors_claim(trial),
        decay_claim(trial, notes),
        bound_claim(trial),
        rank_claim(trial),
        distance_claim(trial),
    };
    for (size_t i = 0; i < KPCA_CLAIMS; i++) {
        claims[i] = judged[i];
    }
}
