/* Draws the figures of a run that is already in its folder. */
#include "report/earlier_run.h"
#include "report/gnuplot.h"
#include "report/manifest.h"
#include "report/page_figures.h"
#include "report/report.h"

static kpca_status read_run(const kpca_folder *folder, kpca_earlier_run *run, kpca_error *err)
{
    const kpca_status status = kpca_earlier_run_read(folder, run, err);
    if (status == KPCA_OK && !run->outputs) {
        return kpca_fail(err, KPCA_ERR_INPUT,
                         "%s holds no results: it has no summary.json from kpca-repro; name the "
                         "folder of a run of the experiment, analyze or filter",
                         folder->destination->directory);
    }
    return status == KPCA_OK ? kpca_earlier_run_verify(folder, run, err) : status;
}

static kpca_status list_figures(const kpca_earlier_run *run, kpca_text *names, kpca_error *err)
{
    const char *separator = "";
    for (const kpca_figure_output *figure = run->outputs->figures; figure->name; figure++) {
        if (kpca_figure_applies(figure, &run->written)) {
            kpca_text_printf(names, "%s%s", separator, figure->name);
            separator = ", ";
        }
    }
    kpca_text_add(names, "");
    return names->failed ? kpca_out_of_memory(err) : KPCA_OK;
}

/* The page is written again, now with its figures. A folder that has no list gets none, so that its
 * tables can be edited and drawn again. */
static kpca_status draw(kpca_folder *folder, const kpca_earlier_run *run,
                        const kpca_runtime *runtime, kpca_error *err)
{
    kpca_file_list replaced = {0};
    kpca_file_list_add_figures(&replaced, run->outputs, &run->written);
    if (run->outputs->page) {
        kpca_file_list_add(&replaced, KPCA_PAGE_NAME, 0);
    }
    kpca_status status = kpca_check_names_are_free(folder, run, &replaced, err);
    if (status == KPCA_OK) {
        status = kpca_folder_stage(folder, err);
    }
    if (status == KPCA_OK) {
        const kpca_drawing_request request = {.folder = folder,
                                              .summary = run->summary,
                                              .outputs = run->outputs,
                                              .tables = &run->written};
        const char *note_code = NULL;
        status = kpca_draw_figures(&request, runtime, &note_code, err);
    }
    if (status == KPCA_OK) {
        status = kpca_stage_page(folder, run->outputs, run->summary, err);
    }
    if (status == KPCA_OK && run->has_list) {
        status = kpca_manifest_stage(folder, &run->written, &replaced, err);
        kpca_file_list_add(&replaced, KPCA_MANIFEST_NAME, 0);
    }
    return status == KPCA_OK ? kpca_folder_commit(folder, &replaced, err) : status;
}

kpca_status kpca_plot(const kpca_destination *destination, kpca_text *drawn,
                      const kpca_runtime *runtime, kpca_error *err)
{
    kpca_folder folder;
    kpca_earlier_run run = {0};
    kpca_status status = kpca_folder_open(&folder, destination, err);
    if (status == KPCA_OK) {
        status = read_run(&folder, &run, err);
    }
    if (status == KPCA_OK) {
        status = list_figures(&run, drawn, err);
    }
    if (status == KPCA_OK) {
        status = draw(&folder, &run, runtime, err);
    }
    json_decref(run.summary);
    kpca_folder_close(&folder);
    return status;
}
