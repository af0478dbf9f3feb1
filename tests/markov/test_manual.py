"""The examples in docs/library.md."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import markov
from markov.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon")), {}, "page", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted
    assert not failed


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_the_shell_examples(tmp_path):
    _, *examples = re.split(r"^\$ ", "".join(blocks("console")), flags=re.MULTILINE)
    assert examples
    for example in examples:
        command, _, expected = example.partition("\n")
        output = subprocess.check_output(
            command.replace("python", shlex.quote(sys.executable)),
            shell=True,
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            encoding="utf-8",
        )
        assert output == expected


def test_every_public_name_and_command_is_described():
    assert [name for name in markov.__all__ if not re.search(rf"`{name}\b", PAGE)] == []
    assert [
        name for name in COMMANDS if not re.search(rf"^\| `{name}[ `]", PAGE, re.MULTILINE)
    ] == []
