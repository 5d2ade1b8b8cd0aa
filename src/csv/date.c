#include "csv/date.h"

#include "csv/number.h"
#include "csv/unicode.h"

#include <string.h>

enum {
    SECONDS_PER_DAY = 86400
};

/* A number, or a month's name, which has no digits. */
typedef struct {
    int value, digits;
} part;

typedef struct {
    part parts[3];
    int count;
    char separator; /* The first one. */
    double clock;   /* Seconds since midnight in UTC. */
} spelling;

static bool take(const char **at, const char *text)
{
    const size_t length = kpca_prefix(*at, text);
    *at += length;
    return length > 0;
}

static void skip_any(const char **at, const char *characters)
{
    for (const char *c = characters; *c != '\0';) {
        const bool found = **at == *c;
        *at += found;
        c = found ? characters : c + 1;
    }
}

static part take_digits(const char **at, int most)
{
    part number = {0};
    for (; number.digits < most && kpca_is_digit(**at); (*at)++) {
        number.value = 10 * number.value + (**at - '0');
        number.digits++;
    }
    return number;
}

/* The place, from 1, of the name that is spelled here in full or by three letters or more. */
static int take_name(const char **at, const char *const *names)
{
    size_t length = 0;
    while (kpca_is_letter((*at)[length])) {
        length++;
    }
    for (int i = 0; length > 0 && names[i]; i++) {
        size_t same = 0;
        while (same < length && ((*at)[same] | 0x20) == names[i][same]) {
            same++;
        }
        if (same == length && (length >= 3 || names[i][length] == '\0')) {
            *at += length;
            return i + 1;
        }
    }
    return 0;
}

static bool take_zone(const char **at, double *clock)
{
    static const char *const universal[] = {"z", "utc", "gmt", NULL};
    skip_any(at, " ");
    (void)take_name(at, universal);
    const char sign = **at;
    if (sign != '+' && sign != '-') {
        return true;
    }
    (*at)++;
    const part hours = take_digits(at, 2);
    (void)take(at, ":");
    const part minutes = take_digits(at, 2);
    *clock -= (sign == '-' ? -60 : 60) * (60 * hours.value + minutes.value);
    skip_any(at, " ");
    (void)take_name(at, universal);
    return hours.digits > 0 && hours.value <= 14 && minutes.value < 60;
}

static double take_fraction(const char **at)
{
    kpca_number fraction = {0};
    const char *end = **at == '.' || **at == ',' ? kpca_scan_number(*at, **at, &fraction) : NULL;
    if (!end || fraction.value > 1) {
        return 0;
    }
    *at = end;
    return fraction.value;
}

/* 9:05, 09:05:30.25, 9:05 PM, 09:05+01:00; if `compact`, also 090530. */
static bool take_clock(const char **at, const char *separator, bool compact, double *clock)
{
    static const char *const halves[] = {"am", "pm", NULL};
    part hours = take_digits(at, 2), seconds = {0};
    if (hours.digits == 0 || !(take(at, separator) || compact)) {
        return false;
    }
    const part minutes = take_digits(at, 2);
    double fraction = 0;
    if (take(at, separator) || (compact && kpca_is_digit(**at))) {
        seconds = take_digits(at, 2);
        fraction = take_fraction(at);
        if (seconds.digits != 2) {
            return false;
        }
    }
    skip_any(at, " ");
    const int half = take_name(at, halves);
    if (minutes.digits != 2 || minutes.value > 59 || seconds.value > 60 ||
        hours.value > (half ? 12 : 24)) {
        return false;
    }
    hours.value = half ? hours.value % 12 + 12 * (half - 1) : hours.value;
    *clock = 3600 * hours.value + 60 * minutes.value + seconds.value + fraction;
    return true;
}

static bool starts_clock(const char *at)
{
    const size_t digits = kpca_digit_run(at);
    return digits >= 1 && digits <= 2 && at[digits] == ':';
}

static bool take_part(const char **at, spelling *date)
{
    static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    static const char *const ordinals[] = {"st", "nd", "rd", "th", NULL};
    part next = take_digits(at, 4);
    if (next.digits > 0) {
        (void)take_name(at, ordinals);
    } else {
        next.value = take_name(at, months);
    }
    date->parts[date->count++] = next;
    return (next.digits > 0 || next.value > 0) && !(next.digits > 0 && kpca_is_digit(**at));
}

static bool take_calendar(const char **at, spelling *date)
{
    while (take_part(at, date)) {
        const char *next = *at;
        const bool east_asian = take(&next, "年") || take(&next, "月") || take(&next, "日");
        if (east_asian) {
            *at = next;
        }
        if (date->count == 1) {
            date->separator = (char)(east_asian ? '-' : *next);
        }
        skip_any(&next, "-/., ");
        if (date->count == 3 || *next == '\0' || starts_clock(next)) {
            return date->count >= 2;
        }
        *at = next;
    }
    return false;
}

static bool read_spelling(const char *at, spelling *date)
{
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday",    NULL};
    if (take_name(&at, weekdays)) {
        skip_any(&at, ",. ");
    }
    const bool compact = kpca_digit_run(at) == 8 && at[8] == 'T';
    const bool exif =
        kpca_digit_run(at) == 4 && at[4] == ':' && kpca_digit_run(at + 5) == 2 && at[7] == ':';
    if (compact || exif) {
        for (; date->count < 3; date->count++) {
            skip_any(&at, ":");
            date->parts[date->count] = take_digits(&at, date->count == 0 ? 4 : 2);
        }
        date->separator = '-';
    } else if (!take_calendar(&at, date)) {
        return false;
    }
    if (*at == '\0') {
        return true;
    }
    skip_any(&at, "T_:, ");
    const bool dashed = kpca_digit_run(at) == 2 && at[2] == '-' && kpca_digit_run(at + 3) == 2 &&
                        at[5] == '-'; /* As in file names. */
    if (!take_clock(&at, dashed ? "-" : ":", compact, &date->clock) ||
        !take_zone(&at, &date->clock)) {
        return false;
    }
    if (date->count == 2) { /* Wed Jan 31 12:00:00 2024 */
        skip_any(&at, " ");
        date->parts[date->count++] = take_digits(&at, 4);
        return *at == '\0' && date->parts[2].digits == 4;
    }
    return *at == '\0';
}

/* Days from 1970 by Hinnant's days_from_civil, which counts years from March. */
static bool to_seconds(part year, part month, part day, double *seconds)
{
    static const int lengths[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int y = year.value;
    if (year.digits == 2) {
        y += y < 69 ? 2000 : 1900; /* As POSIX does. */
    }
    const int m = month.value, d = day.value;
    const bool leap = y % 4 == 0 && (y % 100 != 0 || y % 400 == 0);
    if ((year.digits != 2 && year.digits != 4) || y < 1 || month.digits > 2 || m < 1 || m > 12 ||
        day.digits < 1 || day.digits > 2 || d < 1 || d > lengths[m - 1] - (m == 2 && !leap)) {
        return false;
    }
    y -= m <= 2;
    const int day_of_year = (153 * (m > 2 ? m - 3 : m + 9) + 2) / 5 + d - 1;
    const int days = 365 * y + y / 4 - y / 100 + y / 400 + day_of_year - 719468;
    *seconds = days * (double)SECONDS_PER_DAY;
    return true;
}

/* 2024-01, 01/2024 and January 2024 are the month's first day. */
static bool read_month(const spelling *date, double *seconds)
{
    const bool year_first = date->parts[0].digits == 4;
    const part year = date->parts[!year_first], month = date->parts[year_first];
    const bool separated = date->separator == '-' || date->separator == '/';
    return year.digits == 4 && (month.digits == 0 || (month.digits == 2 && separated)) &&
           to_seconds(year, month, (part){1, 1}, seconds);
}

/* 2024Q1, 2024M01 and 2024-W05 are the period's first day. */
static bool read_period(const char *at, double *seconds)
{
    const part year = take_digits(&at, 4);
    skip_any(&at, "- ");
    const char letter = *at;
    if (year.digits != 4 || !kpca_is_letter(letter)) {
        return false;
    }
    at++;
    const part number = take_digits(&at, letter == 'Q' ? 1 : 2), first = {1, 1};
    if (*at != '\0') {
        return false;
    }
    if (letter == 'Q' || (letter == 'M' && number.digits == 2)) {
        return to_seconds(year, (part){letter == 'Q' ? 3 * number.value - 2 : number.value, 2},
                          first, seconds);
    }
    if (letter != 'W' || number.digits != 2 || number.value < 1 || number.value > 53 ||
        !to_seconds(year, first, (part){4, 1}, seconds)) {
        return false;
    }

    /* ISO week 1 has the 4th of January, and 1970 began on a Thursday. */
    const int since_monday = ((int)(*seconds / SECONDS_PER_DAY) % 7 + 10) % 7;
    *seconds += (7 * (number.value - 1) - since_monday) * (double)SECONDS_PER_DAY;
    return true;
}

static kpca_date_result read_either_order(const spelling *date, kpca_date_order *order,
                                          double *seconds)
{
    const part *p = date->parts;
    double day_first = 0, month_first = 0;
    const bool by_day =
        *order != KPCA_DATES_MONTH_FIRST && to_seconds(p[2], p[1], p[0], &day_first);
    const bool by_month =
        *order != KPCA_DATES_DAY_FIRST && to_seconds(p[2], p[0], p[1], &month_first);
    if (!by_day && !by_month) {
        return KPCA_NO_DATE;
    }
    *seconds = by_day ? day_first : month_first;
    if (*order != KPCA_DATES_GUESS) {
        return KPCA_DATE;
    }
    if (date->separator == '-' && p[2].digits == 2) { /* 24-01-31 may start with the year. */
        return KPCA_DATE_OF_EITHER_ORDER;
    }
    if (by_day != by_month) {
        *order = by_day ? KPCA_DATES_DAY_FIRST : KPCA_DATES_MONTH_FIRST;
    } else if (date->separator == '.') { /* Those who write points put the day first. */
        *order = KPCA_DATES_DAY_FIRST;
    } else if (day_first != month_first) {
        return KPCA_DATE_OF_EITHER_ORDER;
    }
    return KPCA_DATE;
}

static kpca_date_result read_day(const spelling *date, kpca_date_order *order, double *seconds)
{
    const part *p = date->parts;
    const bool numeric = p[0].digits > 0 && p[1].digits > 0;
    bool valid = false;
    if (date->count == 2) {
        valid = read_month(date, seconds);
    } else if (numeric && date->separator != '-' && date->separator != '/' &&
               date->separator != '.') {
        valid = false;
    } else if (p[0].digits == 4) {
        valid = to_seconds(p[0], p[1], p[2], seconds);
    } else if (p[0].digits == 0) {
        valid = to_seconds(p[2], p[0], p[1], seconds);
    } else if (p[1].digits == 0) {
        valid = to_seconds(p[2], p[1], p[0], seconds);
    } else {
        return read_either_order(date, order, seconds);
    }
    return valid ? KPCA_DATE : KPCA_NO_DATE;
}

bool kpca_is_time_of_day(const char *text)
{
    return starts_clock(text);
}

kpca_date_result kpca_read_date(const char *text, kpca_date_order *order, double *seconds)
{
    if (starts_clock(text)) {
        return take_clock(&text, ":", false, seconds) && *text == '\0' ? KPCA_DATE : KPCA_NO_DATE;
    }
    if (read_period(text, seconds)) {
        return KPCA_DATE;
    }
    spelling date = {0};
    if (!read_spelling(text, &date)) {
        return KPCA_NO_DATE;
    }
    const kpca_date_result result = read_day(&date, order, seconds);
    *seconds += date.clock;
    return result;
}
