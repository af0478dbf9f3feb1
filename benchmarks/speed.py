"""Speed and memory of the library and its command line, beside the peers, as Markdown tables."""

import json
import os
import platform
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import corpora
from benchmarks import textbook
from benchmarks.contenders import CONTENDERS
from benchmarks.speed_chart import bar_charts, rounded
from benchmarks.speed_trial import Figures
from benchmarks.tables import print_table

OURS = "markov"
PYTHON_PEERS = ("textbook", "markovify", "nltk.lm")
NOISY = "it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times."
COMMANDS = (["generate", "3", "300"], ["generate", "7", "300"], ["fix", "4", NOISY], ["freq", "th"])
SMALL_TEXT = 100_000

ROWS = {
    "Raw text to 300 characters, k=3 (s)": ("short", 3, "seconds"),
    "Raw text to 300 characters, k=7 (s)": ("short", 7, "seconds"),
    "Raw text to 300 characters, k=10 (s)": ("short", 10, "seconds"),
    "Orders 1 to 10 in turn (s)": ("orders", 10, "seconds"),
    "Memory after them (bytes a character)": ("orders", 10, "bytes"),
    "Long output once warm, k=3 (µs a character)": ("long", 3, "microseconds"),
    "Long output once warm, k=7 (µs a character)": ("long", 7, "microseconds"),
    "Raw text to warm, k=3 (s)": ("long", 3, "seconds"),
    "Raw text to warm, k=7 (s)": ("long", 7, "seconds"),
    "Memory once warm, k=7 (bytes a character)": ("long", 7, "bytes"),
}
CHARTED = {
    "Seconds to first output, k=7": ("short", 7, "seconds"),
    "Microseconds a character, warm, k=7": ("long", 7, "microseconds"),
    "Bytes a character after ten orders": ("orders", 10, "bytes"),
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="texts (default: shakespeare)")
    parser.add_argument("--peers", nargs="*", choices=list(CONTENDERS)[1:], help="default: all")
    parser.add_argument("--chart", type=Path, help="write an SVG of the first text's figures")
    options = parser.parse_args()
    names = list(CONTENDERS) if options.peers is None else [OURS, *options.peers]
    for module in {"psutil", *names} - {"textbook"}:
        if not find_spec(module.partition(".")[0]):
            parser.error(f'{module} is missing: pip install -e ".[bench]"')
    try:
        texts = {str(p): corpora.read_text(p.read_bytes(), str(p)) for p in options.paths}
        texts = texts or {"shakespeare": corpora.Catalog().read("shakespeare")}
    except (OSError, corpora.CorpusError) as error:
        parser.error(str(error))
    if min(map(len, texts.values())) < 1000:
        parser.error("each text needs at least 1,000 characters")

    print(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # An installed package is compiled, so start-up is measured with bytecode at hand.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        # tokengrams imports transformers, which prints advice into the tables.
        os.environ["TRANSFORMERS_VERBOSITY"] = "error"
        for number, (title, text) in enumerate(texts.items()):
            path = _saved(text, folder / f"text{number}")
            print(f"\n{title}: {len(text):,} characters")
            print_table(["", *names, "Lead over the best Python peer"], _peer_rows(names, path))
            if options.chart and not number:
                panels = {label: _figures(names, path, *row) for label, row in CHARTED.items()}
                options.chart.write_text(bar_charts(panels, highlight=OURS), encoding="utf-8")
            header = ["Whole process (s)", "Characters", OURS, "textbook", "Lead"]
            print_table(header, _command_rows(text, folder))
        header = ["Text", "Characters", "k=0 (s)", "k=7 (s)", "k=2,000 (s)"]
        header += [f"`followers` {state} (µs)" for state in ("cold", "warm", "absent", "cached")]
        print_table(header, _odd_rows(texts, folder))


def _peer_rows(names: list[str], path: Path) -> Iterator[list[str]]:
    for label, row in ROWS.items():
        figures = _figures(names, path, *row)
        peers = [figures[name] for name in PYTHON_PEERS if name in figures]
        lead = f"{min(peers) / figures[OURS]:.1f}x" if peers and figures[OURS] > 0 else ""
        yield [label, *[rounded(figures[name]) if name in figures else "" for name in names], lead]


def _figures(names: list[str], path: Path, trial: str, k: int, unit: str) -> Figures:
    # nltk.lm would need many minutes and gigabytes for the other rows.
    runners = [name for name in names if name != "nltk.lm" or (trial, k) == ("short", 3)]
    return {name: _best_trial(name, trial, k, path)[unit] for name in runners}


@cache
def _best_trial(name: str, trial: str, k: int, path: Path) -> Figures:
    """The best of three fresh processes, or of fewer once they have taken five seconds."""
    runs: list[Figures] = []
    began = perf_counter()
    while len(runs) < 3 and perf_counter() - began < 5:
        runs.append(_trial(name, trial, k, path))
    return {unit: min(run[unit] for run in runs) for unit in runs[0]}


def _trial(name: str, trial: str, k: int, path: Path) -> Figures:
    command = [sys.executable, "-m", "benchmarks.speed_trial", name, trial, str(k), str(path)]
    figures: Figures = json.loads(subprocess.check_output(command))
    return figures


def _command_rows(text: str, folder: Path) -> Iterator[list[str]]:
    for length in sorted({min(SMALL_TEXT, len(text)), len(text)}):
        path = _saved(text[:length], folder / "input")
        for command in COMMANDS:
            programs = ["-m", "markov", *command], [textbook.__file__, *command]
            rounds = range(9 if length <= SMALL_TEXT else 2)
            times = [[_process_seconds(program, path) for program in programs] for _ in rounds]
            ours, theirs = map(min, zip(*times, strict=True))
            label = " ".join(command).replace(NOISY, "TEXT")
            yield [
                f"`{label}`",
                f"{length:,}",
                *map(rounded, (ours, theirs)),
                f"{theirs / ours:.1f}x",
            ]


def _process_seconds(arguments: list[str], path: Path) -> float:
    with path.open("rb") as text:
        began = perf_counter()
        subprocess.check_output([sys.executable, *arguments], stdin=text)
        return perf_counter() - began


def _odd_rows(texts: dict[str, str], folder: Path) -> Iterator[list[str]]:
    for title, text in (texts | _odd_texts(next(iter(texts.values())))).items():
        path = _saved(text, folder / "input")
        seconds = [_trial(OURS, "short", k, path)["seconds"] for k in (0, 7, 2000)]
        questions = _trial(OURS, "questions", 0, path).values()
        yield [title, f"{len(text):,}", *map(rounded, [*seconds, *questions])]


def _odd_texts(text: str) -> dict[str, str]:
    rng, length = Random(0), len(text)
    emoji = [chr(code) for code in range(0x1F600, 0x1F650)]
    words = [word + rng.choice(emoji) * rng.choice([0, 0, 1, 3]) for word in text.split(" ")]
    kanji = [chr(0x4E00 + rank) for rank in range(3000)]
    weights = [1 / (rank + 3) for rank in range(len(kanji))]
    return {
        "Tiny": text[:100],
        "Emoji after half the words": " ".join(words)[:length],
        "3,000 kanji at random": "".join(rng.choices(kanji, weights, k=length)),
        "One character repeated": "a" * length,
        "One paragraph repeated": text[:500] * (length // 500),
    }


def _saved(text: str, path: Path) -> Path:
    path.write_bytes(text.encode())
    return path


if __name__ == "__main__":
    main()
