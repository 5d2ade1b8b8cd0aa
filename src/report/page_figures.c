#include "report/page_figures.h"

#include "report/html.h"
#include "report/input.h"

#include <errno.h>

/* Whether a PNG needs the page's whole width. Its own stands in bytes 16 to 19. */
static bool is_wide(const kpca_text *png)
{
    const unsigned char *bytes = (const unsigned char *)png->data;
    return png->length >= 20 && bytes[18] * 256 + bytes[19] > 1400;
}

/* Returns the errno value of a figure that is there but cannot be read, or 0. */
static int add_figures(kpca_text *html, const kpca_figure_output *figures, json_t *summary,
                       const kpca_folder *folder)
{
    size_t shown = 0;
    kpca_text_add(html, "<h2>Figures</h2>\n");
    for (const kpca_figure_output *figure = figures; figure->name; figure++) {
        const kpca_listed_file png = kpca_figure_file(figure->name, &kpca_figure_formats[0]);
        kpca_text image = {0};
        const char *caption = figure->caption_for ? figure->caption_for(summary) : figure->caption;
        const int failure = caption ? kpca_read_file(folder->staging, png.name, &image) : ENOENT;
        if (!failure) {
            kpca_text_add(html, shown++ == 0 ? "<div class=\"figures\">\n" : "");
            kpca_text_printf(html, "<figure%s><figcaption><b>%s.</b> ",
                             is_wide(&image) ? " class=\"wide\"" : "", figure->title);
            kpca_html_fill(html, summary, caption);
            kpca_text_printf(html, "</figcaption>\n<img alt=\"%s\" src=\"data:image/png;base64,",
                             figure->title);
            kpca_html_base64(html, &image);
            kpca_text_add(html, "\"></figure>\n");
        }
        kpca_text_free(&image);
        if (failure && failure != ENOENT) {
            return failure;
        }
    }
    kpca_text_add(html, shown > 0
                            ? "</div>\n"
                            : "<p>None were drawn. With gnuplot installed, run "
                              "<code>kpca-repro plot</code> on this folder to add them.</p>\n");
    return html->failed ? ENOMEM : 0;
}

kpca_status kpca_stage_page(const kpca_folder *folder, const kpca_outputs *outputs, json_t *summary,
                            kpca_error *err)
{
    if (!outputs->page) {
        return KPCA_OK;
    }
    kpca_text figures = {0};
    kpca_text html = {0};
    const int failure = add_figures(&figures, outputs->figures, summary, folder);
    outputs->page(&html, summary, &figures);
    const kpca_status status = failure ? kpca_write_failure(folder->destination, NULL, failure, err)
                                       : kpca_folder_put(folder, KPCA_PAGE_NAME, &html, err);
    kpca_text_free(&figures);
    kpca_text_free(&html);
    return status;
}
