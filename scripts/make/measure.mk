# `make validate` and `make bench` run the program on public data, in the folder DATA.
# ROWS=a,b picks parts of either; docs/development.md lists them.

DATA ?= ../shared/data
CORES ?= 2
READ_TABLE := $(BUILD)/tests/bench/read_table
ROWS_OPTION = $(if $(ROWS),--rows $(ROWS))

.PHONY: validate bench
validate: $(PROGRAM) peers-python
	@[ -d "$(DATA)" ] || { echo "Set DATA to the folder of public tables." >&2; exit 1; }
	$(PYTHON) scripts/measure/validate.py $(PROGRAM) "$(DATA)" $(ROWS_OPTION)

bench: $(PROGRAM) $(READ_TABLE) peers-r
	@$(REQUIRE) figures bench
	$(PYTHON) scripts/measure/bench.py $(PROGRAM) $(READ_TABLE) "$(DATA)" build/bench \
		--cores $(CORES) $(ROWS_OPTION) $(if $(QUICK),--quick)

$(READ_TABLE): $(READ_TABLE).o $(LIBRARY_OBJECTS)
	$(LINK) -o $@ $^ $(KPCA_LIBS)

-include $(READ_TABLE).d
