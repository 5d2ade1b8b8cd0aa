# `make wheel` builds the Python package in $(BUILD)/wheel. `make python-test` installs that wheel
# in a scratch folder and tests it there; PYTEST_OPTIONS='-k pickle' picks tests. Without
# SCIPY_ARRAY_API, scikit-learn would skip one of its checks.

PIP = $(PYTHON) -m pip --quiet --disable-pip-version-check

.PHONY: wheel python-test pip-check
wheel: shared-library peers-python
	rm -rf $(BUILD)/wheel
	MAKEFLAGS= KPCA_BUILD='$(BUILD)' \
		$(PIP) wheel --no-build-isolation --no-deps --wheel-dir $(BUILD)/wheel .

python-test: wheel $(PROGRAM)
	site=$$(mktemp -d) && trap 'rm -rf "$$site"' EXIT && \
	$(PIP) install --no-index --no-deps --root-user-action=ignore --target "$$site" \
		$(BUILD)/wheel/*.whl && \
	PYTHONPATH=$$site KPCA_PROGRAM='$(abspath $(PROGRAM))' SCIPY_ARRAY_API=1 \
		$(PYTHON) -m pytest -q $(PYTEST_OPTIONS)

# ROUTES=git picks among the routes that tests/install/every_pip_route.sh lists.
pip-check: peers-python
	PYTHON='$(abspath $(PYTHON))' tests/install/every_pip_route.sh $(ROUTES)
