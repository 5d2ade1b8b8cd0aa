/* The whole program, apart from main so that tests can call it. */
#ifndef KPCA_CLI_CLI_H
#define KPCA_CLI_CLI_H

/* Returns the exit status: 0 done, 1 failed, 2 wrong usage. */
int kpca_cli_run(int argc, const char *const *argv);

#endif
