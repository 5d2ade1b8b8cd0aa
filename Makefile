# `make` builds ./kpca-repro. CC, CPPFLAGS, CFLAGS and LDFLAGS are yours to set.
# BUILD names the folder for objects, so that differently built trees can stand side by side.

CFLAGS ?= -O2 -g
BUILD ?= build/default
PKG_CONFIG ?= pkg-config

# Activating conda-forge's compiler sets BUILD to the name of the platform.
ifeq ($(BUILD),$(CONDA_TOOLCHAIN_BUILD))
BUILD := build/conda
endif

VERSION := $(shell sed -n 's/^.define KPCA_VERSION "\(.*\)"/\1/p' include/kpca/kpca.h)
PACKAGES := scripts/packaging/packages.sh
REQUIRE = CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' $(PACKAGES) require
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wcast-qual -Wundef -Wvla

# $(call package_flags,--cflags or --libs,GROUPS), for groups of scripts/packaging/packages.txt.
package_flags = $(shell $(PKG_CONFIG) $1 $$($(PACKAGES) modules $2) 2>/dev/null)

KPCA_PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(call package_flags,--cflags,library program))
KPCA_CPPFLAGS := -Iinclude -Isrc -I$(BUILD) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	$(KPCA_PACKAGE_FLAGS)
# Without contraction into FMA, seeded draws have the same bits on every platform.
KPCA_CFLAGS := -std=c11 -pthread -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
	-fopenmp-simd $(WARNINGS)
# LAPACKE has no pkg-config module in conda-forge.
LIBRARY_LIBS := -llapacke $(call package_flags,--libs,library) -lm -ldl -pthread
PROGRAM_LIBS := $(call package_flags,--libs,program) $(LIBRARY_LIBS)
COMPILE = $(CC) $(KPCA_CPPFLAGS) $(CPPFLAGS) $(KPCA_CFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) -Wl,--as-needed $(LDFLAGS)

# Folders of src/, with their sub-folders. The other folders belong to the program alone.
LIBRARY_FOLDERS := base kernel spectrum regression model select diagnose online api

files_named = $(sort $(shell find $2 -name '$1'))
# $(call only,FILES): those that ONLY picks, as in ONLY=base or ONLY='csv/guess cli/test_usage'.
only = $(if $(ONLY),$(filter $(foreach top,src tests,$(foreach end,/% .%, \
	$(addprefix $(top)/,$(addsuffix $(end),$(ONLY))))),$1),$1)
objects_of = $(1:%.c=$(BUILD)/%.o)
OBJECTS := $(call objects_of,$(call files_named,*.c,src))
LIBRARY_OBJECTS := $(filter $(addsuffix /%,$(LIBRARY_FOLDERS:%=$(BUILD)/src/%)),$(OBJECTS))
MAIN_OBJECT := $(BUILD)/src/cli/main.o
INTERNALS := $(BUILD)/libinternals.a
PROGRAM := $(BUILD)/kpca-repro
SONAME := libkpca.so.$(firstword $(subst ., ,$(VERSION)))
SHARED_NAME := libkpca.so.$(VERSION)

.PHONY: all objects libraries shared-library figures reference clean FORCE
.DELETE_ON_ERROR:
all: kpca-repro libraries
objects: $(OBJECTS)
libraries: $(BUILD)/libkpca.a shared-library
shared-library: $(BUILD)/$(SHARED_NAME)

# Compared by content: the copy may come from another BUILD, and be newer.
kpca-repro: $(PROGRAM) FORCE
	@cmp -s $< $@ || cp -f $< $@

# Loading the shared LAPACKE and its three libraries would take a sixth of the default run, so the
# program takes its few wrappers from the archive, where there is one.
LAPACKE := $(or $(wildcard $(shell $(CC) -print-file-name=liblapacke.a 2>/dev/null)),-llapacke)

# From all the objects, so that two functions of one name are an error.
$(PROGRAM): $(OBJECTS)
	$(LINK) -o $@ $^ $(LAPACKE) $(filter-out -llapacke,$(PROGRAM_LIBS))

# The tests take from this archive only the objects that they use.
$(INTERNALS): $(filter-out $(MAIN_OBJECT),$(OBJECTS))
	rm -f $@
	$(AR) qcs $@ $^

# Both forms of libkpca export only the KPCA_API functions of include/kpca.
$(BUILD)/$(SHARED_NAME): $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--exclude-libs,ALL -o $@ $^ $(LIBRARY_LIBS)

# In an archive, hidden symbols stay global unless the objects are first joined into one.
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
$(BUILD)/libkpca.o: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib -o $@ $^
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/libkpca.a: $(BUILD)/libkpca.o
	rm -f $@
	$(AR) qcs $@ $^

# Every object depends on a record of the flags, which is rewritten only when they change.
FLAGS := $(strip $(COMPILE) $(LDFLAGS) $(PROGRAM_LIBS))
ifneq ($(FLAGS),$(shell cat $(BUILD)/flags 2>/dev/null))
$(BUILD)/flags: FORCE
endif
$(BUILD)/flags:
	@$(REQUIRE) build library $(if $(filter shared-library,$(MAKECMDGOALS)),,program)
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(FLAGS))' >$@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Only these files may use AVX; they are entered after a check of the CPU.
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
$(BUILD)/src/kernel/vector_avx2.%: KPCA_CFLAGS += -mavx2 -mfma
$(BUILD)/src/kernel/vector_avx512.%: KPCA_CFLAGS += -mavx512f -mfma
endif

# A filter's inner loops choose their own instructions, and may fuse a product with a sum.
$(BUILD)/src/online/loops_avx%: private KPCA_CFLAGS += -ffp-contract=fast

# The binary carries the gnuplot scripts, so that it draws wherever it is installed.
FIGURE_SCRIPTS := $(sort $(wildcard scripts/figures/*.gp scripts/figures/*.gpi))
$(BUILD)/src/report/gnuplot.o: $(BUILD)/figure_scripts.h
$(BUILD)/figure_scripts.h: scripts/figures/embed.sh $(FIGURE_SCRIPTS)
	@mkdir -p $(@D)
	@$^ >$@

# Draws the last run in results/, or if there is none, 200 trials of the default and its streams.
figures: kpca-repro
	@test -e results/summary.json || ./kpca-repro --trials 200 --online
	./kpca-repro plot results

# Renews the committed run in results/reference/.
reference: kpca-repro
	./kpca-repro --quiet --out $(BUILD)/reference
	./kpca-repro plot $(BUILD)/reference
	rm -rf results/reference
	mkdir -p results/reference
	cd $(BUILD)/reference && cp *.csv *.png summary.json '$(CURDIR)/results/reference'

clean:
	rm -rf build kpca-repro kpca-repro-*.tar.gz kpca-repro_*.deb

include $(sort $(wildcard scripts/make/*.mk))
-include $(OBJECTS:.o=.d)
