# Each target sets up what it needs in a virtual environment of its own.
PYTHON ?= python3
PIP = -m pip install --quiet --disable-pip-version-check
TORCH = torch==2.13.0
WORDNET ?= /usr/share/wordnet
FLORES ?= $(DATA)/flores200

.PHONY: demo test test-comet lint tables bundle atlas

demo: .venv/ready
	.venv/bin/difficulty-metric demo

# Tests that need an extra, a browser, LaTeX, WordNet or the WMT data skip without it.
# `make test FULL=1` installs the extras too, about 2 GB.
TEST_ENV = $(if $(FULL),.venv-full,.venv)
test: $(TEST_ENV)/ready
	$(TEST_ENV)/bin/python -m pytest $(ARGS)

# unbabel-comet needs numpy 1, so this is also where each dependency's lowest release is tested.
# The tests that are left out are slow, and use no further library.
test-comet: .venv-comet/ready
	.venv-comet/bin/python -m pytest --ignore tests/training --ignore tests/atlas \
	  --ignore tests/cli --ignore tests/test_manual.py --ignore tests/test_limits.py $(ARGS)
	.venv-comet/bin/python -m pytest tests/test_manual.py -k adjust.md $(ARGS)

lint: .venv-full/ready
	.venv-full/bin/ruff check .
	.venv-full/bin/ruff format --check .
	.venv-full/bin/mypy

# DATA is the folder that holds wmt17, panel and so on, and FLORES has a text file for each language.
# Stored calibrations depend on the subword table and the network, so these are for study only:
# ship a changed one only under new names for its features.
tables: .venv-full/ready
	$(if $(DATA),,$(error Set DATA to the folder that holds the WMT editions))
	.venv-full/bin/python scripts/build_common_words.py $(FLORES)
	.venv-full/bin/python scripts/build_wordnet.py $(WORDNET)
	.venv-full/bin/python scripts/build_subwords.py
	.venv-full/bin/python scripts/build_closeness.py $(DATA) $(FLORES)
	.venv-full/bin/python scripts/build_tag_models.py $(DATA)

# Refit the three calibrations, and then the atlas: make bundle DATA=folder
FIT = .venv-full/bin/difficulty-metric fit $(wildcard $(DATA)/wmt*/) $(DATA)/panel $(DATA)/benchmarks \
  --flores $(FLORES) --labels $(DATA)/remedy
bundle: .venv-full/ready
	$(if $(DATA),,$(error Set DATA to the folder that holds the WMT editions))
	$(if $(wildcard $(FLORES)/*.txt),,$(error Set FLORES to the folder that holds FLORES-200's texts))
	for name in surface linguistic neural; do \
	  $(FIT) --estimator $$name --probe google-t5/t5-small \
	    -o difficulty_metric/data/calibrations/$$name.json || exit; \
	done
	.venv-full/bin/python scripts/withhold_slopes.py
	$(MAKE) atlas

# The atlas holds the surface calibration's predictions, so it is rebuilt after that one.
atlas: .venv-full/ready
	$(if $(DATA),,$(error Set DATA to the folder that holds panel, benchmarks and the WMT editions))
	.venv-full/bin/python scripts/build_atlas.py $(DATA)

.venv/ready: setup.cfg
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python $(PIP) -e '.[test]'
	touch $@

.venv-full/ready: setup.cfg
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python $(PIP) $(TORCH)
	$(@D)/bin/python $(PIP) -e '.[ja,ko,neural,dask,evaluate,trainer,torchmetrics,test,dev]'
	touch $@

OLDEST_EXTRAS = comet neural dask evaluate trainer torchmetrics ja ko test
.venv-comet/ready: setup.cfg
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python scripts/lowest_bounds.py $(OLDEST_EXTRAS) > $(@D)/lowest.txt
	$(@D)/bin/python $(PIP) $(TORCH)
	$(@D)/bin/python $(PIP) -c $(@D)/lowest.txt -e ".[$$(echo $(OLDEST_EXTRAS) | tr ' ' ,)]"
	touch $@
