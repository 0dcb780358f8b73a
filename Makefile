PYTHON ?= python3
VENV ?= .venv
DIR ?= handout
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)

.PHONY: help lab formgrader demo build handout test bench

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "  make %-11s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

lab: $(VENV)/.instructor ## Open the first lesson in JupyterLab, on your own copies in work/
	"$(BIN)/python" -m tools.lab $(ARGS)

formgrader: build ## Open JupyterLab on the whole course, to mark written answers
	"$(BIN)/jupyter" lab $(ARGS)

demo: $(VENV)/.instructor ## Grade a synthetic Canvas download in a scratch folder
	@"$(BIN)/python" -m tools.demo

build: $(VENV)/.instructor ## Rebuild notebooks/ from solutions/
	"$(BIN)/knn-course" build

handout: $(VENV)/.instructor ## Write what students may have to DIR (handout/); takes URL=...
	"$(BIN)/knn-course" handout "$(DIR)" $(if $(URL),--url "$(URL)") $(ARGS)

test: $(VENV)/.dev ## Run ruff, mypy and pytest, every notebook included
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/python" -m tools.browser
	"$(BIN)/pytest" -n auto --dist loadfile $(ARGS)

bench: $(VENV)/.bench ## Time everything against its peer (about 45 minutes)
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE "$(BIN)/python" -m benchmarks $(ARGS)

# The environment, with the extra that is named after the dot.
$(VENV)/.%: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.12")'
	test -x "$(BIN)/pip" || $(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet --editable ".[$*]"
	touch "$@"
