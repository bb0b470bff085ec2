VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
READY := .venv/.installed

# Notebooks run in the environment's own kernel, and store no progress bars.
IN_VENV := PATH="$(CURDIR)/$(BIN):$$PATH" JUPYTER_PREFER_ENV_PATH=1
QUIET := $(IN_VENV) TQDM_DISABLE=1

.PHONY: book test test-newest test-wheel benchmark lab student notebooks pins

book: $(READY)
	$(QUIET) $(BIN)/jupyter-book build . --all -nW --keep-going

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -X warn_default_encoding -m pytest
	GEOCLASS_DATA=furniture $(QUIET) $(BIN)/pytest --nbval --nbval-current-env notebooks/*.ipynb
	GEOCLASS_DATA=furniture $(MAKE) book
	$(IN_VENV) $(BIN)/pytest tests/browser

# pytest on the newest versions that pyproject.toml admits. Needs uv.
test-newest:
	uv run --python $(VERSION) --isolated --no-project --with-editable '.[book,test]' python -m pytest

# The command, installed alone from a wheel built from the sdist, in another folder. Needs uv.
test-wheel:
	uv build --clear --out-dir _build/dist
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && cd "$$folder" && \
	uv venv --python $(VERSION) && uv pip install --python .venv "$(CURDIR)"/_build/dist/*.whl && \
	printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n' > a.obj && \
	.venv/bin/geoclass classify a.obj && \
	GEOCLASS_CACHE=cache .venv/bin/geoclass reproduce --data furniture

# Time every feature beside its peers, for the page on speed. For one job: ONLY=alpha.plane
DATA := modelnet10
benchmark: $(READY)
	$(BIN)/python -m pip install --constraint pins.txt --requirement tests/benchmarks/peers.txt
	$(IN_VENV) $(BIN)/python tests/benchmarks/speed.py $(DATA) book/results/speed.json $(if $(ONLY),--only $(ONLY))

lab: $(READY)
	$(IN_VENV) $(BIN)/jupyter lab --notebook-dir=. notebooks/01_shapes.ipynb

student: $(READY)
	$(BIN)/python book/_tools/student_copy.py

# Rewrite each .ipynb from its .py, with fresh outputs on the built-in data.
# For one chapter: make notebooks ONLY=05
notebooks: $(READY)
	$(BIN)/jupytext --to ipynb --update notebooks/$(ONLY)*.py
	GEOCLASS_DATA=furniture $(QUIET) $(BIN)/jupyter nbconvert --execute --inplace \
		--ExecutePreprocessor.record_timing=False notebooks/$(ONLY)*.ipynb

# Pin the newest versions that pyproject.toml admits. Needs uv.
pins:
	uv pip compile pyproject.toml --all-extras --universal --upgrade \
		--python-version $(VERSION) --no-annotate --custom-compile-command "make pins" -q -o pins.txt

$(READY): pyproject.toml pins.txt .python-version
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv || \
		{ echo "Install Python $(VERSION), or name it: make PYTHON=/path/to/python"; exit 1; }
	@$(BIN)/python --version | grep -qF " $(VERSION)." || \
		{ echo "geoclass needs Python $(VERSION), and .venv has another: delete .venv, and run make again"; exit 1; }
	$(BIN)/python -m pip install --constraint pins.txt --editable '.[book,test]'
	touch $@
