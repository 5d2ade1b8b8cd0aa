/* What the text of one field means: nothing, a number, a date or a word. */
#ifndef KPCA_CSV_FIELD_H
#define KPCA_CSV_FIELD_H

#include "csv/dialect.h"
#include "csv/dictionary.h"

/* How a column is spelled. The first field that can be read only one way settles what is 0. */
typedef struct {
    char decimal;
    bool point_by_default; /* While the mark is open, 1.234 has a decimal point. */
    kpca_date_order dates;
} kpca_notation;

typedef enum {
    KPCA_FIELD_MISSING,
    KPCA_FIELD_NUMBER,
    KPCA_FIELD_QUANTITY, /* A number with a unit or a currency. */
    KPCA_FIELD_DATE,
    KPCA_FIELD_WORD, /* Also an infinity. */
    KPCA_FIELD_KINDS
} kpca_field_kind;

enum {
    KPCA_UNIT_SIZE = 16
};

typedef struct {
    double value; /* Finite; meaningless for what is missing or a word. */
    kpca_field_kind kind;
    bool ambiguous;   /* 1,234 or 01/02/2024, which the notation leaves open. */
    bool time_of_day; /* A date without a day: 13:05. */
    char unit[KPCA_UNIT_SIZE];
} kpca_field;

kpca_field kpca_read_field(const char *text, kpca_notation *notation);

/* Adds the items of a list such as "-999,ND", which may be NULL, as codes for a missing value. */
void kpca_add_missing_codes(kpca_dictionary *codes, const char *list, kpca_arena *arena);

/* A number matches a code of the same value, and anything else one of the same text. */
bool kpca_is_missing_code(const kpca_dictionary *codes, const char *text, const kpca_field *field);

/* The kind under any notation. Words among the codes, which may be NULL, are missing. */
kpca_field_kind kpca_kind_of_text(const char *text, const kpca_dictionary *missing_codes);

bool kpca_is_infinity(const char *text);

/* What people write where they have no number: None, tbd, n.d., a dash, an infinity. */
bool kpca_is_placeholder(const char *text);

/* How many numbers the text would yield if it were cut at all the usual delimiters. */
size_t kpca_numbers_within(const char *text);

/* True for an integer spelled with digits and a sign alone. */
bool kpca_read_integer(const char *text, double *value);

typedef struct {
    double value; /* Infinite if it overflows. */
    bool marked;  /* It has a point or a comma, so it depends on the decimal mark. */
} kpca_number;

/* Reads a sign, digits with or without thousands separators, a fraction after `mark` ('.' or ',')
 * and an exponent. Returns where the number ends, or NULL if none starts here. */
const char *kpca_scan_number(const char *text, char mark, kpca_number *number);

/* Fills the field if the text is a date or a time, in seconds since 1970 in UTC. A date that can be
 * read in one order only, such as 31/01/2024, settles an open *order. */
bool kpca_read_date(kpca_field *field, const char *text, kpca_date_order *order);

#endif
