/* The program's name, as it stands in messages and in the files it writes. */
#ifndef KPCA_BASE_PROGRAM_H
#define KPCA_BASE_PROGRAM_H

#define KPCA_PROGRAM_NAME "kpca-repro"

#endif
