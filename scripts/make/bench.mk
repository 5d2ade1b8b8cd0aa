# `make validate` and `make bench` run the program on public data, in the folder DATA.
# ROWS=a,b picks parts of either; docs/development.md lists them.

DATA ?= ../shared/data
CORES ?= 2
FILTER_PROTOTYPE ?= $(DATA)/../prototypes/filters.py
READ_TABLE := $(BUILD)/tests/bench/read_table
KERNEL_BLOCKS := $(BUILD)/tests/bench/kernel_blocks
ROWS_OPTION = $(if $(ROWS),--rows $(ROWS))

.PHONY: validate bench
validate: $(PROGRAM) peers-boosting
	@[ -d "$(DATA)" ] || { echo "Set DATA to the folder of public tables." >&2; exit 1; }
	$(PYTHON) scripts/bench/validate.py $(PROGRAM) "$(DATA)" $(ROWS_OPTION)

bench: $(PROGRAM) $(READ_TABLE) $(KERNEL_BLOCKS) libraries wheel peers-r
	@$(REQUIRE) figures bench
	$(PYTHON) scripts/bench/bench.py $(PROGRAM) $(READ_TABLE) "$(DATA)" build/bench \
		--library $(BUILD)/$(SHARED_NAME) --prototype "$(FILTER_PROTOTYPE)" \
		--cores $(CORES) $(ROWS_OPTION) $(if $(QUICK),--quick)

$(READ_TABLE) $(KERNEL_BLOCKS): %: %.o $(INTERNALS)
	$(LINK) -o $@ $^ $(PROGRAM_LIBS)

# The Python and R tools come from conda-forge, in an environment made on first use.
# PEERS=DIR names an environment of your own, which is left as it is.
PEERS ?= build/peers
PYTHON = $(PEERS)/bin/python

peers-%: FORCE
	@$(if $(filter file,$(origin PEERS)),$(PACKAGES) environment $(PEERS) $*)

# Two installs in one environment must not run at once.
peers-boosting: peers-python
peers-r: peers-boosting
