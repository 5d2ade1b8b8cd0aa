# Static checks. `make format` mends what `make format-check` finds.
# `make tidy ONLY=base` checks one folder of src/ and tests/.

C_FILES := $(call files_named,*.[ch],include scripts src tests)
SHELL_FILES = .ci/run $(call files_named,*.sh,scripts tests)
TIDY_FILES = $(call only,$(filter %.c,$(C_FILES)))
PYTHON_FOLDERS := python scripts tests
RUFF = $(PEERS)/bin/ruff

.PHONY: lint format format-check tidy shellcheck ruff layers typecheck
lint: format-check shellcheck ruff layers tidy

format: peers-python
	clang-format -i $(C_FILES)
	$(RUFF) format $(PYTHON_FOLDERS)

format-check: peers-python
	@clang-format --dry-run --Werror $(C_FILES)
	$(RUFF) format --check $(PYTHON_FOLDERS)

shellcheck: $(BUILD)/kpca-repro.bash
	shellcheck --external-sources $(SHELL_FILES) $<

ruff: peers-python
	$(RUFF) check $(PYTHON_FOLDERS)

layers: objects
	scripts/check/check_layers.sh $(BUILD)

# The analyzer's search through each function is most of clang-tidy's time, so it gets a budget of
# steps. `make release-check` gives it clang's own, which is 225000.
TIDY_STEPS ?= 20000

# One file a call: given several, clang-tidy 14 reports va_lists as uninitialized. The object
# stands for the headers that the file includes.
tidy: $(TIDY_FILES:%.c=$(BUILD)/%.tidy$(TIDY_STEPS))
$(BUILD)/%.tidy$(TIDY_STEPS): %.c $(BUILD)/%.o .clang-tidy
	@clang-tidy --quiet $< -- $(KPCA_CPPFLAGS) $(CPPFLAGS) $(KPCA_CFLAGS) \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STEPS) >$@ 2>&1 || { cat $@; exit 1; }
.SECONDARY: $(call objects_of,$(TIDY_FILES))

typecheck: peers-python
	$(MAKE) objects $(GCC_BUILD)
	$(MAKE) objects $(SANITIZED_BUILD)
	$(PEERS)/bin/mypy
