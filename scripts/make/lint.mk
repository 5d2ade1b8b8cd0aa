# Static checks. `make format` mends what `make format-check` finds.
# `make tidy ONLY=table` checks one folder of src/ and tests/.

C_FILES = $(sort $(wildcard include/*/*.h scripts/*.c src/*/*.[ch] tests/*/*.[ch]))
SHELL_FILES = $(sort $(wildcard .ci/run scripts/*.sh scripts/*/*.sh tests/*/*.sh))
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/%.tidy,$(wildcard src/$(ONLY)/*.c tests/$(ONLY)/*.c \
	$(if $(filter *,$(ONLY)),scripts/*.c)))
RUFF = $(PEERS)/bin/ruff
CROSS_CC ?= aarch64-linux-gnu-gcc

.PHONY: lint format format-check tidy shellcheck ruff layers typecheck cross
lint: format-check shellcheck ruff layers tidy

format: peers-python
	clang-format -i $(C_FILES)
	$(RUFF) format scripts

format-check: peers-python
	@clang-format --dry-run --Werror $(C_FILES)
	$(RUFF) format --check scripts

shellcheck: $(BUILD)/kpca-repro.bash
	shellcheck --external-sources $(SHELL_FILES) $<

ruff: peers-python
	$(RUFF) check scripts

layers: objects
	scripts/check_layers.sh $(BUILD)

# One file a call: given several, clang-tidy 14 reports va_lists as uninitialized. The object
# stands for the headers that the file includes.
tidy: $(TIDY_STAMPS)
$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@clang-tidy --quiet $< -- $(KPCA_CPPFLAGS) $(CPPFLAGS) $(KPCA_CFLAGS) >$@ 2>&1 \
		|| { cat $@; exit 1; }

typecheck: peers-python
	$(MAKE) objects BUILD=build/gcc CC=gcc CFLAGS='-O2 -Werror'
	$(MAKE) objects BUILD=build/clang CC=clang CFLAGS='-O2 -Werror'
	$(PEERS)/bin/mypy --config-file scripts/mypy.ini

# Compiles without linking, so this machine's headers can stand in for the libraries' ARM ones.
cross:
	$(MAKE) objects BUILD=build/aarch64 CC=$(CROSS_CC) CFLAGS='-O2 -Werror' \
		KPCA_PACKAGE_FLAGS='$(subst -isystem,-idirafter,$(KPCA_PACKAGE_FLAGS))'
