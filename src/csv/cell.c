#include "csv/cell.h"

#include "csv/date.h"
#include "csv/number.h"
#include "csv/unicode.h"

#include <math.h>
#include <string.h>

/* "Na", "Nan" and "None" are left to be categories. */
static bool is_missing(const char *text)
{
    static const char *const spellings[] = {"NA",   "na",   "N/A",  "n/a", "NaN",  "nan",
                                            "NAN",  "-nan", "-NaN", "?",   "#N/A", "null",
                                            "NULL", "Null", "<NA>", "NaT", "\\N",  "#NV"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (text[0] == spellings[i][0] && strcmp(text, spellings[i]) == 0) {
            return true;
        }
    }
    return text[0] == '\0';
}

static const char *take_currency(const char *at, char unit[KPCA_UNIT_SIZE])
{
    static const char *const currencies[] = {"$", "€", "£", "¥", "₹", "₩", "R$", "US$", "CHF "};
    for (size_t i = 0; i < sizeof currencies / sizeof *currencies; i++) {
        const size_t length = kpca_prefix(at, currencies[i]);
        if (length > 0) {
            memcpy(unit, at, strcspn(currencies[i], " "));
            return at + length + strspn(at + length, " ");
        }
    }
    return at;
}

/* kg, %, °C, m/s2; not the rest of 1st, 10-19 or 3f9a. */
static bool is_unit(const char *text, size_t length)
{
    static const char *const ordinals[] = {"st", "nd", "rd", "th", NULL};
    const size_t before_power = strcspn(text, "0123456789 ,;|+");
    const bool power = before_power + 1 == length && strchr("23", text[before_power]);
    return length < KPCA_UNIT_SIZE && (before_power >= length || power) &&
           (kpca_is_letter(*text) || !kpca_is_ascii(*text) || *text == '%' || *text == '$') &&
           !kpca_is_one_of(text, ordinals);
}

/* Also -$5, $-5, (5), 5- and 5 kg. */
static bool read_decorated(const char *at, char mark, kpca_number *number,
                           char unit[KPCA_UNIT_SIZE])
{
    memset(unit, 0, KPCA_UNIT_SIZE);
    const bool bracketed = *at == '(';
    bool negative = bracketed || *at == '-';
    at = take_currency(at + negative, unit);
    const bool signed_number = *at == '-' || *at == '+';
    at = kpca_scan_number(at, mark, number);
    if (!at || (negative && signed_number)) {
        return false;
    }
    if (*at == '-' && !negative && !signed_number && at[1] == '\0') {
        negative = true;
        at++;
    }
    at += strspn(at, " ");
    size_t length = strlen(at);
    if (bracketed && (length == 0 || at[--length] != ')')) {
        return false;
    }
    if (length > 0 && (unit[0] != '\0' || !is_unit(at, length))) {
        return false;
    }
    memcpy(unit, at, length);
    number->value = negative ? -number->value : number->value;
    return true;
}

/* `plain` is the text in ASCII, or NULL if it is too long to be more than digits. */
static bool read_with_mark(const char *text, const char *plain, char mark, kpca_number *number,
                           char unit[KPCA_UNIT_SIZE])
{
    if (plain) {
        return read_decorated(plain, mark, number, unit) && isfinite(number->value);
    }
    const char *end = kpca_scan_number(text, mark, number);
    return end && *end == '\0' && isfinite(number->value);
}

static bool read_number(kpca_cell *cell, const char *text, const char *plain,
                        kpca_notation *notation)
{
    kpca_number point = {0}, comma = {0};
    char comma_unit[KPCA_UNIT_SIZE] = "";
    const bool by_point =
        notation->decimal != ',' && read_with_mark(text, plain, '.', &point, cell->unit);
    const bool by_comma = notation->decimal != '.' && (!by_point || point.marked) &&
                          read_with_mark(text, plain, ',', &comma, comma_unit);
    if (!by_point) {
        memcpy(cell->unit, comma_unit, KPCA_UNIT_SIZE);
    }
    cell->value = by_point ? point.value : comma.value;
    if (by_point && by_comma) {
        cell->ambiguous = !notation->point_by_default || fabs(point.value) > fabs(comma.value);
    }
    if (!cell->ambiguous && (by_point ? point.marked : by_comma && comma.marked)) {
        notation->decimal = by_point ? '.' : ',';
    }
    return by_point || by_comma;
}

/* Most words have no digit, and need no closer look. */
static bool may_hold_digit(const char *text)
{
    while (*text != '\0' && !kpca_is_digit(*text) && kpca_is_ascii(*text)) {
        text++;
    }
    return *text != '\0';
}

static void read_unusual(kpca_cell *cell, const char *text, kpca_notation *notation)
{
    cell->kind = is_missing(text) ? KPCA_CELL_MISSING : KPCA_CELL_WORD;
    if (!may_hold_digit(text)) {
        return;
    }
    char buffer[KPCA_PLAIN_SIZE] = "";
    const char *plain = kpca_copy_as_plain(text, buffer) ? buffer : NULL;
    const kpca_date_result date =
        plain ? kpca_read_date(plain, &notation->dates, &cell->value) : KPCA_NO_DATE;
    if (date != KPCA_NO_DATE) {
        cell->kind = KPCA_CELL_DATE;
        cell->time_of_day = kpca_is_time_of_day(plain);
        cell->ambiguous = date == KPCA_DATE_OF_EITHER_ORDER;
    } else if (read_number(cell, text, plain, notation)) {
        cell->kind = cell->unit[0] ? KPCA_CELL_QUANTITY : KPCA_CELL_NUMBER;
    } else {
        cell->unit[0] = '\0';
    }
}

void kpca_read_cell(kpca_cell *cell, const char *text, kpca_notation *notation)
{
    kpca_number number = {0};
    const char *end = kpca_scan_number(text, notation->decimal == ',' ? ',' : '.', &number);
    *cell = (kpca_cell){.value = number.value, .kind = KPCA_CELL_NUMBER};
    if (!end || *end != '\0' || (number.marked && !notation->decimal) || !isfinite(number.value)) {
        read_unusual(cell, text, notation);
    }
}

kpca_cell_kind kpca_kind_of_text(const char *text)
{
    kpca_cell cell;
    kpca_read_cell(&cell, text, &(kpca_notation){0});
    return cell.kind;
}

bool kpca_is_infinity(const char *text)
{
    static const char *const spellings[] = {"inf", "infinity", "∞", "1.#INF", NULL};
    kpca_number number;
    return kpca_is_one_of(text + strspn(text, "+-"), spellings) ||
           (kpca_scan_number(text, '.', &number) && isinf(number.value));
}

bool kpca_is_placeholder(const char *text)
{
    static const char *const words[] = {"none", "nil", "missing", "unknown", "undefined", "tbd",
                                        "tba",  "nd",  "n.d.",    "n.a.",    "bdl",       "error",
                                        "err",  "–",   "—",       NULL};
    return text[strspn(text, "-.*?_")] == '\0' || kpca_is_one_of(text, words) ||
           kpca_is_infinity(text);
}

size_t kpca_numbers_within(const char *text)
{
    static const char delimiters[] = " \t,;|";
    size_t count = 0;
    for (const char *at = text; *at; at += strspn(at, delimiters)) {
        const size_t length = strcspn(at, delimiters);
        count += strspn(at, "+-.0123456789eE") == length && strcspn(at, "0123456789") < length;
        at += length;
    }
    return count;
}

bool kpca_read_integer(const char *text, double *value)
{
    const char *digits = text + (*text == '-' || *text == '+');
    kpca_number number;
    if (digits[kpca_digit_run(digits)] != '\0' || !kpca_scan_number(text, '.', &number)) {
        return false;
    }
    *value = number.value;
    return true;
}
