/* report.html of `filter`, made from the summary. */
#include "report/page.h"
#include "report/stream_run.h"

static const char CARDS[] =
    "<div class=\"cards\">\n"
    "<div class=\"lead\"><b>{recent_errors.filter}</b>RMSE in the later half</div>\n"
    "<div><b>{recent_errors.linear}</b>a linear filter's</div>\n"
    "<div><b>{recent_errors.previous}</b>that of \"same as before\"</div>\n"
    "<div><b>{coverage%}</b>lay in the {settings.interval%} interval</div>\n"
    "</div>\n";

static const char ERRORS[] =
    "<h2>Errors</h2>\n" KPCA_TABLE_HEAD "<th>RMSE</th><th>all ({errors.rows row})</th>"
    "<th>later half ({recent_errors.rows row})</th>" KPCA_TABLE_BODY
    "<tr class=\"own\"><th>this filter</th><td>{errors.filter}</td>"
    "<td>{recent_errors.filter}</td></tr>\n"
    "<tr><th>linear filter</th><td>{errors.linear}</td><td>{recent_errors.linear}</td></tr>\n"
    "<tr><th>same as before</th><td>{errors.previous}</td>"
    "<td>{recent_errors.previous}</td></tr>\n" KPCA_TABLE_END
    "<p>The RMSE is the root mean square error, in the target's units. The linear filter is "
    "recursive least squares on the same inputs. \"Same as before\" predicts the last target that "
    "was known. Spikes, and rows without a target, are left out of all three.</p>\n";

static const char STREAM[] =
    "<h2>The stream</h2>\n"
    "<p>The filter has seen {n row}, {data.earlier_rows} of them in earlier runs. It met "
    "{data.missing_targets missing target}, {data.missing_inputs row} with a missing input, "
    "{spikes spike} and {switches abrupt change}. This run had {data.bad_lines bad line}.</p>\n";

static const char FOOTER[] =
    "<footer>Written by kpca-repro {version}. Beside this page, summary.json holds every number "
    "and setting, and the CSVs hold the data of the figures.</footer>\n</body>\n</html>\n";

void kpca_filter_page(kpca_text *html, json_t *summary, const kpca_text *figures)
{
    kpca_page_start(html, summary, "<title>{target} in {data.file}: filter report</title>\n");
    kpca_html_fill(html, summary,
                   "<h1>How well can {target} be followed?</h1>\n"
                   "<p class=\"aside\">Kernel adaptive filtering of {data.file}</p>\n");
    kpca_page_warnings(html, summary);
    kpca_html_fill(html, summary,
                   json_is_true(kpca_json_at(summary, "data.series"))
                       ? "<p>The {algorithm} filter predicted each value {settings.horizon row} "
                         "ahead, from the values before it, and then learned from it. Its kernel "
                         "now uses {lags lag} and {atoms atom}.</p>\n"
                       : "<p>The {algorithm} filter predicted each row's target from "
                         "{data.input_columns input}, "
                         "and then learned from the row. Its kernel now uses {atoms atom}.</p>\n");
    kpca_html_fill(html, summary, CARDS);
    kpca_page_notes(html, summary);
    kpca_text_append(html, figures->data, figures->length);
    kpca_html_fill(html, summary, ERRORS);
    kpca_html_fill(html, summary, STREAM);
    kpca_html_fill(html, summary, FOOTER);
}
