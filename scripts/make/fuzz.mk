# `make fuzz` runs libFuzzer, under ASan and UBSan, on the table reader and then the model reader;
# `make fuzz-table` and `make fuzz-model` on one. Inputs that fail are left in build/fuzz.

FUZZ_SECONDS ?= 600
FUZZ_BUILD := build/fuzz
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
	-Wno-pass-failed
FUZZ_TARGETS := fuzz-table fuzz-model

.PHONY: fuzz fuzzers $(FUZZ_TARGETS)
fuzz: $(FUZZ_TARGETS)

fuzzers:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' \
		$(FUZZ_TARGETS:fuzz-%=$(FUZZ_BUILD)/fuzz_%)

# A table within the limits may need 2 GB for its cells, and as much for its matrix.
$(FUZZ_TARGETS): fuzz-%: fuzzers
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	OPENBLAS_NUM_THREADS=1 $(FUZZ_BUILD)/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -timeout=30 \
		-rss_limit_mb=6000 -max_len=4096 -print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$*- \
		$(FUZZ_BUILD)/corpus/$* tests/fuzz/corpus/$*

FUZZ_OBJECTS := $(call objects_of,$(wildcard tests/fuzz/*.c))
.SECONDARY: $(FUZZ_OBJECTS)

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/harness.o $(LIBRARY_OBJECTS)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(KPCA_LIBS)

-include $(FUZZ_OBJECTS:.o=.d)
