/* The page's figures, each with how to read it. */
#include "report/input.h"
#include "report/page.h"

#include <errno.h>

static const struct {
    const char *file, *title, *caption;
} FIGURES[] = {
    {"contributions.png", "Which components carry the target",
     "Each point is one component's contribution. Signal stands above the noise floor on the left; "
     "the rest scatters at and below the floor. The vertical line is the chosen <i>d</i>."},
    {"errors.png", "Error against the number of components",
     "The training error only falls as components are added. The leave-one-out error turns upward "
     "once they add more noise than signal; the centered one is least at <i>d</i> from "
     "{centered.components_low} to {centered.components_high}, within one standard error."},
    {"curve.png", "The fitted curve", "The centered fit over the rows that it was fitted to."},
    {"fitted.png", "Predicted against observed",
     "Each row is predicted by the centered fit with its own target left out. For a number, good "
     "predictions lie along the dotted line; for two classes, on their own side of it."},
    {"scores.png", "The first two components",
     "Each row's scores on the two leading centered components, marked by its target. A pattern "
     "shows that these two already carry signal; without one, later components still may."},
    {"spectrum.png", "The spectra",
     "An eigenvalue is how much of the inputs' variation a component holds, as the kernel sees it. "
     "A fast decay means that few components describe the inputs. Centering changes little beyond "
     "the first few."},
    {"width_map.png", "Choosing the width and the components",
     "The centered leave-one-out error for each width tried and each <i>d</i>; brighter is better. "
     "A broad bright region means that the choice is not delicate. Blank cells could not be "
     "computed, or are past the search's end."},
};

int kpca_page_figures(kpca_text *html, json_t *summary, const kpca_folder *folder)
{
    size_t shown = 0;
    kpca_text_add(html, "<h2>Figures</h2>\n");
    for (size_t i = 0; i < sizeof FIGURES / sizeof FIGURES[0]; i++) {
        kpca_text image = {0};
        const int failure = kpca_read_file(folder->staging, FIGURES[i].file, &image);
        if (!failure) {
            kpca_text_add(html, shown++ == 0 ? "<div class=\"figures\">\n" : "");
            kpca_text_printf(html, "<figure><figcaption><b>%s.</b> ", FIGURES[i].title);
            kpca_html_fill(html, summary, FIGURES[i].caption);
            kpca_text_printf(html, "</figcaption>\n<img alt=\"%s\" src=\"data:image/png;base64,",
                             FIGURES[i].title);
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
    return 0;
}
