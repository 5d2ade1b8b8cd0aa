#include "report/escape.h"
#include "support/check.h"

typedef const char *const pair[2];

static void check_pairs(void (*add)(kpca_text *, const char *), const pair *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        kpca_text text = {0};
        add(&text, pairs[i][0]);
        assert_string_equal(text.data, pairs[i][1] ? pairs[i][1] : pairs[i][0]);
        kpca_text_free(&text);
    }
}

/* In these lists, NULL means unchanged. */
static void csv_fields_are_quoted_where_a_reader_would_split_them(void **state)
{
    (void)state;
    static const pair pairs[] = {{"plain_é", NULL},     {"a,b", "\"a,b\""},
                                 {"a;=1", "\"a;=1\""},  {"5\" pipe", "\"5\"\" pipe\""},
                                 {"a\nb", "\"a\nb\""},  {"", "\"\""},
                                 {"wide ", "\"wide \""}};
    check_pairs(kpca_add_csv_field, pairs, COUNT_OF(pairs));
}

static void formulas_are_defused_but_numbers_are_not(void **state)
{
    (void)state;
    static const pair pairs[] = {{"=1+1", "'=1+1"},     {"@SUM(A1)", "'@SUM(A1)"},
                                 {"-1+2", "'-1+2"},     {"+cmd", "'+cmd"},
                                 {"-1e", "'-1e"},       {"-.", "'-."},
                                 {"\t=1", "\"'\t=1\""}, {"-1", NULL},
                                 {"+1", NULL},          {"-.5E+3", NULL},
                                 {"-", NULL},           {"a=b", NULL}};
    check_pairs(kpca_add_csv_field, pairs, COUNT_OF(pairs));
}

static void controls_and_bad_bytes_become_visible(void **state)
{
    (void)state;
    static const pair pairs[] = {
        {"", NULL},
        {"é 日本 😀 \\", NULL},
        {"a\n\r\t\x1b[0m\x7f", "a\\n\\r\\t\\x1b[0m\\x7f"},
        {"\xc2\x9b", "\\u009b"},                               /* The one-character CSI. */
        {"\xe2\x80\xae-\xe2\x80\xac", "\\u202e-\\u202c"},      /* Right-to-left override. */
        {"\xef\xbf\xbf", "\\uffff"},                           /* Not allowed in XML. */
        {"caf\xe9", "caf\\xe9"},                               /* Latin-1. */
        {"\xc0\xaf", "\\xc0\\xaf"},                            /* Overlong. */
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},                   /* A surrogate. */
        {"\xf4\x90\x80\x80\xff", "\\xf4\\x90\\x80\\x80\\xff"}, /* Past U+10FFFF. */
    };
    check_pairs(kpca_add_visible, pairs, COUNT_OF(pairs));
}

static void valid_utf8_keeps_controls(void **state)
{
    (void)state;
    static const pair pairs[] = {{"a\n\x1b", NULL}, {"\xe2\x80", "\\xe2\\x80"}};
    check_pairs(kpca_add_valid_utf8, pairs, COUNT_OF(pairs));
}

static void html_has_no_markup_left(void **state)
{
    (void)state;
    static const pair pairs[] = {{"<a b=\"c\">&'\n", "&lt;a b=&quot;c&quot;&gt;&amp;&#39;\\n"},
                                 {"ļ", NULL}}; /* U+013C, whose low byte is '<'. */
    check_pairs(kpca_add_html, pairs, COUNT_OF(pairs));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_fields_are_quoted_where_a_reader_would_split_them),
        cmocka_unit_test(formulas_are_defused_but_numbers_are_not),
        cmocka_unit_test(controls_and_bad_bytes_become_visible),
        cmocka_unit_test(valid_utf8_keeps_controls),
        cmocka_unit_test(html_has_no_markup_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
