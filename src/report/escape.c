#include "report/escape.h"

#include <string.h>
#include <utf8proc.h>

static const char DIGITS[] = "0123456789";

static const char *past_sign(const char *string)
{
    return string + (*string == '+' || *string == '-');
}

static bool is_plain_number(const char *field)
{
    const char *start = past_sign(field);
    const char *end = start + strspn(start, DIGITS);
    size_t digits = (size_t)(end - start);
    if (*end == '.') {
        const size_t decimals = strspn(end + 1, DIGITS);
        digits += decimals;
        end += 1 + decimals;
    }
    if (*end == 'e' || *end == 'E') {
        const char *exponent = past_sign(end + 1);
        const size_t length = strspn(exponent, DIGITS);
        end = length > 0 ? exponent + length : end;
    }
    return digits > 0 && *end == '\0';
}

/* A lone sign, a common label for a class, is no formula. */
static bool is_formula(const char *field)
{
    const char *start = field + strspn(field, " \t\r\n");
    if (*start == '+' || *start == '-') {
        return start[1] != '\0' && !is_plain_number(start);
    }
    return *start == '=' || *start == '@';
}

void kpca_add_csv_field(kpca_text *text, const char *field)
{
    /* Some spreadsheets split at semicolons or tabs, and would find a formula after one. */
    const size_t length = strlen(field);
    const bool quoted =
        length == 0 || strpbrk(field, ",;\t\"\r\n") || field[0] == ' ' || field[length - 1] == ' ';
    kpca_text_add(text, quoted ? "\"" : "");
    kpca_text_add(text, is_formula(field) ? "'" : "");
    for (const char *c = field; *c != '\0'; c++) {
        kpca_text_append(text, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    }
    kpca_text_add(text, quoted ? "\"" : "");
}

/* Adds an escape for the character, if it needs one. */
typedef bool (*escape_fn)(kpca_text *text, unsigned code);

static bool escape_control(kpca_text *text, unsigned code)
{
    const bool moves_text = code == 0x61C || code == 0x200E || code == 0x200F ||
                            (code >= 0x2028 && code <= 0x202E) ||
                            (code >= 0x2066 && code <= 0x2069);
    const bool outside_xml = code == 0xFFFE || code == 0xFFFF;
    if (code == '\n') {
        kpca_text_add(text, "\\n");
    } else if (code == '\r') {
        kpca_text_add(text, "\\r");
    } else if (code == '\t') {
        kpca_text_add(text, "\\t");
    } else if (code < 0x20 || code == 0x7F) {
        kpca_text_printf(text, "\\x%02x", code);
    } else if ((code >= 0x80 && code < 0xA0) || moves_text || outside_xml) {
        kpca_text_printf(text, "\\u%04x", code);
    } else {
        return false;
    }
    return true;
}

static bool escape_markup(kpca_text *text, unsigned code)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    const char *found = code < 0x80 ? strchr(special, (int)code) : NULL;
    if (!found) {
        return escape_control(text, code);
    }
    kpca_text_add(text, entities[found - special]);
    return true;
}

static void add_escaped(kpca_text *text, const char *string, escape_fn escape)
{
    kpca_text_add(text, "");
    for (const char *end = strchr(string, '\0'); string < end;) {
        int32_t code = 0;
        const ptrdiff_t length = utf8proc_iterate((const uint8_t *)string, end - string, &code);
        if (length < 0) {
            kpca_text_printf(text, "\\x%02x", (unsigned char)*string);
        } else if (!escape || !escape(text, (unsigned)code)) {
            kpca_text_append(text, string, (size_t)length);
        }
        string += length > 0 ? length : 1;
    }
}

void kpca_add_visible(kpca_text *text, const char *string)
{
    add_escaped(text, string, escape_control);
}

void kpca_add_valid_utf8(kpca_text *text, const char *string)
{
    add_escaped(text, string, NULL);
}

void kpca_add_html(kpca_text *text, const char *string)
{
    add_escaped(text, string, escape_markup);
}

/* gnuplot copies "&#x" and "]]>" into an SVG unescaped, so a word
 * joiner, which has no width, breaks them up. */
void kpca_add_figure_label(kpca_text *text, const char *string, size_t most)
{
    kpca_text visible = {0};
    kpca_add_visible(&visible, string);
    kpca_text_add(text, "");
    size_t characters = 0;
    for (size_t i = 0; i < visible.length; i++) {
        const char *rest = visible.data + i;
        characters += ((unsigned char)*rest & 0xC0) != 0x80;
        if (characters > most) {
            kpca_text_add(text, "…");
            break;
        }
        kpca_text_append(text, rest, 1);
        if (strncmp(rest, "&#x", 3) == 0 || strncmp(rest, "]]>", 3) == 0) {
            kpca_text_add(text, "\u2060");
        }
    }
    text->failed = text->failed || visible.failed;
    kpca_text_free(&visible);
}
