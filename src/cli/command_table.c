#include "cli/syntax.h"

const kpca_command kpca_commands[KPCA_COMMANDS] = {
    [KPCA_EXPERIMENT] =
        {
            .name = "experiment",
            .usage = "[OPTIONS]",
            .summary = "run the paper's experiment",
            .description =
                "Kernel PCA finds the main patterns, or components, in the rows of a table. This "
                "program uses them to predict a column, and says how far the answer can be "
                "trusted. For a table of your own, start with analyze. With no command, it "
                "reproduces the experiment of Yukawa, Müller and Ogino (ICASSP 2018) on centered "
                "and uncentered kernel principal components: draws the five clusters, measures "
                "each of the paper's claims, and writes the numbers as CSV. The paper gives no "
                "formula for the target function psi, so psi is our choice.",
            .examples = {"kpca-repro --n 100 --sigma 0.2",
                         "kpca-repro --trials 200 && kpca-repro plot results",
                         "kpca-repro analyze data.csv --target strength --best"},
        },
    [KPCA_ANALYZE] =
        {
            .name = "analyze",
            .usage = "analyze DATA [OPTIONS]",
            .operands = 1,
            .summary = "report how well a column can be predicted, and from what",
            .description =
                "Reports the error to expect when the target is predicted from the other columns, "
                "which inputs matter, how many components carry the target, and how noisy it is. "
                "Writes CSVs, figures and report.html. DATA is a text table, or - for standard "
                "input. A column is a name, or a number from 1.",
            .examples = {"kpca-repro analyze data.csv --best",
                         "kpca-repro analyze data.csv --target strength --holdout 0.2",
                         "kpca-repro analyze data.csv --sigma per-column --ignore batch,operator",
                         "kpca-repro analyze data.csv --no-target --color batch"},
        },
    [KPCA_FIT] =
        {
            .name = "fit",
            .usage = "fit DATA --model FILE [OPTIONS]",
            .operands = 1,
            .summary = "choose, fit and save a model",
            .description =
                "Learns to predict the target from the other columns, and saves the model in one "
                "file for predict, transform and denoise. It chooses every setting that you do not "
                "give. For the most accurate predictions, add --best. DATA is a text table, or - "
                "for standard input. A column is a name, or a number from 1.",
            .examples = {"kpca-repro fit data.csv --model data.model --best",
                         "kpca-repro fit data.csv --model data.model --sigma 2 --components 40",
                         "kpca-repro fit train.csv --model m.model --estimator ridge --test t.csv"},
        },
    [KPCA_PREDICT] =
        {
            .name = "predict",
            .usage = "predict MODEL DATA [OPTIONS]",
            .operands = 2,
            .summary = "print a model's predictions for new rows",
            .description =
                "Prints CSV with the column prediction: one row for each row of DATA, in order, "
                "and NA where an input is missing, unless the model was fitted with --impute or "
                "--best. For classes it prints the label and, for two, a score that is positive "
                "for the label that sorts last. Several targets get prediction_NAME each. Columns "
                "are found by name if both tables have a header, otherwise by position. If DATA "
                "holds the target, the error goes to standard error. DATA may be - for standard "
                "input.",
            .examples = {"kpca-repro predict data.model new.csv > predictions.csv",
                         "kpca-repro predict data.model new.csv --interval 0.9 --keep id",
                         "head -n 100 new.csv | kpca-repro predict data.model -"},
        },
    [KPCA_TRANSFORM] =
        {
            .name = "transform",
            .usage = "transform MODEL DATA [OPTIONS]",
            .operands = 2,
            .summary = "print the component scores of new rows",
            .description =
                "Prints CSV with the columns pc1, pc2, ...: the scores on the model's components, "
                "at least one, for each row of DATA, in order, and NA where an input is missing. "
                "Columns are found as predict finds them. DATA may be - for standard input.",
            .examples = {"kpca-repro fit data.csv --model two.model --components 2",
                         "kpca-repro transform two.model data.csv > scores.csv"},
        },
    [KPCA_DENOISE] =
        {
            .name = "denoise",
            .usage = "denoise MODEL DATA [OPTIONS]",
            .operands = 2,
            .summary = "print new rows without their noise",
            .description = "Prints CSV with the model's inputs, under their names and in their "
                           "units: for each row of DATA, the point that best matches its kept "
                           "components (its pre-image). Fewer components smooth more. Columns are "
                           "found as predict finds them. DATA may be - for standard input.",
            .examples = {"kpca-repro fit data.csv --model pca.model --no-target --components 8",
                         "kpca-repro denoise pca.model data.csv > clean.csv"},
        },
    [KPCA_FILTER] =
        {
            .name = "filter",
            .usage = "filter DATA [OPTIONS]",
            .operands = 1,
            .summary = "predict each row of a stream, and then learn from it",
            .description = "Prints CSV with the columns target, prediction, lower and upper: one "
                           "line for each row, at once, and from earlier rows alone. One column is "
                           "a series, which is predicted from its own past. In a table, the inputs "
                           "are the other numeric columns. The default filter needs no settings. A "
                           "summary goes to standard error. DATA may be - for standard input.",
            .examples = {"kpca-repro filter series.txt --horizon 10 --out report > predictions.csv",
                         "tail -f sensor.log | kpca-repro filter - --series --state sensor.state",
                         "kpca-repro filter series.txt --algorithm knlms --lags 6 --sigma 0.5"},
        },
    [KPCA_PLOT] =
        {
            .name = "plot",
            .usage = "plot DIR [OPTIONS]",
            .operands = 1,
            .summary = "draw the figures for the results in a folder",
            .description = "Draws the figures for the CSVs that the experiment, analyze or filter "
                           "left in DIR, and saves them there as PNG, SVG and PDF. Needs gnuplot.",
            .examples = {"kpca-repro plot results", "kpca-repro plot results/data"},
        },
};
