/* What a run of the binary left, on the terminal and in the scratch folder. */
#ifndef KPCA_TESTS_OUTCOME_H
#define KPCA_TESTS_OUTCOME_H

#include "support/check.h"
#include "support/run.h"
#include "support/scratch.h"

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

/* The run ended with this status, nothing on stdout, and on stderr any notes and warnings, then
 * one line that holds `part`. */
#define assert_refused(result, status, part) check_refused(result, status, part, __FILE__, __LINE__)

/* What stderr holds after its leading notes and warnings. */
const char *after_notes(const char *err);

void check_refused(run_result result, int status, const char *part, const char *file, int line);

/* These take names within the scratch folder. */
const char *file_text(const char *name);
bool file_exists(const char *name);

/* Changes with the name or the contents of anything in the file or folder; 0 if there is none. */
uint64_t fingerprint(const char *name);

/* The characters in the longest line. */
size_t widest_line(const char *text);

/* Makes `script` the gnuplot of any run whose environment has the "PATH=..." returned. */
const char *stand_in_for_gnuplot(const char *script);

#endif
