#include "cli/blas_setup.h"

#include "base/blas_memory.h"
#include "base/linux.h"
#include "base/machine.h"
#include "base/matrix.h"
#include "base/program.h"
#include "cli/blas_core.h"

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CORE_VARIABLE "OPENBLAS_CORETYPE"
#define REPLACED_CORE_VARIABLE "KPCA_REPLACED_BLAS_CORE" /* Tells --version what happened. */

/* SIZE_MAX unless the variable starts with a positive number. */
static size_t count_in(const char *variable)
{
    const char *value = getenv(variable);
    const long count = value ? strtol(value, NULL, 10) : 0;
    return count > 0 ? (size_t)count : SIZE_MAX;
}

/* Returns only if it fails. */
static void start_again_with(const char *variable, const char *value, char **argv)
{
    const char *program = kpca_program_path();
    if (program && setenv(variable, value, 1) == 0) {
        (void)execv(program, argv);
        (void)unsetenv(variable);
    }
}

/* The variable, if one is set, that OpenBLAS heeds in place of OMP_NUM_THREADS. */
static const char *overriding_variable(void)
{
    static const char *const overriding[] = {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS"};
    for (size_t i = 0; i < 2 && openblas_get_parallel() == KPCA_BLAS_PTHREAD; i++) {
        if (count_in(overriding[i]) != SIZE_MAX) {
            return overriding[i];
        }
    }
    return NULL;
}

_Noreturn static void refuse_to_start(const kpca_error *err)
{
    (void)dprintf(STDERR_FILENO, KPCA_PROGRAM_NAME ": %s\n", err->message);
    _exit(EXIT_FAILURE);
}

void kpca_fit_blas_to_memory_limit(int argc, char **argv, char **environment)
{
    (void)argc;
    if (!kpca_machine_limits_mappings() || openblas_get_parallel() == KPCA_BLAS_SERIAL) {
        return;
    }
    environ = environment; /* The C library has not set it yet. */
    kpca_error err;
    if (!kpca_blas_has_room_for(1)) {
        (void)kpca_blas_no_room(&err);
        refuse_to_start(&err);
    }
    const char *preset = overriding_variable();
    const char *variable = preset ? preset : "OMP_NUM_THREADS";
    const size_t starting = kpca_min(count_in(variable), (size_t)sysconf(_SC_NPROCESSORS_CONF));

    /* Each thread of OpenBLAS's comes with one of ours, and the data get as much room as both. */
    size_t fitting = starting;
    while (fitting > 1 && !kpca_blas_has_room_for(4 * fitting)) {
        fitting--;
    }
    if (fitting < starting && !preset) {
        char count[24];
        (void)snprintf(count, sizeof count, "%zu", fitting);
        start_again_with(variable, count, argv);
    }
    /* They map their buffers in their own time, so those of our threads must fit beside them. */
    if (starting > 1 && !kpca_blas_has_room_for(2 * starting)) {
        kpca_set_message(&err,
                         "the memory limit leaves no room for %zu OpenBLAS threads; set %s=%zu, or "
                         "raise the limit (ulimit -v, ulimit -d)",
                         starting, variable, fitting);
        refuse_to_start(&err);
    }
}

void kpca_choose_blas_core(char **argv)
{
    const kpca_blas *blas = kpca_blas_in_use();
    const char *better = getenv(CORE_VARIABLE) ? NULL : kpca_better_core(blas, kpca_this_cpu());
    if (better && setenv(REPLACED_CORE_VARIABLE, blas->core, 1) == 0) {
        start_again_with(CORE_VARIABLE, better, argv);
    }
}

/* Each build of OpenBLAS heeds only one of these variables. */
static size_t default_threads(void)
{
    const size_t wanted = kpca_min(count_in("OMP_NUM_THREADS"), count_in("OPENBLAS_NUM_THREADS"));
    return kpca_min(wanted, kpca_runtime_new(0).threads);
}

kpca_status kpca_command_runtime_begin(kpca_runtime *runtime, size_t threads, kpca_error *err)
{
    /* The runtime only lowers OpenBLAS's count. New threads would map new buffers. */
    if (threads > (size_t)openblas_get_num_threads() && !kpca_machine_limits_mappings()) {
        openblas_set_num_threads((int)threads);
    }
    return kpca_runtime_begin(runtime, threads > 0 ? threads : default_threads(), err);
}

static void add_core_choice(kpca_text *text)
{
    const char *replaced = getenv(REPLACED_CORE_VARIABLE);
    if (!getenv(CORE_VARIABLE)) {
        kpca_text_add(text, "BLAS core chosen by: OpenBLAS\n");
    } else if (!replaced) {
        kpca_text_add(text, "BLAS core chosen by: " CORE_VARIABLE "\n");
    } else {
        kpca_blas former = *kpca_blas_in_use();
        (void)snprintf(former.core, sizeof former.core, "%s", replaced);
        kpca_text_printf(
            text, "BLAS core chosen by: " KPCA_PROGRAM_NAME ", since OpenBLAS's choice, %s, %s\n",
            former.core,
            kpca_blas_check(&former, NULL) == KPCA_OK ? "is slow on this processor"
                                                      : "miscomputes in this version");
    }
}

void kpca_add_blas_lines(kpca_text *text)
{
    static const char *const builds[] = {[KPCA_BLAS_SERIAL] = "serial",
                                         [KPCA_BLAS_PTHREAD] = "pthread",
                                         [KPCA_BLAS_OPENMP] = "OpenMP"};
    kpca_text_printf(text, "BLAS: %s\n", openblas_get_config());
    kpca_text_printf(text, "BLAS core: %s\n", openblas_get_corename());
    add_core_choice(text);
    kpca_text_printf(text, "BLAS build: %s\n", builds[openblas_get_parallel()]);

    kpca_runtime runtime;
    kpca_error err;
    if (kpca_command_runtime_begin(&runtime, 0, &err) == KPCA_OK) {
        kpca_text_printf(text, "threads: %zu\n", runtime.threads);
    } else {
        kpca_text_printf(text, "cannot compute: %s\n", err.message);
    }
    kpca_runtime_end(&runtime);
}
