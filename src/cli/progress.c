#include "cli/progress.h"

#include "base/machine.h"
#include "base/matrix.h"
#include "cli/console.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ERASE_REST "\033[K"
#define FIRST_DRAW_SECONDS 1.0

enum {
    TICK_NANOSECONDS = 200000000,
    BAR_CELLS = 30,
    PATIENCE_MILLISECONDS = 100
};

typedef struct {
    const char *name;
    double done;
    double started, advanced; /* When it began, and when `done` last grew. */
} stage_state;

/* Work may be silent for a minute inside LAPACK, so a thread of its own redraws the bar. */
static struct {
    pthread_t ticker;
    bool running;
    pthread_mutex_t lock; /* Of the next three. */
    pthread_cond_t wake;
    bool stopping;
    stage_state stage;
    atomic_bool drawing, visible;
} bar = {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

static int listen_to_work(void *listener, const char *stage, double done)
{
    (void)listener;
    (void)pthread_mutex_lock(&bar.lock);
    if (strcmp(stage, bar.stage.name) != 0 || (done == 0 && bar.stage.done > 0)) {
        bar.stage = (stage_state){.name = stage, .started = kpca_machine_seconds()};
    }
    if (done > bar.stage.done) {
        bar.stage.done = fmin(done, 1);
        bar.stage.advanced = kpca_machine_seconds();
    }
    (void)pthread_mutex_unlock(&bar.lock);
    return 0;
}

/* Gives up on a terminal whose output is stopped, so that a signal still ends the process. */
static void send(const char *bytes)
{
    struct pollfd terminal = {.fd = STDERR_FILENO, .events = POLLOUT};
    if (poll(&terminal, 1, PATIENCE_MILLISECONDS) > 0) {
        const ssize_t ignored = write(STDERR_FILENO, bytes, strlen(bytes));
        (void)ignored;
    }
}

/* The time left if the stage keeps the pace it had at its last report; else the time spent. */
static void describe_time(const stage_state *stage, char *words, size_t size)
{
    const double spent = kpca_machine_seconds() - stage->started;
    const double left =
        stage->done > 0 ? (stage->advanced - stage->started) / stage->done - spent : 0;
    const double seconds = left > 0 ? ceil(left) : floor(spent);
    (void)snprintf(words, size, "%.0f:%02.0f %s", floor(seconds / 60), fmod(seconds, 60),
                   left > 0 ? "left" : "so far");
}

static void draw(const stage_state *stage)
{
    char time[32];
    describe_time(stage, time, sizeof time);

    /* Room is left for the ^C that the terminal echoes, since a wrapped line cannot be erased. */
    const size_t width = kpca_max(kpca_terminal_width(), 4) - 3;
    const size_t words = strlen(stage->name) + strlen(" [] 100%  00:00 so far");
    const size_t count = kpca_min(BAR_CELLS, width - kpca_min(width, words));
    char cells[BAR_CELLS + 1] = "";
    memset(cells, '.', count);
    memset(cells, '#', (size_t)(stage->done * (double)count));

    char line[160];
    char frame[sizeof line + 8];
    (void)snprintf(line, sizeof line, "%.60s [%s] %3d%%  %s", stage->name, cells,
                   (int)(100 * stage->done), time);
    (void)snprintf(frame, sizeof frame, "\r%.*s" ERASE_REST, (int)width, line);
    if (!atomic_exchange(&bar.drawing, true)) {
        bar.visible = true;
        send(frame);
        bar.drawing = false;
    }
}

static bool in_background(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/* Waits for a tick and copies the stage; false once the bar is stopped. */
static bool next_tick(stage_state *stage)
{
    struct timespec until;
    (void)clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;

    int timed_out = 0;
    (void)pthread_mutex_lock(&bar.lock);
    while (!bar.stopping && !timed_out) {
        timed_out = pthread_cond_timedwait(&bar.wake, &bar.lock, &until);
    }
    const bool going = !bar.stopping;
    *stage = bar.stage;
    (void)pthread_mutex_unlock(&bar.lock);
    return going;
}

static void *run_ticker(void *unused)
{
    const double start = kpca_machine_seconds();
    stage_state stage;
    while (next_tick(&stage)) {
        if (kpca_machine_seconds() - start >= FIRST_DRAW_SECONDS && !in_background()) {
            draw(&stage);
        }
    }
    return unused;
}

void kpca_progress_bar_start(kpca_runtime *runtime)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0)) {
        return;
    }
    bar.stopping = false;
    bar.stage = (stage_state){.name = runtime->stage, .started = kpca_machine_seconds()};

    /* The ticker takes no signal: a handler there would wait for the drawing it interrupted. */
    sigset_t all;
    sigset_t former;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &former);
    bar.running = pthread_create(&bar.ticker, NULL, run_ticker, NULL) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &former, NULL);
    runtime->progress = listen_to_work;
}

static void erase(void)
{
    if (bar.visible) {
        send("\r" ERASE_REST);
        bar.visible = false;
    }
}

void kpca_progress_bar_stop(void)
{
    if (!bar.running) {
        return;
    }
    (void)pthread_mutex_lock(&bar.lock);
    bar.stopping = true;
    (void)pthread_cond_signal(&bar.wake);
    (void)pthread_mutex_unlock(&bar.lock);
    (void)pthread_join(bar.ticker, NULL);
    bar.running = false;
    erase();
}

void kpca_progress_bar_abandon(void)
{
    for (int i = 0; i < PATIENCE_MILLISECONDS && atomic_exchange(&bar.drawing, true); i++) {
        (void)poll(NULL, 0, 1);
    }
    erase();
}
