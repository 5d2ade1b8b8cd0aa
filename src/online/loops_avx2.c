#include "online/loops.h"

#ifdef __x86_64__
#define LANES 4
#define TARGET __attribute__((target("avx2,fma")))
#define LOOP_SET kpca_loops_avx2
#include "online/loops_template.h"
#endif
