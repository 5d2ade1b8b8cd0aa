#include "cli/signals.h"

#include "cli/progress.h"

#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum {
    ENDS_AT_ONCE = 0,
    DEFERS = -1,
    ENDING = -2
};

/* One of the above, or the signal that was deferred. The handler may run on any thread, so it and
 * the main thread agree through this one word. */
static atomic_int state;
static volatile sig_atomic_t interrupted;

_Noreturn static void end_by(int number)
{
    kpca_progress_bar_abandon();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    _exit(128 + number); /* The first process of a container is spared by its own signals. */
}

static void on_signal(int number)
{
    for (int seen = state; seen == DEFERS || seen == ENDS_AT_ONCE; seen = state) {
        if (!atomic_compare_exchange_strong(&state, &seen, seen == DEFERS ? number : ENDING)) {
            continue;
        }
        interrupted = 1;
        if (seen == ENDS_AT_ONCE) {
            end_by(number);
        }
    }
}

void kpca_signals_install(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action = (struct sigaction){.sa_handler = on_signal, .sa_flags = SA_NODEFER};
            (void)sigaction(endings[i], &action, NULL);
        }
    }
    /* A file past its size limit then fails like one on a full disk, and is cleaned up. */
    (void)signal(SIGXFSZ, SIG_IGN);
}

/* Moves from one state to the other, unless a signal has come. */
static void switch_state(int from, int to)
{
    int seen = from;
    while (!atomic_compare_exchange_strong(&state, &seen, to)) {
        if (seen > 0) {
            end_by(seen);
        }
        seen = from; /* Another thread's handler is ending the process. */
    }
}

const volatile sig_atomic_t *kpca_signals_defer(void)
{
    switch_state(ENDS_AT_ONCE, DEFERS);
    return &interrupted;
}

void kpca_signals_resume(void)
{
    switch_state(DEFERS, ENDS_AT_ONCE);
}
