/* Draws the figures of a run that is already in its folder. */
#include "report/gnuplot.h"
#include "report/manifest.h"
#include "report/page.h"

static kpca_status read_run(const kpca_folder *folder, kpca_drawing_request *request,
                            kpca_error *err)
{
    kpca_manifest manifest;
    kpca_status status = kpca_manifest_read(folder, &manifest, err);
    if (status == KPCA_OK) {
        status = kpca_manifest_verify(folder, &manifest, err);
    }
    if (status == KPCA_OK) {
        status = kpca_read_summary(folder, &request->summary, err);
    }
    request->parts = kpca_parts_of(manifest.files);
    if (status == KPCA_OK && (!request->summary || request->parts == 0)) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s holds no results: it has no summary.json from kpca-repro; name the "
                         "folder of a run of the experiment or of analyze",
                         folder->destination->directory);
    }
    return status;
}

/* The page of an analysis is written again, now with its figures. */
static kpca_status draw(kpca_folder *folder, const kpca_drawing_request *request,
                        const kpca_runtime *runtime, kpca_error *err)
{
    const kpca_files page = kpca_files_of(request->parts) & kpca_file_bit(KPCA_FILE_PAGE);
    const char *excuse = NULL;
    kpca_status status = kpca_folder_stage(folder, err);
    if (status == KPCA_OK) {
        status = kpca_draw_figures(request, runtime, &excuse, err);
    }
    if (status == KPCA_OK && page) {
        status = kpca_stage_page(folder, request->summary, err);
    }
    if (status == KPCA_OK) {
        const kpca_name_set outgoing = kpca_name_set_of(page, request->parts);
        status = kpca_folder_commit(folder, &outgoing, err);
    }
    return status;
}

kpca_status kpca_plot(const kpca_destination *destination, kpca_text *drawn,
                      const kpca_runtime *runtime, kpca_error *err)
{
    kpca_folder folder;
    kpca_drawing_request request = {.folder = &folder};
    kpca_status status = kpca_folder_open(&folder, destination, err);
    if (status == KPCA_OK) {
        status = read_run(&folder, &request, err);
    }
    const char *separator = "";
    for (size_t i = 0; i < KPCA_FIGURES && status == KPCA_OK; i++) {
        if (kpca_figures[i].parts & request.parts) {
            kpca_text_printf(drawn, "%s%s", separator, kpca_figures[i].name);
            separator = ", ";
        }
    }
    if (status == KPCA_OK) {
        status = drawn->failed ? kpca_out_of_memory(err) : draw(&folder, &request, runtime, err);
    }
    json_decref(request.summary);
    kpca_folder_close(&folder);
    return status;
}
