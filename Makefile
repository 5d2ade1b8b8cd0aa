# `make` builds ./kpca-repro. CC, CPPFLAGS, CFLAGS and LDFLAGS are yours to set.
# BUILD names the folder for objects, so that differently built trees can stand side by side.

CFLAGS ?= -O2 -g
BUILD ?= build/default
PKG_CONFIG ?= pkg-config

PACKAGES := openblas lapacke jansson sleef nlopt zlib
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wcast-qual -Wundef -Wvla

# Without contraction into FMA, seeded draws have the same bits on every platform.
KPCA_CPPFLAGS := -Iinclude -Isrc -I$(BUILD) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
KPCA_CFLAGS := -std=c11 -pthread -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
	-fopenmp-simd $(WARNINGS)
KPCA_LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) -lm -pthread
COMPILE = $(CC) $(KPCA_CPPFLAGS) $(CPPFLAGS) $(KPCA_CFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

sources_in = $(sort $(wildcard $(1:%=src/%/*.c)))
objects_of = $(1:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,base table kernel spectrum regression \
	analysis model))
PROGRAM_OBJECTS := $(call objects_of,$(call sources_in,experiment report cli))
MAIN_OBJECT := $(BUILD)/src/cli/main.o
PROGRAM := $(BUILD)/kpca-repro

.PHONY: all clean
.DELETE_ON_ERROR:
all: kpca-repro

kpca-repro: $(PROGRAM)
	cp -f $< $@

$(PROGRAM): $(PROGRAM_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) -o $@ $^ $(KPCA_LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Only this file may use AVX2; it is entered after a check of the CPU.
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(BUILD)/src/kernel/vector_avx2.o: KPCA_CFLAGS += -mavx2 -mfma
endif

clean:
	rm -rf build kpca-repro

include $(sort $(wildcard scripts/make/*.mk))
-include $(LIBRARY_OBJECTS:.o=.d) $(PROGRAM_OBJECTS:.o=.d)
