#include "cli/blas_setup.h"
#include "cli/cli.h"

/* The loader calls the functions in this section before it initializes any library. */
__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(
    int, char **, char **) = kpca_fit_blas_to_memory_limit;

int main(int argc, char **argv)
{
    kpca_choose_blas_core(argv);
    return kpca_cli_run(argc, (const char *const *)argv);
}
