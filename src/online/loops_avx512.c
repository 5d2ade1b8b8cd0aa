#include "online/loops.h"

#ifdef __x86_64__
#define LANES 8
#define TARGET __attribute__((target("avx512f,fma")))
#define LOOP_SET kpca_loops_avx512
#include "online/loops_template.h"
#endif
