/* A program of release 1.0's time. It sees that release's header alone, calls all that is in it,
 * and names the first thing that is no longer true. Never adapt it to a later library.
 * usage: released_caller MODEL_TO_WRITE */
#include "../fixtures/kpca_1_0.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define expect(condition) check(condition, #condition)

static void check(int holds, const char *condition)
{
    if (!holds) {
        (void)fprintf(stderr, "not true: %s\n", condition);
        exit(1);
    }
}

static int near(double value, double expected)
{
    return fabs(value - expected) < 1e-9;
}

/* The eigenvalues and scores of x = 0, 1, 3 at sigma 1, and then of the new row x = 2. */
static void read_model(const kpca_model *model)
{
    const double x[] = {1, 2};
    double out[4];
    size_t count = 0;
    kpca_error err;
    expect(kpca_model_inputs(model) == 1 && kpca_model_sigma(model) == 1);
    expect(kpca_model_components(model) == 2 && kpca_model_scores(model) == 2);
    expect(kpca_model_missing_trace(model) == 0);
    expect(near(kpca_model_eigenvalues(model, &count)[0], 1.1117093966) && count == 2);
    expect(near(kpca_model_contributions(model, &count)[0], 2.2156669735 / sqrt(1.1117093966)));
    expect(kpca_predict(model, x, 1, 1, out, &err) == KPCA_OK && near(out[0], 1001));
    expect(kpca_transform(model, x, 2, 1, out, &err) == KPCA_OK);
    expect(near(out[2], 0.3471623873) && near(out[3], 0.4325804832));
    expect(kpca_predict(model, x, 1, 2, out, &err) == KPCA_ERR_INPUT && strlen(err.message) > 0);
}

int main(int argc, char **argv)
{
    /* Later fields of the options would lie on these bytes, which are not the library's to touch or
     * to believe. */
    struct {
        kpca_options options;
        unsigned char after[256];
    } memory;
    memset(&memory, 0xFF, sizeof memory);
    kpca_options_init(&memory.options, sizeof memory.options);
    expect(argc == 2 && strncmp(kpca_version(), "1.", 2) == 0);
    expect(memory.after[0] == 0xFF && memory.options.seed == 1 && memory.options.components == -1);
    memory.options.sigma = 1;
    memory.options.standardize = 0;
    memory.options.components = 2;

    const double x[] = {0, 1, 3};
    const double y[] = {1000, 1001, 1003};
    kpca_model *model = NULL;
    expect(kpca_fit(x, 3, 1, y, &memory.options, &model, NULL) == KPCA_OK);
    read_model(model);
    expect(kpca_model_save(model, argv[1], NULL) == KPCA_OK);
    kpca_model_free(model);
    expect(kpca_model_load(argv[1], &model, NULL) == KPCA_OK);
    read_model(model);
    kpca_model_free(model);
    memory.options.rho = -1;
    expect(kpca_fit(x, 3, 1, y, &memory.options, &model, NULL) == KPCA_ERR_USAGE && !model);
    return 0;
}
