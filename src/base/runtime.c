#include "base/runtime.h"

#include "base/blas.h"
#include "base/blas_memory.h"
#include "base/blas_threads.h"
#include "base/machine.h"
#include "base/matrix.h"
#include "base/memory.h"

#include <stdatomic.h>

struct kpca_call {
    kpca_blas_limit blas_limit;
    size_t reserved_buffers;
    atomic_bool cancelled;
    kpca_error *err;
};

kpca_runtime kpca_runtime_new(size_t threads)
{
    size_t wanted = threads > 0 ? threads : kpca_blas_threads();
    if (threads == 0 && wanted > 1) {
        wanted = kpca_min(wanted, kpca_machine_cores());
    }
    return (kpca_runtime){
        .threads = kpca_min(wanted, kpca_blas_most_callers()), .stage = "working", .to = 1};
}

kpca_status kpca_runtime_begin(kpca_runtime *runtime, size_t threads, kpca_error *err)
{
    *runtime = kpca_runtime_new(threads);
    size_t reserved = 0;
    kpca_status status = kpca_blas_check(kpca_blas_in_use(), err);
    if (status == KPCA_OK) {
        status = kpca_blas_reserve(&runtime->threads, &reserved, err);
    }
    if (status != KPCA_OK) {
        return status;
    }
    runtime->call = kpca_alloc(1, sizeof *runtime->call);
    if (!runtime->call) {
        kpca_blas_release(reserved);
        return kpca_out_of_memory(err);
    }
    runtime->call->blas_limit = kpca_blas_limit_threads(runtime->threads);
    runtime->call->reserved_buffers = reserved;
    runtime->call->err = err;
    return KPCA_OK;
}

void kpca_runtime_end(kpca_runtime *runtime)
{
    if (runtime->call) {
        kpca_blas_lift_limit(runtime->call->blas_limit);
        kpca_blas_release(runtime->call->reserved_buffers);
        free(runtime->call);
        runtime->call = NULL;
    }
}

kpca_runtime kpca_runtime_stage(const kpca_runtime *runtime, const char *stage)
{
    if (runtime->inside_task) {
        return kpca_runtime_hold(runtime, 0);
    }
    kpca_runtime next = *runtime;
    next.stage = stage;
    next.from = 0;
    next.to = 1;
    kpca_progress(&next, 0);
    return next;
}

kpca_runtime kpca_runtime_part(const kpca_runtime *runtime, double from, double to)
{
    kpca_runtime part = *runtime;
    part.from = runtime->from + from * (runtime->to - runtime->from);
    part.to = runtime->from + to * (runtime->to - runtime->from);
    return part;
}

bool kpca_is_cancelled(const kpca_runtime *runtime)
{
    return runtime->call && runtime->call->cancelled;
}

kpca_status kpca_progress(const kpca_runtime *runtime, double done)
{
    if (runtime->progress && !kpca_is_cancelled(runtime)) {
        const double stage_done = runtime->from + done * (runtime->to - runtime->from);
        if (runtime->progress(runtime->listener, runtime->stage, stage_done) && runtime->call) {
            runtime->call->cancelled = true;
            return kpca_cancelled(runtime->call->err);
        }
    }
    return kpca_is_cancelled(runtime) ? KPCA_ERR_CANCELLED : KPCA_OK;
}
