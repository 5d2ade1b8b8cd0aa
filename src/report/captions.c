#include "report/captions.h"

#include "report/findings.h"

const char *kpca_curve_caption(json_t *summary)
{
    if (kpca_class_count(summary) > 0) {
        return "The fit over the rows that it was fitted to. Where it changes sides between two "
               "classes, so does the predicted label.";
    }
    return "The fit over the rows that it was fitted to. About 90% of new rows should fall within "
           "the shaded interval.";
}

const char *kpca_fitted_caption(json_t *summary)
{
    if (kpca_class_count(summary) > 2) {
        return "How often the rows of each class, when left out, were given each label. Right "
               "labels lie on the diagonal.";
    }
    if (kpca_class_count(summary) == 2) {
        return "Each row's score when it was left out of the fit. A row on its own class's side of "
               "the dotted line gets the right label.";
    }
    return "Each row is predicted by a fit that left it out. Good predictions lie along the dotted "
           "line, and about 90% of the grey intervals should reach it.";
}

/* As bars, the figure only repeats the page's table. */
const char *kpca_importance_caption(json_t *summary)
{
    if (!kpca_importance_is_curve(summary)) {
        return NULL;
    }
    return "How much the error rises when an input is shuffled. Neighbours that move together, "
           "such as wavelengths, are shuffled as one band and share one value.";
}

const char *kpca_effects_caption(json_t *summary)
{
    if (kpca_class_count(summary) > 0) {
        return "The average probability of each class when one input is set to a value and the "
               "others stay as they are. This describes the model, and proves no cause.";
    }
    return "The average prediction when one input is set to a value and the others stay as they "
           "are. This describes the model, and proves no cause.";
}

const char *kpca_contributions_caption(json_t *summary)
{
    if (kpca_is_best(summary) && kpca_target_count(summary) == 1) {
        return "Each point is one component's contribution, under the plain Gaussian kernel and "
               "under the learned one. Signal stands above the noise floor, left of the vertical "
               "line at <i>d</i>. A kernel that suits the data needs few components to reach a low "
               "floor.";
    }
    return "Each point is one component's contribution. Signal stands above the noise floor on the "
           "left; the rest scatters at and below the floor. The vertical line is the chosen "
           "<i>d</i>.";
}

const char *kpca_scores_caption(json_t *summary)
{
    if (kpca_target_count(summary) == 0) {
        return "A map of the rows: those that lie close together have similar inputs. The first "
               "uncentered component mostly describes the average row, so the centered map usually "
               "shows more.";
    }
    return "A map of the rows by the two leading centered components. A pattern in the colours "
           "shows that these two already tell the rows apart; without one, later components still "
           "may.";
}
