#include "report/page.h"

#include "report/page_sections.h"

/* The policy forbids scripts and requests, should any name ever slip through unescaped. */
static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<title>{data.target.name} in {data.file}: kernel PCA report</title>\n";

static const char STYLE[] =
    "<style>\n"
    "body { font: 16px/1.55 system-ui, sans-serif; color: #1c2430; background: #fff;\n"
    "  max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; overflow-wrap: break-word }\n"
    "h1 { font-size: 1.7rem; line-height: 1.25; margin: 0 }\n"
    "h2 { font-size: 1.2rem; margin: 2.4rem 0 .6rem; border-bottom: 1px solid #d8dee6 }\n"
    "p, dl { max-width: 48rem }\n"
    "small, .aside, figcaption, footer { color: #505b6a; font-size: .9rem }\n"
    ".cards, .figures { display: grid; gap: .8rem }\n"
    ".cards { grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); margin: 1.2rem 0 }\n"
    ".cards div { background: #f1f5f9; border-radius: .4rem; padding: .7rem .9rem }\n"
    ".cards b { display: block; font-size: 1.6rem; color: #005a9c }\n"
    ".figures { grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr));\n"
    "  gap: 2rem }\n"
    "figure { margin: 0; break-inside: avoid }\n"
    "figcaption b { color: #1c2430 }\n"
    "img { width: 100%; max-width: 34rem; height: auto }\n"
    ".warning, .note { border-left: .3rem solid; padding: .5rem .8rem; max-width: none }\n"
    ".warning { border-color: #c2410c; background: #fff3ea }\n"
    ".note { border-color: #8aa4bf; background: #f6f8fb }\n"
    ".scroll { overflow-x: auto }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .3rem 0 .3rem 1.6rem; text-align: right; border-bottom: 1px solid #e6eaf0 "
    "}\n"
    "th:first-child { text-align: left; padding-left: 0; min-width: 7rem; overflow-wrap: anywhere "
    "}\n"
    "tbody th { font-weight: normal }\n"
    ".bar { width: min(16rem, 25vw) }\n"
    ".bar div { height: .8rem; min-width: 1px; background: #005a9c }\n"
    "dt { font-weight: 600; margin-top: .6rem }\n"
    "dd { margin: 0 }\n"
    "pre { background: #f1f5f9; padding: .8rem; white-space: pre-wrap; overflow-wrap: anywhere }\n"
    "footer { margin-top: 2.5rem }\n"
    "@media (max-width: 36rem) { table { font-size: .85rem } th, td { padding-left: .7rem } }\n"
    "</style>\n</head>\n<body>\n";

static const char TITLE[] = "<h1>Which components carry {data.target.name}?</h1>\n"
                            "<p class=\"aside\">Kernel principal components of {data.file}</p>\n";

static const char SAVING[] =
    "<h2>Save this model</h2>\n"
    "<p>This command saves the centered fit; <code>kpca-repro predict</code> then applies it to "
    "new rows.</p>\n<pre>{fit_command}</pre>\n";

static const char TERMS[] =
    "<h2 id=\"terms\">Terms</h2>\n<dl>\n"
    "<dt>Kernel and width</dt><dd>The kernel scores how alike two rows' inputs are. Its width σ is "
    "the distance over which rows count as alike: a narrow kernel follows fine detail, a wide one "
    "only broad trends.</dd>\n"
    "<dt>Component</dt><dd>A pattern across the rows, found from the inputs alone. Components are "
    "ordered by eigenvalue, from the broadest pattern to the finest. The fit is least squares on "
    "the first <i>d</i> of them.</dd>\n"
    "<dt>Contribution and relevant dimension</dt><dd>A component's contribution is how much of the "
    "target lies along it. Signal gathers in the leading components, while noise spreads evenly "
    "over all. The relevant dimension <i>d</i> is where the signal ends.</dd>\n"
    "<dt>Centered and uncentered</dt><dd>Centered components describe how rows differ from their "
    "average, as in ordinary PCA. Uncentered ones must also describe the average itself, and can "
    "spend many components on a target that is far from zero.</dd>\n"
    "<dt>Leave-one-out error</dt><dd>The root mean square error (RMSE) when each row is predicted "
    "by a fit that leaves its target out. It also chose the settings, so it is a little "
    "optimistic; a test error is not.</dd>\n"
    "<dt>Ridge</dt><dd>Keeps every component but shrinks the finer ones, by a strength ρ.</dd>\n"
    "</dl>\n";

static const char FOOTER[] =
    "<footer>Written by kpca-repro {version}. Beside this page, summary.json holds every number "
    "and setting, and the CSVs hold the data of the figures. The method follows Yukawa, Müller and "
    "Ogino (ICASSP 2018) and Braun, Buhmann and Müller (JMLR 9, 2008).</footer>\n"
    "</body>\n</html>\n";

void kpca_analyze_page(kpca_text *html, json_t *summary, const kpca_text *figures)
{
    kpca_html_fill(html, summary, HEAD);
    kpca_text_add(html, STYLE);
    kpca_html_fill(html, summary, TITLE);
    kpca_page_answer(html, summary);
    kpca_page_numbers(html, summary);
    kpca_page_inputs(html, summary);
    kpca_text_append(html, figures->data, figures->length);
    kpca_html_fill(html, summary, SAVING);
    kpca_text_add(html, TERMS);
    kpca_html_fill(html, summary, FOOTER);
}
