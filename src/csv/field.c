#include "csv/field.h"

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

/* kg, %, °C, m/s2; not the rest of 1st, 1D2, 10-19 or 3f9a. */
static bool is_unit(const char *text, size_t length)
{
    static const char *const endings[] = {"st", "nd", "rd", "th", "d2", "d3", NULL};
    const size_t before_power = strcspn(text, "0123456789 ,;|+");
    const bool power = before_power + 1 == length && strchr("23", text[before_power]);
    return length < KPCA_UNIT_SIZE && (before_power >= length || power) &&
           (kpca_is_letter(*text) || !kpca_is_ascii(*text) || *text == '%' || *text == '$') &&
           !kpca_is_one_of(text, endings);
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
    return isfinite(number->value);
}

static bool read_number(kpca_field *field, const char *text, kpca_notation *notation)
{
    kpca_number point = {0}, comma = {0};
    char comma_unit[KPCA_UNIT_SIZE] = "";
    const bool by_point =
        notation->decimal != ',' && read_decorated(text, '.', &point, field->unit);
    const bool by_comma = notation->decimal != '.' && (!by_point || point.marked) &&
                          read_decorated(text, ',', &comma, comma_unit);
    if (!by_point) {
        memcpy(field->unit, comma_unit, KPCA_UNIT_SIZE);
    }
    field->value = by_point ? point.value : comma.value;
    if (by_point && by_comma) {
        field->ambiguous = !notation->point_by_default || fabs(point.value) > fabs(comma.value);
    }
    if (!field->ambiguous && (by_point ? point.marked : by_comma && comma.marked)) {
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

static kpca_field read_unusual(const char *text, kpca_notation *notation)
{
    kpca_field field = {.kind = is_missing(text) ? KPCA_FIELD_MISSING : KPCA_FIELD_WORD};
    if (!may_hold_digit(text)) {
        return field;
    }
    char buffer[KPCA_KEY_SIZE];
    const char *plain = kpca_plain(text, buffer);
    if (kpca_read_date(&field, plain, &notation->dates)) {
        field.kind = KPCA_FIELD_DATE;
    } else if (read_number(&field, plain, notation)) {
        field.kind = field.unit[0] ? KPCA_FIELD_QUANTITY : KPCA_FIELD_NUMBER;
    } else {
        field.unit[0] = '\0';
    }
    return field;
}

kpca_field kpca_read_field(const char *text, kpca_notation *notation)
{
    kpca_number number = {0};
    const char *end = kpca_scan_number(text, notation->decimal == ',' ? ',' : '.', &number);
    if (!end || *end != '\0' || (number.marked && !notation->decimal) || !isfinite(number.value)) {
        return read_unusual(text, notation);
    }
    return (kpca_field){.value = number.value, .kind = KPCA_FIELD_NUMBER};
}

void kpca_add_missing_codes(kpca_dictionary *codes, const char *list, kpca_arena *arena)
{
    char *rest = kpca_arena_string(arena, list);
    for (char *code; (code = strsep(&rest, ",")) != NULL;) {
        kpca_tidy_text(code);
        const kpca_field field = kpca_read_field(code, &(kpca_notation){.decimal = '.'});
        const size_t number = *code ? kpca_dictionary_add(codes, code, arena) : KPCA_NOT_FOUND;
        if (number != KPCA_NOT_FOUND) {
            codes->entries[number].value = field.kind == KPCA_FIELD_NUMBER ? field.value : NAN;
        }
    }
}

bool kpca_is_missing_code(const kpca_dictionary *codes, const char *text, const kpca_field *field)
{
    const bool numeric = field->kind == KPCA_FIELD_NUMBER || field->kind == KPCA_FIELD_QUANTITY;
    for (size_t k = 0; numeric && k < codes->count; k++) {
        if (codes->entries[k].value == field->value) {
            return true;
        }
    }
    return kpca_dictionary_find(codes, text) != KPCA_NOT_FOUND;
}

kpca_field_kind kpca_kind_of_text(const char *text, const kpca_dictionary *missing_codes)
{
    const kpca_field field = kpca_read_field(text, &(kpca_notation){0});
    const bool coded = missing_codes && field.kind == KPCA_FIELD_WORD &&
                       kpca_is_missing_code(missing_codes, text, &field);
    return coded ? KPCA_FIELD_MISSING : field.kind;
}

bool kpca_is_infinity(const char *text)
{
    static const char *const spellings[] = {"inf", "infinity", "∞", "1.#inf", NULL};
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
