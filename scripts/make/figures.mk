# The binary carries the gnuplot scripts, so that it draws wherever it is installed.
# `make figures` draws the last run in results/, or if there is none, 200 trials of the default.
# `make reference` renews the committed run in results/reference/.

FIGURE_SCRIPTS := $(sort $(wildcard scripts/*.gp scripts/*.gpi))

$(BUILD)/src/report/gnuplot.o: $(BUILD)/figure_scripts.h
$(BUILD)/figure_scripts.h: scripts/embed.sh $(FIGURE_SCRIPTS)
	@mkdir -p $(@D)
	@scripts/embed.sh $(FIGURE_SCRIPTS) >$@

.PHONY: figures reference
figures: kpca-repro
	@test -e results/summary.json || ./kpca-repro --trials 200
	./kpca-repro plot results

reference: kpca-repro
	./kpca-repro --quiet --out $(BUILD)/reference
	./kpca-repro plot $(BUILD)/reference
	rm -rf results/reference
	mkdir -p results/reference
	cd $(BUILD)/reference && cp *.csv *.png summary.json '$(CURDIR)/results/reference'
