#include "base/array_file.h"

#include "base/atomic_file.h"
#include "base/json_text.h"
#include "base/program.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

enum {
    CHUNK_VALUES = 2048,
    CHECKSUM_BYTES = 4,
    MAX_VERSION_DIGITS = 9
};

/* ---- Writing ---- */

/* A stream, whose errors are caught at the commit, or else memory. */
typedef struct {
    FILE *stream;
    char *memory;
    uLong checksum;
} destination;

static void put_bytes(destination *out, const void *bytes, size_t length)
{
    out->checksum = crc32_z(out->checksum, bytes, length);
    if (out->stream) {
        (void)fwrite(bytes, 1, length, out->stream);
    } else if (out->memory) {
        memcpy(out->memory, bytes, length);
        out->memory += length;
    }
}

static void put_values(destination *out, const double *values, size_t n)
{
    uint64_t words[CHUNK_VALUES];
    for (size_t first = 0; first < n; first += CHUNK_VALUES) {
        const size_t count = kpca_min(CHUNK_VALUES, n - first);
        memcpy(words, values + first, count * sizeof *words);
        for (size_t i = 0; i < count; i++) {
            words[i] = htole64(words[i]);
        }
        put_bytes(out, words, count * sizeof *words);
    }
}

static void put_file(destination *out, const kpca_text *lines, kpca_file_contents contents)
{
    put_bytes(out, lines->data, lines->length);
    for (size_t a = 0; a < contents.count; a++) {
        const kpca_view array = contents.arrays[a].values;
        for (size_t j = 0; array.rows > 0 && j < array.cols; j++) {
            put_values(out, kpca_view_column(array, j), array.rows);
        }
    }
    const uint32_t checksum = htole32((uint32_t)out->checksum);
    put_bytes(out, &checksum, sizeof checksum);
}

/* The magic line and the header. */
static kpca_status spell_lines(const kpca_file_format *format, kpca_file_contents contents,
                               kpca_text *lines, kpca_error *err)
{
    json_t *header = json_pack("{ss}", "written_by", KPCA_PROGRAM_NAME " " KPCA_VERSION);
    json_t *list = json_array();
    bool whole = json_object_update(header, contents.header) == 0 &&
                 json_object_set(header, "arrays", list) == 0;
    for (size_t a = 0; whole && a < contents.count; a++) {
        const kpca_named_array *array = &contents.arrays[a];
        json_t *entry = json_pack("{sss[II]}", "name", array->name, "shape",
                                  (json_int_t)array->values.rows, (json_int_t)array->values.cols);
        whole = json_array_append_new(list, entry) == 0;
    }
    kpca_text_printf(lines, "%s%d\n", format->magic, format->version);
    kpca_json_append(lines, whole ? header : NULL, JSON_COMPACT);
    kpca_text_add(lines, "\n");
    json_decref(list);
    json_decref(header);
    return lines->failed ? kpca_out_of_memory(err) : KPCA_OK;
}

kpca_status kpca_array_file_save(const kpca_file_format *format, kpca_file_contents contents,
                                 const char *path, kpca_error *err)
{
    kpca_text lines = {0};
    kpca_atomic_file file;
    kpca_status status = spell_lines(format, contents, &lines, err);
    if (status == KPCA_OK) {
        status = kpca_atomic_open(&file, path, format->magic, err);
    }
    if (status == KPCA_OK) {
        put_file(&(destination){.stream = file.stream}, &lines, contents);
        status = kpca_atomic_commit(&file, err);
    }
    kpca_text_free(&lines);
    return status;
}

kpca_status kpca_array_file_to_bytes(const kpca_file_format *format, kpca_file_contents contents,
                                     void *buffer, size_t capacity, size_t *length, kpca_error *err)
{
    kpca_text lines = {0};
    kpca_status status = spell_lines(format, contents, &lines, err);
    *length = lines.length + CHECKSUM_BYTES;
    for (size_t a = 0; a < contents.count; a++) {
        *length += contents.arrays[a].values.rows * contents.arrays[a].values.cols * sizeof(double);
    }
    if (status == KPCA_OK && buffer && capacity < *length) {
        status = kpca_fail(err, KPCA_ERR_USAGE,
                           "the %s takes %zu bytes, but the buffer holds %zu; pass a NULL buffer "
                           "first to learn the size",
                           format->noun, *length, capacity);
    }
    if (status == KPCA_OK && buffer) {
        put_file(&(destination){.memory = buffer}, &lines, contents);
    }
    kpca_text_free(&lines);
    return status;
}

/* ---- The list of arrays ---- */

typedef struct {
    const char *name;
    size_t rows, cols;
} listed_array;

static bool read_side(const json_t *shape, size_t index, size_t *side)
{
    const json_t *value = json_array_get(shape, index);
    const json_int_t length = json_is_integer(value) ? json_integer_value(value) : -1;
    *side = (size_t)length;
    return length >= 0 && length <= INT_MAX;
}

static bool read_entry(const kpca_array_file *file, size_t index, listed_array *array)
{
    const json_t *entry = json_array_get(json_object_get(file->header, "arrays"), index);
    const json_t *shape = json_object_get(entry, "shape");
    array->name = json_string_value(json_object_get(entry, "name"));
    return array->name && json_array_size(shape) == 2 && read_side(shape, 0, &array->rows) &&
           read_side(shape, 1, &array->cols);
}

static kpca_status check_list(const kpca_array_file *file, kpca_error *err)
{
    const json_t *list = json_object_get(file->header, "arrays");
    bool sound = json_is_array(list);
    uint64_t total = 0;
    for (size_t a = 0; sound && a < json_array_size(list); a++) {
        listed_array array;
        sound = read_entry(file, a, &array) && total <= file->count;
        total += sound ? (uint64_t)array.rows * array.cols : 0;
    }
    if (!sound || total != file->count) {
        return kpca_fail(err, KPCA_ERR_INPUT, "its header does not list the arrays that follow");
    }
    return KPCA_OK;
}

/* Sets *first to the position of the array's first value. */
static bool find(const kpca_array_file *file, const char *name, listed_array *array, size_t *first)
{
    *first = 0;
    for (size_t a = 0; file->version >= file->format->first_with_names; a++) {
        if (!read_entry(file, a, array)) {
            break;
        }
        if (strcmp(array->name, name) == 0) {
            return true;
        }
        *first += array->rows * array->cols;
    }
    return false;
}

static kpca_status lacks(const char *name, kpca_error *err)
{
    return kpca_fail(err, KPCA_ERR_INPUT, "it lacks the array \"%s\"", name);
}

bool kpca_array_file_shape(const kpca_array_file *file, const char *name, size_t *rows,
                           size_t *cols)
{
    listed_array array;
    size_t first = 0;
    const bool found = find(file, name, &array, &first);
    *rows = found ? array.rows : 0;
    *cols = found ? array.cols : 0;
    return found;
}

kpca_status kpca_array_file_values(const kpca_array_file *file, size_t first, size_t count,
                                   double *out, kpca_error *err)
{
    if (first > file->count || count > file->count - first) {
        return kpca_fail(err, KPCA_ERR_INPUT, "it holds fewer numbers than its header says");
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        memcpy(&word, file->values + (first + i) * sizeof word, sizeof word);
        word = le64toh(word);
        memcpy(&out[i], &word, sizeof word);
    }
    if (!file->format->allows_non_finite && !kpca_view_is_finite(kpca_view_of_vector(out, count))) {
        return kpca_fail(err, KPCA_ERR_INPUT, "it holds a number that is not finite");
    }
    return KPCA_OK;
}

kpca_status kpca_array_file_read(const kpca_array_file *file, const char *name, size_t rows,
                                 size_t cols, double *out, size_t ld, kpca_error *err)
{
    listed_array array;
    size_t first = 0;
    if (!find(file, name, &array, &first)) {
        return lacks(name, err);
    }
    if (array.rows != rows || array.cols != cols) {
        return kpca_fail(err, KPCA_ERR_INPUT, "its array \"%s\" is %zu by %zu, not %zu by %zu",
                         name, array.rows, array.cols, rows, cols);
    }
    kpca_status status = KPCA_OK;
    for (size_t j = 0; status == KPCA_OK && rows > 0 && j < cols; j++) {
        status = kpca_array_file_values(file, first + j * rows, rows, out + j * ld, err);
    }
    return status;
}

kpca_status kpca_array_file_matrix(const kpca_array_file *file, const char *name, kpca_matrix *m,
                                   kpca_error *err)
{
    *m = (kpca_matrix){0};
    size_t rows = 0;
    size_t cols = 0;
    kpca_status status = kpca_array_file_shape(file, name, &rows, &cols)
                             ? kpca_matrix_new(m, rows, cols, err)
                             : lacks(name, err);
    if (status == KPCA_OK) {
        status = kpca_array_file_read(file, name, rows, cols, m->data, rows, err);
    }
    if (status != KPCA_OK) {
        kpca_matrix_free(m);
    }
    return status;
}

/* ---- Loading ---- */

/* A whole file in memory. */
typedef struct {
    const kpca_file_format *format;
    const char *bytes;
    size_t length;
    const char *path; /* NULL if the bytes came from the caller. */
} source;

/* True also for the first few bytes of such a file. */
static bool starts_with_magic(const kpca_file_format *format, const char *bytes, size_t length)
{
    return length == 0 ||
           memcmp(bytes, format->magic, kpca_min(length, strlen(format->magic))) == 0;
}

/* The version, or 0 if the first line has none. Sets *next to where the second line starts. */
static int read_version(const source *in, size_t *next)
{
    const size_t start = strlen(in->format->magic);
    int version = 0;
    size_t i = start;
    for (; i < kpca_min(in->length, start + MAX_VERSION_DIGITS) && in->bytes[i] >= '0' &&
           in->bytes[i] <= '9';
         i++) {
        version = 10 * version + (in->bytes[i] - '0');
    }
    *next = i + 1;
    return i < in->length && in->bytes[i] == '\n' ? version : 0;
}

static bool checksum_matches(const source *in)
{
    const size_t checked = in->length - CHECKSUM_BYTES;
    uint32_t stored = 0;
    memcpy(&stored, in->bytes + checked, sizeof stored);
    return le32toh(stored) == crc32_z(0, (const Bytef *)in->bytes, checked);
}

static kpca_status check_envelope(const source *in, int *version, size_t *header, kpca_error *err)
{
    const kpca_file_format *format = in->format;
    const char *subject = in->path ? in->path : "the buffer";
    if (!starts_with_magic(format, in->bytes, in->length)) {
        return kpca_fail(err, KPCA_ERR_INPUT, "%s is not a %s file; give the file that %s wrote",
                         subject, format->noun, format->writer);
    }
    *version = read_version(in, header);
    if (*version > format->version) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s is a newer %s file, of version %d, and this release reads up to "
                         "version %d; upgrade " KPCA_PROGRAM_NAME,
                         subject, format->noun, *version, format->version);
    }
    if (*version == 0 || in->length < *header + CHECKSUM_BYTES || !checksum_matches(in)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "the %s %s is truncated or altered: its checksum does not match; copy it "
                         "again as a binary file, or %s",
                         format->noun, in->path ? in->path : "in memory", format->remedy);
    }
    return KPCA_OK;
}

/* The header and the arrays lie from `start` to `end`. */
static kpca_status read_body(kpca_array_file file, const char *start, const char *end,
                             kpca_file_reader read, void *result, kpca_error *err)
{
    const char *line_end = memchr(start, '\n', (size_t)(end - start));
    if (!line_end || (size_t)(end - line_end - 1) % sizeof(double) != 0) {
        return kpca_fail(err, KPCA_ERR_INPUT, "it is not a header followed by arrays");
    }
    json_t *header = NULL;
    kpca_status status = kpca_json_read(&header, start, (size_t)(line_end - start), 0, err);
    if (status == KPCA_OK && !header) {
        status = kpca_fail(err, KPCA_ERR_INPUT, "its header is not JSON");
    }
    file.header = header;
    file.values = line_end + 1;
    file.count = (size_t)(end - file.values) / sizeof(double);
    if (status == KPCA_OK && file.version >= file.format->first_with_names) {
        status = check_list(&file, err);
    }
    if (status == KPCA_OK) {
        status = read(result, &file, err);
    }
    json_decref(header);
    return status;
}

static kpca_status read_source(const source *in, kpca_file_reader read, void *result,
                               kpca_error *err)
{
    kpca_array_file file = {.format = in->format};
    size_t header = 0;
    kpca_status status = check_envelope(in, &file.version, &header, err);
    if (status != KPCA_OK) {
        return status;
    }
    kpca_error cause = {""};
    status = read_body(file, in->bytes + header, in->bytes + in->length - CHECKSUM_BYTES, read,
                       result, &cause);
    if (status == KPCA_OK || status == KPCA_ERR_MEMORY) {
        return status == KPCA_OK ? KPCA_OK : kpca_out_of_memory(err);
    }
    return kpca_fail(err, KPCA_ERR_INPUT, "the %s %s is not valid: %s; %s", in->format->noun,
                     in->path ? in->path : "in memory", cause.message, in->format->remedy);
}

/* Stops early in a file of another kind. */
static kpca_status read_file(const kpca_file_format *format, const char *path, kpca_text *file,
                             kpca_error *err)
{
    FILE *stream = fopen(path, "rbe");
    int cause = stream ? 0 : errno;
    for (bool more = stream != NULL; more;) {
        char chunk[32768];
        const size_t length = fread(chunk, 1, sizeof chunk, stream);
        cause = ferror(stream) ? errno : 0;
        kpca_text_append(file, chunk, length);
        more = length == sizeof chunk && !file->failed &&
               starts_with_magic(format, file->data, file->length);
    }
    if (stream) {
        (void)fclose(stream);
    }
    if (cause != 0 || !stream) {
        return kpca_fail(err, KPCA_ERR_IO, "cannot read the %s %s: %s; check the path",
                         format->noun, path, strerror(cause));
    }
    return file->failed ? kpca_out_of_memory(err) : KPCA_OK;
}

kpca_status kpca_array_file_load(const kpca_file_format *format, const char *path,
                                 kpca_file_reader read, void *result, kpca_error *err)
{
    kpca_text file = {0};
    kpca_status status = read_file(format, path, &file, err);
    if (status == KPCA_OK) {
        status = read_source(&(source){format, file.data, file.length, path}, read, result, err);
    }
    kpca_text_free(&file);
    return status;
}

kpca_status kpca_array_file_from_bytes(const kpca_file_format *format, const void *bytes,
                                       size_t length, kpca_file_reader read, void *result,
                                       kpca_error *err)
{
    return read_source(&(source){format, bytes, length, NULL}, read, result, err);
}
