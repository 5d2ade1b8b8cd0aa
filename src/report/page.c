#include "report/page.h"

#include "report/page_sections.h"

/* The policy forbids scripts and requests, should any name ever slip through unescaped. */
static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'\">\n";

static const char STYLE[] =
    "<style>\n"
    "body { font: 16px/1.55 system-ui, sans-serif; color: #1c2430; background: #fff;\n"
    "  max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; overflow-wrap: break-word }\n"
    "h1 { font-size: 1.7rem; line-height: 1.25; margin: 0 }\n"
    "h2 { font-size: 1.2rem; margin: 2.4rem 0 .6rem; border-bottom: 1px solid #d8dee6 }\n"
    "h3 { font-size: 1rem; margin: 0 }\n"
    "p, dl { max-width: 48rem }\n"
    "small, .aside, figcaption, footer { color: #505b6a; font-size: .9rem }\n"
    ".cards, .figures { display: grid; gap: .8rem }\n"
    ".cards { grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); margin: 1.2rem 0 }\n"
    ".cards div { background: #f1f5f9; border-radius: .4rem; padding: .7rem .9rem }\n"
    ".cards .lead { background: #dcebf8 }\n"
    ".cards b { display: block; font-size: 1.6rem; color: #005a9c }\n"
    ".figures { grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr));\n"
    "  gap: 2rem }\n"
    ".figures > * { min-width: 0 }\n"
    "figure { margin: 0; break-inside: avoid }\n"
    "figcaption b { color: #1c2430 }\n"
    "img { width: 100%; max-width: 34rem; height: auto }\n"
    ".wide { grid-column: 1 / -1 }\n"
    ".wide img { max-width: 52rem }\n"
    ".warning, .note { border-left: .3rem solid; padding: .5rem .8rem; max-width: none }\n"
    ".warning { border-color: #c2410c; background: #fff3ea }\n"
    ".note { border-color: #8aa4bf; background: #f6f8fb }\n"
    ".scroll { overflow-x: auto }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .3rem .4rem .3rem 1.2rem; text-align: right; border-bottom: 1px solid "
    "#e6eaf0 }\n"
    "th:first-child { text-align: left; padding-left: 0; min-width: 7rem; overflow-wrap: anywhere "
    "}\n"
    "tbody th { font-weight: normal }\n"
    ".own th, .own td { font-weight: 600 }\n"
    ".right { background: #dcebf8 }\n"
    ".wrong { background: #fff3ea; color: #9a3412 }\n"
    ".none { color: #8a94a1 }\n"
    ".bar { width: min(12rem, 25vw) }\n"
    ".bar div { height: .8rem; min-width: 1px; background: #005a9c }\n"
    "dt { font-weight: 600; margin-top: .6rem }\n"
    "dd { margin: 0 }\n"
    "pre { background: #f1f5f9; padding: .8rem; white-space: pre-wrap; overflow-wrap: anywhere }\n"
    "footer { margin-top: 2.5rem }\n"
    "@media (max-width: 36rem) { table { font-size: .85rem } th, td { padding-left: .3rem }\n"
    "  th:first-child { min-width: 4.5rem } }\n"
    "code { white-space: nowrap }\n"
    "</style>\n</head>\n<body>\n";

static const char SAVING[] = "<h2>Save this model</h2>\n"
                             "<p>This command saves it. Then <code>kpca-repro predict</code> "
                             "applies it to new rows, and <code>--interval 0.9</code> adds an "
                             "interval to each predicted number.</p>\n<pre>{fit_command}</pre>\n";

static const char SAVING_WITHOUT_TARGET[] =
    "<h2>Save these components</h2>\n"
    "<p>This command saves them. Then <code>kpca-repro transform</code> gives the scores of new "
    "rows, and <code>kpca-repro denoise</code> rebuilds rows from "
    "them.</p>\n<pre>{fit_command}</pre>\n";

static const char TERMS[] =
    "<h2 id=\"terms\">Terms</h2>\n<dl>\n"
    "<dt>Kernel and width</dt><dd>The kernel scores how alike two rows' inputs are. Its width σ is "
    "the distance over which rows count as alike: a narrow kernel follows fine detail, a wide one "
    "only broad trends.</dd>\n"
    "<dt>Component</dt><dd>A pattern across the rows, found from the inputs alone. Components are "
    "ordered by eigenvalue, from the broadest pattern to the finest. A row's score says how much "
    "of a component it has.</dd>\n"
    "<dt>Centered and uncentered</dt><dd>Centered components describe how rows differ from their "
    "average, as in ordinary PCA. Uncentered ones must also describe the average itself.</dd>\n";

static const char TERMS_OF_FITS[] =
    "<dt>Contribution and relevant dimension</dt><dd>A component's contribution is how much of the "
    "target lies along it. Signal gathers in the leading components, while noise spreads evenly "
    "over all. The relevant dimension <i>d</i> is where the signal ends, and the plain fit is "
    "least squares on the first <i>d</i> components.</dd>\n"
    "<dt>Noise sd</dt><dd>The scatter of the target that no fit can predict, in the target's "
    "units. Signal that the kernel cannot resolve counts as noise.</dd>\n"
    "<dt>RMSE</dt><dd>The root mean square error: the size of a typical miss, in the target's "
    "units, with large misses weighing most.</dd>\n"
    "<dt>Leave-one-out and expected error</dt><dd>Leave-one-out predicts each row by a fit that "
    "leaves its target out. That flatters a fit if rows are near-copies, or few. The expected "
    "error then comes from a stricter check, so it is the figure to quote.</dd>\n"
    "<dt>Ridge</dt><dd>Keeps every component but shrinks the finer ones, by a strength rho.</dd>\n";

static const char FOOTER[] =
    "<footer>Written by kpca-repro {version}. Beside this page, summary.json holds every number "
    "and setting, and the CSVs hold the data of the figures. The method follows Yukawa, Müller and "
    "Ogino (ICASSP 2018) and Braun, Buhmann and Müller (JMLR 9, 2008).</footer>\n"
    "</body>\n</html>\n";

/* `plot` may meet the summary of release 1.0, which had one target and no expected error. */
static void add_keys_since_first_release(kpca_json root)
{
    static const char *const sources[][2] = {{"expected_error", "centered.loo_error"},
                                             {"mean_expected_error", "mean.loo_error"},
                                             {"test_error", "centered.test_error"}};
    for (size_t i = 0; i < sizeof sources / sizeof sources[0]; i++) {
        kpca_json_number(root, sources[i][0], kpca_json_number_at(root.value, sources[i][1]));
    }
    const kpca_json data = {kpca_json_at(root.value, "data"), root.failed};
    (void)kpca_json_add(kpca_json_array(data, "targets"), NULL,
                        json_incref(kpca_json_at(data.value, "target")));
}

void kpca_page_start(kpca_text *html, json_t *summary, const char *title)
{
    kpca_text_add(html, HEAD);
    kpca_html_fill(html, summary, title);
    kpca_text_add(html, STYLE);
}

static void add_title(kpca_text *html, json_t *summary)
{
    const size_t targets = kpca_target_count(summary);
    kpca_page_start(html, summary,
                    targets == 1
                        ? "<title>{data.target.name} in {data.file}: kernel PCA report</title>\n"
                        : "<title>{data.file}: kernel PCA report</title>\n");
    if (targets == 1) {
        kpca_html_fill(html, summary, "<h1>How well can {data.target.name} be predicted?</h1>\n");
    } else {
        kpca_text_add(html, targets == 0 ? "<h1>How do the rows differ?</h1>\n"
                                         : "<h1>How well can the targets be predicted?</h1>\n");
    }
    kpca_html_fill(html, summary,
                   "<p class=\"aside\">Kernel principal components of {data.file}</p>\n");
}

void kpca_analyze_page(kpca_text *html, json_t *summary, const kpca_text *figures)
{
    if (kpca_has(summary, "data.target") && !kpca_has(summary, "data.targets")) {
        add_keys_since_first_release((kpca_json){summary, &html->failed});
    }
    const bool has_target = kpca_target_count(summary) > 0;
    add_title(html, summary);
    kpca_page_answer(html, summary);
    kpca_page_learned(html, summary);
    kpca_text_append(html, figures->data, figures->length);
    kpca_page_numbers(html, summary);
    kpca_page_inputs(html, summary);
    kpca_html_fill(html, summary, has_target ? SAVING : SAVING_WITHOUT_TARGET);
    kpca_text_printf(html, "%s%s</dl>\n", TERMS, has_target ? TERMS_OF_FITS : "");
    kpca_html_fill(html, summary, FOOTER);
}
