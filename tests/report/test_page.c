#include "report/html.h"
#include "support/outcome.h"
#include "support/sample_files.h"

#include <stdio.h>
#include <string.h>

#define page_for(...)                                                                              \
    ((void)run_ok("analyze", "--out=out", "--no-figures", __VA_ARGS__),                            \
     file_text("out/report.html"))

static void patterns_take_values_but_values_are_no_patterns(void **state)
{
    (void)state;
    json_t *values = json_pack("{s:s, s:{s:f, s:i}, s:n}", "name", "<{a.x}>", "a", "x", 0.123456,
                               "n", 1000000, "none");
    kpca_text html = {0};
    kpca_html_fill(&html, values, "{name} {a.x} {a.n} {none} {a.absent} {a.x%} {a.n row}.");
    assert_string_equal(html.data, "&lt;{a.x}&gt; 0.1235 1000000 – – 12.3% 1000000 rows.");
    kpca_text_free(&html);
    json_decref(values);
}

/* The first three are from RFC 4648. */
static void base64_matches_the_standard(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"foob", "Zm9vYg=="}, {"fooba", "Zm9vYmE="}, {"foobar", "Zm9vYmFy"}, {"\xff\xef", "/+8="}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        kpca_text bytes = {0};
        kpca_text html = {0};
        kpca_text_add(&bytes, pairs[i][0]);
        kpca_html_base64(&html, &bytes);
        assert_string_equal(html.data, pairs[i][1]);
        kpca_text_free(&bytes);
        kpca_text_free(&html);
    }
}

static void assert_card(const char *page, const char *title, const char *path)
{
    char card[128];
    (void)snprintf(card, sizeof card, "%s<b>%.4g</b>", title,
                   json_number(file_text("out/summary.json"), path));
    assert_contains(page, card);
}

static void the_page_gives_the_answer_and_needs_nothing_else(void **state)
{
    (void)state;
    const char *page = page_for(sample_write("sinc.csv", SAMPLE_SINC, 100, 1));
    assert_contains(page, "The inputs carry information about y");
    assert_card(page, "Relevant dimension", "centered.components");
    assert_card(page, "Noise sd", "centered.noise_sd");
    assert_card(page, "Expected error", "expected_error");
    assert_card(page, "Kernel width σ", "sigma");
    assert_contains(page, json_text(file_text("out/summary.json"), "fit_command"));
    assert_null(strstr(page, "://"));
    assert_null(strstr(page, "Test RMSE"));
    assert_null(strstr(page, "class=\"warning\""));
}

static void pure_noise_leads_with_a_warning(void **state)
{
    (void)state;
    const char *page = page_for(sample_write("noise.csv", SAMPLE_NOISE, 60, 1), "--components=3",
                                "--kernel=laplacian");
    assert_contains(page, "[no_signal]");
    assert_contains(page, "No signal was found");
    assert_contains(page, "<b>3</b><small>as given");
    assert_null(strstr(page, "explain "));
}

static void inputs_are_ranked_by_importance(void **state)
{
    (void)state;
    const char *page = page_for(sample_write("mixed.csv", SAMPLE_MIXED, 100, 1), "--ignore=g",
                                "--sigma=per-column", "--holdout=0.2");
    assert_contains(page, "<tbody>\n<tr><th>a</th>");
    assert_true(strstr(page, "<th>b</th>") < strstr(page, "<th>junk</th>"));
    assert_contains(page, "80 were fitted, and 20 held out");
    assert_card(page, "Test error", "centered.test_error");
}

static void two_classes_show_their_labels_and_error_rate(void **state)
{
    (void)state;
    const char *page = page_for(sample_write("a.csv", SAMPLE_CLASSES, 60, 1), "--kernel=polynomial",
                                "--test", sample_write("b.csv", SAMPLE_CLASSES, 40, 2));
    char card[64];
    (void)snprintf(card, sizeof card, "Wrong test labels<b>%.1f%%",
                   100 * json_number(file_text("out/summary.json"), "centered.test_error_rate"));
    assert_contains(page, card);
    assert_contains(page, "“inside” as −1 and “outside” as +1");
    assert_contains(page, "degree 3, offset 1");
}

static void a_kernel_matrix_has_no_inputs_to_list(void **state)
{
    (void)state;
    const char *page = page_for(scratch_write("k.csv", "2,1,0,4\n1,2,1,7\n0,1,2,13\n"),
                                "--kernel=precomputed", "--solver=low-rank");
    assert_contains(page, "a 3 × 3 kernel matrix");
    assert_contains(page, "low-rank, at rank 3");
    assert_null(strstr(page, "Linear regression"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_take_values_but_values_are_no_patterns),
        cmocka_unit_test(base64_matches_the_standard),
        scratch_test(the_page_gives_the_answer_and_needs_nothing_else),
        scratch_test(pure_noise_leads_with_a_warning),
        scratch_test(inputs_are_ranked_by_importance),
        scratch_test(two_classes_show_their_labels_and_error_rate),
        scratch_test(a_kernel_matrix_has_no_inputs_to_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
