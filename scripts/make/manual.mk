# `make manual` writes the man page and the bash completion from the tables in src/cli;
# `make option-list` brings docs/commands.md up to date with them. The generator runs on this
# machine, so CC_FOR_BUILD compiles it, whatever CC compiles for.

CC_FOR_BUILD ?= $(if $(shell command -v cc),cc,$(CC))
MANUAL_GENERATOR := $(BUILD)/generate-manual

$(MANUAL_GENERATOR): scripts/manual.c src/cli/command_table.c src/cli/option_table.c \
		src/cli/syntax.h
	@mkdir -p $(@D)
	$(CC_FOR_BUILD) -std=c11 -D_GNU_SOURCE -Isrc $(WARNINGS) -o $@ $(filter %.c,$^)

$(BUILD)/kpca-repro.1: docs/kpca-repro.1.in $(MANUAL_GENERATOR) include/kpca/kpca.h
	sed 's/@VERSION@/$(VERSION)/' $< | $(MANUAL_GENERATOR) man >$@

$(BUILD)/kpca-repro.bash: scripts/completion.bash.in $(MANUAL_GENERATOR)
	$(MANUAL_GENERATOR) bash <$< >$@

.PHONY: manual option-list
manual: $(BUILD)/kpca-repro.1 $(BUILD)/kpca-repro.bash

option-list: $(MANUAL_GENERATOR)
	$(MANUAL_GENERATOR) markdown <docs/commands.md >$(BUILD)/commands.md
	cp $(BUILD)/commands.md docs/commands.md

$(BUILD)/tests/cli/test_manual: | manual
