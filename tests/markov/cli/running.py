"""Running `python -m markov` as a user does."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "markov"]


def run(*arguments, text="", **environment):
    data = text.encode() if isinstance(text, str) else text
    done = subprocess.run(
        [*COMMAND, *arguments], input=data, capture_output=True, env=os.environ | environment
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def output_of(*arguments, **options):
    code, output, errors = run(*arguments, **options)
    assert (code, errors) == (0, "")
    return output
