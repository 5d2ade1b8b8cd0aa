#include "cli/cli.h"

int main(int argc, char **argv)
{
    return kpca_cli_run(argc, (const char *const *)argv);
}
