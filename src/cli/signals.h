/* Ctrl-C, TERM and HUP end the process at once, by that signal, except while files are written. */
#ifndef KPCA_CLI_SIGNALS_H
#define KPCA_CLI_SIGNALS_H

#include <signal.h>

/* Leaves alone a signal that the caller ignores, as nohup does. */
void kpca_signals_install(void);

/* Until kpca_signals_resume, a signal only sets the flag returned, so that writers can clean up. */
const volatile sig_atomic_t *kpca_signals_defer(void);

/* Ends the process if a signal came meanwhile. */
void kpca_signals_resume(void);

#endif
