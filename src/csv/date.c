/* Which format a date has. The C library reads it, and knows the calendar. */
#include "csv/field.h"

#include "csv/unicode.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum {
    DAY = 86400
};

/* Where the format ends in the text, or NULL. */
static const char *scan(const char *text, const char *format, struct tm *parts)
{
    return strptime_l(text, format, parts, newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

/* Whether the text starts with this shape, in which 9 stands for any digit. */
static bool has_shape(const char *text, const char *shape)
{
    for (; *shape == '9' ? kpca_is_digit(*text) : *shape && *text == *shape; shape++) {
        text++;
    }
    return *shape == '\0';
}

static bool starts_clock(const char *text)
{
    return has_shape(text, "99:") || has_shape(text, "9:");
}

/* Passes over spaces, and then over the word if it follows in any case. */
static bool take_word(const char **at, const char *word)
{
    *at += strspn(*at, " ");
    const bool found = **at && strncasecmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

/* 9:05, 09:05:30.25 or 9:05 PM; as in file names, 09-05-30; if `compact`, 090530 and 0905. */
static const char *read_clock(const char *at, bool compact, double *seconds)
{
    static const char *const formats[][2] = {
        {"24:99:99", "24:%M:%S"}, {"24:99", "24:%M"},   {"99:99:99", "%T"},
        {"9:99:99", "%T"},        {"99:99", "%R"},      {"9:99", "%R"},
        {"99-99-99", "%H-%M-%S"}, {"999999", "%H%M%S"}, {"9999", "%H%M"}};
    const size_t count = sizeof formats / sizeof *formats - (compact ? 0 : 2);
    size_t k = 0;
    while (k < count && !has_shape(at, formats[k][0])) {
        k++;
    }
    struct tm parts = {.tm_hour = 24};
    const char *end = k < count ? scan(at, formats[k][1], &parts) : NULL;
    if (!end || end != at + strlen(formats[k][0])) {
        return NULL;
    }
    kpca_number fraction = {0};
    if ((*end == '.' || *end == ',') && kpca_is_digit(end[1]) && end - at > 5) {
        end = kpca_scan_number(end, *end, &fraction);
    }
    const bool pm = end && take_word(&end, "pm"), halved = pm || (end && take_word(&end, "am"));
    const int hours = halved ? parts.tm_hour % 12 + 12 * pm : parts.tm_hour;
    *seconds = 3600 * hours + 60 * parts.tm_min + parts.tm_sec + fraction.value;
    return (halved && parts.tm_hour > 12) || fraction.value > 1 ? NULL : end;
}

/* Z, UTC, +01:30 or GMT+1, or nothing. */
static const char *read_zone(const char *at, double *seconds)
{
    struct tm parts = {0};
    (void)(take_word(&at, "utc") || take_word(&at, "gmt") || take_word(&at, "z"));
    if ((*at == '+' || *at == '-') && kpca_digit_run(at + 1) == 1) { /* %z needs two digits. */
        const char sign = *at;
        at = scan(at + 1, at[2] == ':' ? "%R" : "%H", &parts);
        parts.tm_gmtoff = (sign == '-' ? -60L : 60L) * (60 * parts.tm_hour + parts.tm_min);
    } else if (*at == '+' || *at == '-') {
        at = scan(at, "%z", &parts);
    }
    *seconds -= (double)parts.tm_gmtoff;
    (void)(at && (take_word(&at, "utc") || take_word(&at, "gmt")));
    return fabs((double)parts.tm_gmtoff) < 15 * 3600 ? at : NULL;
}

/* The parts of a day, each followed by a space, and a letter for each: Y for four digits, 2 for two
 * digits, 1 for one, and b for a name. */
typedef struct {
    char text[48], shape[4];
    char separator; /* The first one. */
} day_parts;

static const char *add_part(day_parts *day, const char *at)
{
    size_t length = kpca_digit_run(at);
    const bool is_name = length == 0;
    while (is_name && kpca_is_letter(at[length])) {
        length++;
    }
    if (length == 0 || length > (is_name ? 9U : 4U) || strlen(day->shape) == 3) {
        return NULL;
    }
    char *end = strchr(day->text, '\0');
    memcpy(end, at, length);
    end[is_name && length == 4 && strncasecmp(at, "sept", 4) == 0 ? 3 : length] = ' ';
    end[length] = ' ';
    day->shape[strlen(day->shape)] = "b12?Y"[is_name ? 0 : length];
    static const char *const endings[] = {"st", "nd", "rd", "th", "年", "月", "日"};
    at += length;
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++) {
        const size_t size = strlen(endings[k]);
        if ((*at | 0x20) == (*endings[k] | 0x20) && strncasecmp(at, endings[k], size) == 0) {
            day->separator = (char)(size > 2 ? '-' : day->separator);
            return at + size;
        }
    }
    return at;
}

/* Returns what follows the day, or NULL. */
static const char *split_day(day_parts *day, const char *at)
{
    const char *past_weekday = kpca_is_letter(*at) ? scan(at, "%a", &(struct tm){0}) : NULL;
    if (past_weekday) { /* Also Tues and Thurs. */
        at = past_weekday + strspn(past_weekday, "rs,. ");
    }
    if (has_shape(at, "99999999T") || has_shape(at, "9999:99:99")) { /* ISO 8601 and Exif. */
        const size_t gap = at[4] == ':';
        *day = (day_parts){.shape = "Y22", .separator = '-'};
        (void)snprintf(day->text, sizeof day->text, "%.4s %.2s %.2s ", at, at + 4 + gap,
                       at + 6 + 2 * gap);
        return at + 8 + 2 * gap;
    }
    while ((at = add_part(day, at)) != NULL) {
        const char *next = at + strspn(at, "-/., ");
        day->separator = (char)(day->shape[1] || day->separator ? day->separator : *at);
        if (day->shape[2] || *next == '\0' || starts_clock(next)) {
            return at;
        }
        at = next;
    }
    return NULL;
}

/* NaN unless the parts have this format, and the day exists. */
static double midnight_of(const char *text, const char *format)
{
    struct tm parts = {.tm_mday = 1};
    const char *end = scan(text, format, &parts);
    const int day = parts.tm_mday;
    const double seconds = end && *end == '\0' ? (double)timegm(&parts) : NAN;
    return parts.tm_mday == day && parts.tm_year > -1900 ? seconds : NAN;
}

/* 01/02/2024, or 01/02/24. */
static double read_either_order(const day_parts *day, kpca_date_order *order, bool *ambiguous)
{
    const bool short_year = day->shape[2] == '2';
    const double by_day = midnight_of(day->text, short_year ? "%d %m %y " : "%d %m %Y ");
    const double by_month = midnight_of(day->text, short_year ? "%m %d %y " : "%m %d %Y ");
    if (*order == KPCA_DATES_GUESS && !(isnan(by_day) && isnan(by_month))) {
        if (day->separator == '-' && short_year) { /* 24-01-31 may start with the year. */
            *ambiguous = true;
        } else if (isnan(by_day) || isnan(by_month) || day->separator == '.') {
            /* Dates with dots are day.month.year, unless they cannot be. */
            *order = isnan(by_day) ? KPCA_DATES_MONTH_FIRST : KPCA_DATES_DAY_FIRST;
        } else {
            *ambiguous = by_day != by_month;
        }
    }
    return *order == KPCA_DATES_MONTH_FIRST || (!*order && isnan(by_day)) ? by_month : by_day;
}

static double read_day(const day_parts *day, kpca_date_order *order, bool *ambiguous)
{
    static const char *const formats[][2] = {{"Y22 Y21 Y12 Y11", "%Y %m %d "},
                                             {"Yb2 Yb1", "%Y %b %d "},
                                             {"2bY 1bY", "%d %b %Y "},
                                             {"2b2 1b2", "%d %b %y "},
                                             {"b2Y b1Y", "%b %d %Y "},
                                             {"b22 b12", "%b %d %y "},
                                             {"Y2_", "%Y %m "},
                                             {"2Y_", "%m %Y "},
                                             {"Yb_", "%Y %b "},
                                             {"bY_", "%b %Y "}};
    const char *shape = day->shape;
    const char key[] = {shape[0], shape[1], (char)(shape[2] ? shape[2] : '_'), '\0'};
    const bool numeric = shape[0] != 'b' && shape[1] != 'b';
    if (!shape[1] || (numeric && !strchr(shape[2] ? "-/." : "-/", day->separator))) {
        return NAN;
    }
    for (size_t k = 0; k < sizeof formats / sizeof *formats; k++) {
        if (strstr(formats[k][0], key)) {
            return midnight_of(day->text, formats[k][1]);
        }
    }
    const bool year_last = strspn(shape, "12") >= 2 && (shape[2] == 'Y' || shape[2] == '2');
    return year_last ? read_either_order(day, order, ambiguous) : NAN;
}

/* 2024Q1, 2024M01 and 2024-W05 are the period's first day. */
static double read_period(const char *text)
{
    const char *period = text + 4 + strspn(text + 4, "- ");
    const bool quarter = has_shape(period, "Q9"), month = has_shape(period, "M99");
    struct tm parts = {.tm_mday = 1};
    if ((!quarter && !month && !has_shape(period, "W99")) || period[quarter ? 2 : 3] != '\0') {
        return NAN;
    }
    const int number = (int)strtol(period + 1, NULL, 10);
    (void)scan(text, "%Y", &parts);
    if (quarter || month) {
        parts.tm_mon = (quarter ? 3 : 1) * (number - 1);
        return number >= 1 && parts.tm_mon < 12 ? (double)timegm(&parts) : NAN;
    }
    parts.tm_mday = 4; /* ISO weeks start on Monday, and the first has the 4th of January. */
    const double fourth = (double)timegm(&parts);
    const int days = 7 * (number - 1) - (parts.tm_wday + 6) % 7;
    return number >= 1 && number <= 53 ? fourth + (double)DAY * days : NAN;
}

/* A day with or without a time. In Wed Jan 31 12:00:00 2024, the year comes last. */
static double read_moment(const char *text, kpca_date_order *order, bool *ambiguous)
{
    day_parts day = {0};
    double clock = 0;
    const char *at = split_day(&day, text);
    if (at && *at) {
        at = read_clock(at + strspn(at, "T_:, "), has_shape(text, "99999999T"), &clock);
        at = at ? read_zone(at, &clock) : NULL;
        if (at && !day.shape[2]) {
            at = has_shape(at, "9999") ? add_part(&day, at) : NULL;
        }
    }
    return at && *at == '\0' ? read_day(&day, order, ambiguous) + clock : NAN;
}

bool kpca_read_date(kpca_field *field, const char *text, kpca_date_order *order)
{
    double seconds = has_shape(text, "9999") ? read_period(text) : NAN;
    if (starts_clock(text)) {
        const char *end = read_clock(text, false, &seconds);
        field->time_of_day = end && *end == '\0';
        seconds = field->time_of_day ? seconds : NAN;
    } else if (isnan(seconds)) {
        seconds = read_moment(text, order, &field->ambiguous);
    }
    field->value = isnan(seconds) ? 0 : seconds;
    return !isnan(seconds);
}
