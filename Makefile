PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run console test lint bench docs
.PRECIOUS: .venv/.has-%

demo: .venv/.has-bot
	@printf '%s\n' \
	  '/markov generate k:3 length:300 corpus:shakespeare' \
	  '/markov fix k:4 text:it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times.' \
	  '/markov freq kgram:th' | $(BIN)/python -m bot --console

run: .venv/.has-bot
	$(BIN)/python -m bot

console: .venv/.has-bot
	$(BIN)/python -m bot --console

test: .venv/.has-test
	$(BIN)/python -m pytest -q

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make bench TEXT="one.txt two.txt"
bench: .venv/.has-bench
	$(BIN)/python -m benchmarks.speed $(TEXT)

docs: .venv/.has-bot
	$(BIN)/python -m bot.operations.reference > docs/commands.md

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Python 3.15 or newer is needed: try make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

# The stem names an optional dependency group, except for "bot", which is the package alone.
.venv/.has-%: pyproject.toml | $(BIN)/python
	@echo 'Installing into .venv, once...' >&2
	@$(BIN)/python -m pip install -q --disable-pip-version-check -e '.$(if $(filter bot,$*),,[$*])' >&2
	@touch $@ .venv/.has-bot
