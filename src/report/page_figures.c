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

/* Where no font has a character, gnuplot blots out the whole PNG. Its usual font lacks the scripts
 * of Asia and emoji, whose UTF-8 starts with one of these bytes. */
static bool needs_more_fonts(const kpca_text *svg)
{
    for (size_t i = 0; i < svg->length; i++) {
        const unsigned char byte = (unsigned char)svg->data[i];
        if (byte == 0xE0 || byte == 0xE1 || byte >= 0xE3) {
            return true;
        }
    }
    return false;
}

/* The browser draws an SVG's text with its own fonts. */
static void add_image(kpca_text *html, const char *title, const kpca_text *png,
                      const kpca_text *svg)
{
    const bool as_svg = needs_more_fonts(svg);
    kpca_text_printf(html, "<img alt=\"%s\" src=\"data:image/%s;base64,", title,
                     as_svg ? "svg+xml" : "png");
    kpca_html_base64(html, as_svg ? svg : png);
    kpca_text_add(html, "\">");
}

static int read_figure(const kpca_folder *folder, const char *name, size_t format, kpca_text *image)
{
    const kpca_listed_file file = kpca_figure_file(name, &kpca_figure_formats[format]);
    return kpca_read_file(folder->staging, file.name, image);
}

/* Returns the errno value of a figure that is there but cannot be read, or 0. */
static int add_figures(kpca_text *html, const kpca_figure_output *figures, json_t *summary,
                       const kpca_folder *folder)
{
    size_t shown = 0;
    kpca_text_add(html, "<h2>Figures</h2>\n");
    for (const kpca_figure_output *figure = figures; figure->name; figure++) {
        kpca_text png = {0}, svg = {0};
        const char *caption = figure->caption_for ? figure->caption_for(summary) : figure->caption;
        int failure = caption ? read_figure(folder, figure->name, KPCA_PNG, &png) : ENOENT;
        failure = failure ? failure : read_figure(folder, figure->name, KPCA_SVG, &svg);
        if (!failure) {
            kpca_text_add(html, shown++ == 0 ? "<div class=\"figures\">\n" : "");
            kpca_text_printf(html, "<figure%s><figcaption><b>%s.</b> ",
                             is_wide(&png) ? " class=\"wide\"" : "", figure->title);
            kpca_html_fill(html, summary, caption);
            kpca_text_add(html, "</figcaption>\n");
            add_image(html, figure->title, &png, &svg);
            kpca_text_add(html, "</figure>\n");
        }
        kpca_text_free(&png);
        kpca_text_free(&svg);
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
