import doctest
import io
import subprocess
import sys
from importlib import import_module

import pytest

import markov


@pytest.mark.parametrize("name", markov.__all__)
def test_every_public_name_is_a_class_or_function(name):
    assert callable(getattr(markov, name))
    assert name in dir(markov)


def test_a_module_does_not_hide_its_function():
    script = "import markov.generate; print(callable(markov.generate))"
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"True"]


@pytest.mark.parametrize(
    "module", ["markov", "markov.blocklist", "markov.index.text", "markov.textbook.model"]
)
def test_the_examples_in_docstrings(module):
    names = {name: getattr(markov, name) for name in markov.__all__}
    failed, attempted = doctest.testmod(import_module(module), extraglobs=names)
    assert attempted
    assert not failed


@pytest.mark.parametrize(
    "call",
    [
        lambda text: markov.generate(text, k=1, length=5),
        lambda text: markov.compose(text, k=1),
        lambda text: markov.restore(text, "h~llo"),
        lambda text: markov.restore([], "h~llo", words=text),
        lambda text: markov.MessageIndex(text),
        lambda text: markov.TextIndex(io.StringIO(text)),
    ],
)
def test_a_wrong_argument_is_told_what_to_pass(call):
    with pytest.raises(TypeError, match="pass"):
        call("hello world")


def test_drawing_text_imports_neither_the_writer_nor_the_repairer():
    script = "import sys; from markov import TextIndex, generate; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "markov.index.text" in modules
    assert not {"markov.writing", "markov.repair"} & set(modules)
