#include "report/catalog.h"

#include <stdio.h>
#include <string.h>

enum {
    EVERY_RUN = KPCA_PART_EXPERIMENT | KPCA_PART_ANALYSIS
};

static const struct {
    const char *name;
    unsigned parts;
} FILES[KPCA_FILES] = {
    [KPCA_FILE_TRAIN] = {"train.csv", KPCA_PART_EXPERIMENT},
    [KPCA_FILE_TEST] = {"test.csv", KPCA_PART_EXPERIMENT},
    [KPCA_FILE_TRAIN_TRUTH] = {"train_truth.csv", KPCA_PART_EXPERIMENT},
    [KPCA_FILE_PSI] = {"psi.csv", KPCA_PART_EXPERIMENT},
    [KPCA_FILE_SPECTRUM] = {"spectrum.csv", EVERY_RUN},
    [KPCA_FILE_CONTRIBUTIONS] = {"contributions.csv", EVERY_RUN},
    [KPCA_FILE_ERRORS] = {"errors.csv", EVERY_RUN},
    [KPCA_FILE_MARKS] = {"figure_marks.csv", EVERY_RUN},
    [KPCA_FILE_TRIALS] = {"trials.csv", KPCA_PART_TRIALS},
    [KPCA_FILE_SPECTRUM_BANDS] = {"spectrum_bands.csv", KPCA_PART_TRIALS},
    [KPCA_FILE_ERROR_BANDS] = {"error_bands.csv", KPCA_PART_TRIALS},
    [KPCA_FILE_WIDTHS] = {"widths.csv", KPCA_PART_ANALYSIS},
    [KPCA_FILE_WIDTH_MAP] = {"width_map.csv", KPCA_PART_SCAN},
    [KPCA_FILE_FITTED] = {"fitted.csv", KPCA_PART_ANALYSIS},
    [KPCA_FILE_SCORES] = {"component_scores.csv", KPCA_PART_ANALYSIS},
    [KPCA_FILE_CURVE] = {"fitted_curve.csv", KPCA_PART_CURVE},
    [KPCA_FILE_POINTS] = {"curve_rows.csv", KPCA_PART_CURVE},
    [KPCA_FILE_PAGE] = {"report.html", KPCA_PART_ANALYSIS},
    [KPCA_FILE_SUMMARY] = {"summary.json", EVERY_RUN},
};

const kpca_drawing kpca_figures[KPCA_FIGURES] = {
    {.name = "fig1", .parts = KPCA_PART_EXPERIMENT},
    {.name = "fig2", .parts = KPCA_PART_EXPERIMENT},
    {.name = "fig3", .parts = KPCA_PART_EXPERIMENT},
    {.name = "fig3a", .parts = KPCA_PART_EXPERIMENT},
    {.name = "fig3b", .parts = KPCA_PART_EXPERIMENT},
    {.name = "contributions", .parts = EVERY_RUN},
    {.name = "trials", .parts = KPCA_PART_TRIALS},
    {.name = "spectrum", .parts = KPCA_PART_ANALYSIS},
    {.name = "errors", .parts = KPCA_PART_ANALYSIS},
    {.name = "width_map", .parts = KPCA_PART_SCAN},
    {.name = "fitted", .parts = KPCA_PART_ANALYSIS},
    {.name = "scores", .parts = KPCA_PART_ANALYSIS},
    {.name = "curve", .parts = KPCA_PART_CURVE},
};

const kpca_format kpca_formats[KPCA_FORMATS] = {
    {"png", "IEND\xAE\x42\x60\x82"}, {"svg", "</svg>"}, {"pdf", "%%EOF"}};

const char *kpca_result_name(kpca_file file)
{
    return FILES[file].name;
}

kpca_files kpca_files_of(unsigned parts)
{
    kpca_files files = 0;
    for (kpca_file file = 0; file < KPCA_FILES; file++) {
        if (FILES[file].parts & parts) {
            files |= kpca_file_bit(file);
        }
    }
    return files;
}

/* One file stands for each part, so that a folder from a version that wrote fewer is known too. */
unsigned kpca_parts_of(kpca_files files)
{
    static const kpca_file signs[] = {KPCA_FILE_TRAIN_TRUTH, KPCA_FILE_TRIALS, KPCA_FILE_FITTED,
                                      KPCA_FILE_WIDTH_MAP, KPCA_FILE_CURVE};
    unsigned parts = 0;
    for (size_t i = 0; i < sizeof signs / sizeof signs[0]; i++) {
        if (kpca_files_have(files, signs[i])) {
            parts |= FILES[signs[i]].parts;
        }
    }
    return parts;
}

kpca_name_set kpca_name_set_of(kpca_files files, unsigned figure_parts)
{
    kpca_name_set names = {0};
    for (size_t i = 0; i < KPCA_FIGURES; i++) {
        for (size_t f = 0; f < KPCA_FORMATS && (kpca_figures[i].parts & figure_parts); f++) {
            (void)snprintf(names.items[names.count++], KPCA_NAME_SIZE, "%s.%s",
                           kpca_figures[i].name, kpca_formats[f].extension);
        }
    }
    for (kpca_file file = 0; file < KPCA_FILES; file++) {
        if (kpca_files_have(files, file)) {
            kpca_name_set_add(&names, FILES[file].name);
        }
    }
    return names;
}

void kpca_name_set_add(kpca_name_set *names, const char *name)
{
    (void)snprintf(names->items[names->count++], KPCA_NAME_SIZE, "%s", name);
}

bool kpca_name_set_has(const kpca_name_set *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return true;
        }
    }
    return false;
}
