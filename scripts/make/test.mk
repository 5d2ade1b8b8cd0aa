# `make test` runs every test_*.c and test_*.sh under tests/, several at once with -j.
# ONLY=base picks a folder, and ONLY=base/test_text one test.
# Tests run in the top folder, and find the binary through KPCA_PROGRAM.

# The longest test starts first, so that it does not end up running alone.
TESTS := $(call only,tests/cli/test_allocation.c \
	$(filter-out tests/cli/test_allocation.c,$(call files_named,test_*.c,tests)) \
	$(call files_named,test_*.sh,tests))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(TESTS)))
TEST_RESULTS := $(TESTS:%=$(BUILD)/%.result)
TEST_OBJECTS := $(call objects_of,$(call files_named,*.c,tests))
TEST_LIBS := $(call package_flags,--libs,test)
RUN_TESTS = KPCA_PROGRAM='$(abspath $(PROGRAM))' BUILD='$(BUILD)' scripts/check/run_tests.sh

.PHONY: test test-packages
test: test-packages $(TEST_RESULTS)
	@$(RUN_TESTS) total $(TEST_RESULTS)

test-packages:
	@$(REQUIRE) build library program figures test

$(BUILD)/%.c.result: $(BUILD)/% $(PROGRAM) FORCE
	@$(RUN_TESTS) run $< $@

# Scripts call make on this build, which must have nothing left to do while other tests run.
$(BUILD)/%.sh.result: %.sh $(PROGRAM) libraries manual FORCE
	@mkdir -p $(@D)
	@$(RUN_TESTS) run $< $@

$(TEST_OBJECTS): private KPCA_CPPFLAGS += -Itests $(call package_flags,--cflags,test)
$(BUILD)/tests/%.tidy$(TIDY_STEPS): private KPCA_CPPFLAGS += -Itests
$(TEST_OBJECTS): | test-packages

$(BUILD)/libsupport.a: $(filter $(BUILD)/tests/support/%,$(TEST_OBJECTS))
	rm -f $@
	$(AR) qcs $@ $^

$(TEST_PROGRAMS): %: %.o $(BUILD)/libsupport.a $(INTERNALS)
	$(LINK) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(PROGRAM_LIBS) $(TEST_LIBS)

# The functions that a test takes over, to make each call fail in turn.
$(BUILD)/tests/%/test_allocation: WRAPPED = malloc calloc realloc
$(BUILD)/tests/report/test_folder: WRAPPED = renameat unlinkat

$(BUILD)/tests/cli/test_manual: | manual

-include $(TEST_OBJECTS:.o=.d)

# The three builds of CI. .ci/run repeats the first.
SANITIZERS := -fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all \
	-Wno-pass-failed
GCC_BUILD := BUILD=build/gcc CC=gcc CFLAGS='-O2 -Werror'
SANITIZED_BUILD := BUILD=build/asan CC=clang CFLAGS='-O1 -gline-tables-only -Werror $(SANITIZERS)'
COVERAGE_BUILD := BUILD=build/coverage CC=gcc CFLAGS='-Og --coverage -fprofile-update=atomic'
LEAST_COVERAGE := 90

.PHONY: sanitize coverage
sanitize:
	$(MAKE) test $(if $(ONLY),,fuzz-seeds) $(SANITIZED_BUILD)

coverage:
	[ ! -d build/coverage ] || find build/coverage -name '*.gcda' -delete
	$(MAKE) test $(COVERAGE_BUILD)
	gcovr -j "$$(nproc)" --filter src/ --fail-under-line $(LEAST_COVERAGE) --print-summary --txt \
		--html-details build/coverage/index.html build/coverage/src

# `make fuzz` runs libFuzzer, under ASan and UBSan, on each tests/fuzz/fuzz_NAME.c, starting from
# tests/fuzz/corpus/NAME; `make fuzz-NAME` on one. Inputs that fail are left in build/fuzz.
FUZZ_SECONDS ?= 600
FUZZERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
# A table within the limits may need 2 GB for its cells, and as much for its matrix.
FUZZ_OPTIONS := -timeout=30 -rss_limit_mb=6000 -max_len=4096
fuzz-state: FUZZ_OPTIONS += -max_len=8192

.PHONY: fuzz fuzzers fuzz-seeds $(FUZZERS:%=fuzz-%)
fuzz: $(FUZZERS:%=fuzz-%)

fuzzers:
	$(MAKE) BUILD=build/fuzz CC=clang CFLAGS='-O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS)' \
		$(FUZZERS:%=build/fuzz/fuzz_%)

$(FUZZERS:%=fuzz-%): fuzz-%: fuzzers
	@mkdir -p build/fuzz/corpus/$*
	OMP_NUM_THREADS=1 build/fuzz/fuzz_$* $(FUZZ_OPTIONS) -max_total_time=$(FUZZ_SECONDS) \
		-print_final_stats=1 -artifact_prefix=build/fuzz/$*- build/fuzz/corpus/$* tests/fuzz/corpus/$*

# Runs each seed once, in the build at hand.
fuzz-seeds: $(FUZZERS:%=$(BUILD)/fuzz_%)
	@for name in $(FUZZERS); do \
		$(BUILD)/fuzz_$$name $(FUZZ_OPTIONS) tests/fuzz/corpus/$$name/* >$(BUILD)/seeds.log 2>&1 \
			|| { cat $(BUILD)/seeds.log; exit 1; }; \
	done

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/harness.o $(INTERNALS)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(PROGRAM_LIBS)

# ROUTES=source picks among the routes that tests/install/every_route.sh lists.
.PHONY: install-check blas-check cpu-check cross release-check
install-check:
	BUILD='$(BUILD)' tests/install/every_route.sh $(ROUTES)

blas-check: $(PROGRAM)
	+KPCA_PROGRAM='$(abspath $(PROGRAM))' tests/install/every_blas.sh

# This includes the cross build for 64-bit ARM.
CROSS_CC ?= aarch64-linux-gnu-gcc
cross: cpu-check
cpu-check: $(PROGRAM) $(BUILD)/tests/kernel/test_kernel
	+BUILD='$(BUILD)' CROSS_CC='$(CROSS_CC)' tests/install/every_cpu.sh

# What takes too long for CI. One after another, since each uses all the cores.
release-check:
	$(PACKAGES) install build library program figures test develop deb release debian-python
	$(MAKE) cpu-check
	$(MAKE) tidy TIDY_STEPS=225000
	$(MAKE) install-check
	$(MAKE) pip-check
	$(MAKE) fuzz FUZZ_SECONDS=$(if $(filter file,$(origin FUZZ_SECONDS)),60,$(FUZZ_SECONDS))
	$(MAKE) validate
