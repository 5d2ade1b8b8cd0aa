# The Python and R tools come from conda-forge, in an environment made on first use.
# PEERS=DIR names an environment of your own, which is left as it is.

PEERS ?= build/peers
PYTHON = $(PEERS)/bin/python

peers-%: FORCE
	@$(if $(filter file,$(origin PEERS)),scripts/packages.sh environment $(PEERS) $*)

# Two installs in one environment must not run at once.
peers-r: peers-python
