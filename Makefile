# `make` builds ./kpca-repro. CC, CPPFLAGS, CFLAGS and LDFLAGS are yours to set.
# BUILD names the folder for objects, so that differently built trees can stand side by side.

CFLAGS ?= -O2 -g
BUILD ?= build/default
PKG_CONFIG ?= pkg-config
ONLY ?= *

VERSION := $(shell sed -n 's/^.define KPCA_VERSION "\(.*\)"/\1/p' include/kpca/kpca.h)
PACKAGES := $(shell scripts/packages.sh modules build)
REQUIRE = CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' scripts/packages.sh require
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wcast-qual -Wundef -Wvla

KPCA_PACKAGE_FLAGS := $(patsubst -I%,-isystem %, \
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
KPCA_CPPFLAGS := -Iinclude -Isrc -I$(BUILD) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	$(KPCA_PACKAGE_FLAGS)
# Without contraction into FMA, seeded draws have the same bits on every platform.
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

.PHONY: all objects clean FORCE
.DELETE_ON_ERROR:
all: kpca-repro
objects: $(LIBRARY_OBJECTS) $(PROGRAM_OBJECTS)

# Compared by content: the copy may come from another BUILD, and be newer.
kpca-repro: $(PROGRAM) FORCE
	@cmp -s $< $@ || cp -f $< $@

# Loading the shared LAPACKE and its three libraries would take a sixth of the default run, so the
# program takes its few wrappers from the archive, where there is one.
LAPACKE := $(or $(wildcard $(shell $(CC) -print-file-name=liblapacke.a 2>/dev/null)),-llapacke)

$(PROGRAM): $(PROGRAM_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) -o $@ $^ $(LAPACKE) $(filter-out -llapacke,$(KPCA_LIBS))

# Every object depends on a record of the flags, which is rewritten only when they change.
FLAGS := $(strip $(COMPILE) $(LDFLAGS) $(KPCA_LIBS))
ifneq ($(FLAGS),$(shell cat $(BUILD)/flags 2>/dev/null))
$(BUILD)/flags: FORCE
endif
$(BUILD)/flags:
	@$(REQUIRE) build
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(FLAGS))' >$@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Only this file may use AVX2; it is entered after a check of the CPU.
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
$(BUILD)/src/kernel/vector_avx2.%: KPCA_CFLAGS += -mavx2 -mfma
endif

clean:
	rm -rf build kpca-repro kpca-repro-*.tar.gz kpca-repro_*.deb

include $(sort $(wildcard scripts/make/*.mk))
-include $(LIBRARY_OBJECTS:.o=.d) $(PROGRAM_OBJECTS:.o=.d)
