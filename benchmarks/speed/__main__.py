"""Speed and memory of the library and its command line, beside the peers, as Markdown tables.

Times are processor time. The first text gets every table, and the rest are compared with the
Python peers on time against length of output.
"""

import json
import os
import platform
import resource
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import corpora
from benchmarks import textbook
from benchmarks.speed.chart import line_charts
from benchmarks.speed.trial import LENGTHS, SHORT, Figures
from benchmarks.tables import print_table

OURS = "markov"
PYTHON_PEERS = ("textbook", "markovify", "nltk.lm")
CAN_SAVE = (OURS, "markovify", "tokengrams")
ORDERS = (3, 7)
NOISY = "it w~s th~ bes~ of tim~s, i~ was ~he wo~st of~times."
COMMANDS = (["generate", "3", "300"], ["generate", "7", "300"], ["fix", "4", NOISY], ["freq", "th"])
SMALL_TEXT = 100_000
ODD_TEXT = 2_000_000
MOST_REPEATS = 7
SECONDS_FOR_REPEATS = 25
INTERPRETERS: dict[str, str] = {}
"""The contenders that run under another Python."""

Results = dict[str, Figures]
"""Each contender's figures."""


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("texts", nargs="*", default=["shakespeare"], help="files or corpus names")
    parser.add_argument("--peers", nargs="*", choices=PYTHON_PEERS, default=PYTHON_PEERS)
    parser.add_argument(
        "--tokengrams",
        metavar="PYTHON",
        help="also run tokengrams, which has no build for this Python, under one that has it",
    )
    parser.add_argument("--chart", type=Path, help="write an SVG of the first text's figures")
    parser.add_argument(
        "--lengths-only", action="store_true", help="only compare with Python peers"
    )
    options = parser.parse_args()
    names = [OURS, *options.peers]
    for module in {"psutil", *names} - {"textbook"}:
        if not find_spec(module.partition(".")[0]):
            parser.error(f'{module} is missing: pip install -e ".[bench]"')
    if options.tokengrams:
        names.append("tokengrams")
        INTERPRETERS["tokengrams"] = options.tokengrams
    try:
        texts = {Path(name).stem: _read(name) for name in options.texts}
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
        if not options.lengths_only:
            title = next(iter(texts))
            _report_in_full(title, texts.pop(title), names, folder, options.chart)
        if texts:
            header = ["Lead over the best Python peer", "Characters", "k"]
            print_table(header + [f"{n:,}" for n in LENGTHS], _lead_rows(texts, names, folder))


def _read(name: str) -> str:
    path = Path(name)
    if path.is_file():
        return corpora.read_text(path.read_bytes(), name)
    return corpora.Catalog().read(name)


def _report_in_full(
    title: str, text: str, names: list[str], folder: Path, chart: Path | None
) -> None:
    print(f"\n{title}: {len(text):,} characters")
    path = _saved(text, folder / "text")
    # nltk.lm would need many minutes and gigabytes for any row but the first.
    quick = [name for name in names if name != "nltk.lm"]
    by_order = {k: _best(quick, "lengths", k, path) for k in ORDERS}
    if chart:
        panels = {
            f"Processor time from raw text, k={k}": {
                name: {n: figures[str(n)] for n in LENGTHS} for name, figures in results.items()
            }
            for k, results in by_order.items()
        }
        chart.write_text(line_charts(panels), encoding="utf-8")
    if "nltk.lm" in names:
        by_order[3] |= _best(["nltk.lm"], "short", 3, path)
    rows = [
        (f"Raw text to {length:,} characters, k={k} (s)", by_order[k], str(length))
        for k in ORDERS
        for length in LENGTHS
    ]
    orders = _best(quick, "orders", 10, path)
    saved = _best([name for name in names if name in CAN_SAVE], "saved", 7, path)
    rows += [
        (f"Orders 1 to 10 in turn, {SHORT} characters each (s)", orders, "seconds"),
        ("Memory after them (bytes a character)", orders, "bytes"),
        (f"Saved file to {SHORT} characters, k=7 (s)", saved, "seconds"),
        ("Size of that file (bytes a character)", saved, "bytes"),
    ]
    print_table(["", *names, "Lead over the best Python peer"], [_row(names, *row) for row in rows])
    header = ["Whole process (s)", "Characters", OURS, "From a saved index", "textbook", "Lead"]
    print_table(header, _command_rows(text, folder))
    header = ["Text", "Characters", "k=0 (s)", "k=7 (s)", "k=2,000 (s)"]
    header += [f"`followers` {state} (µs)" for state in ("cold", "warm", "absent", "cached")]
    print_table(header, _odd_rows(title, text[:ODD_TEXT], folder))


def _row(names: list[str], label: str, results: Results, unit: str) -> list[str]:
    figures = [results.get(name, {}).get(unit) for name in names]
    return [
        label,
        *["" if each is None else _rounded(each) for each in figures],
        _lead(results, unit),
    ]


def _lead(results: Results, unit: str) -> str:
    peers = [results[name][unit] for name in PYTHON_PEERS if unit in results.get(name, {})]
    ours = results[OURS][unit]
    return f"{min(peers) / ours:,.1f}x" if peers and ours > 0 else ""


def _lead_rows(texts: dict[str, str], names: list[str], folder: Path) -> Iterator[list[str]]:
    runners = [name for name in names if name in (OURS, "textbook", "markovify")]
    for title, text in texts.items():
        path = _saved(text, folder / "text")
        for k in ORDERS:
            results = _best(runners, "lengths", k, path)
            yield [title, f"{len(text):,}", str(k), *[_lead(results, str(n)) for n in LENGTHS]]


def _best(names: list[str], trial: str, k: int, path: Path) -> Results:
    """For each, the best of several fresh processes, and of fewer if they are slow.

    The contenders take turns, so that a busy spell on the machine falls on all alike.
    """
    runs: dict[str, list[Figures]] = {name: [] for name in names}
    spent = dict.fromkeys(names, 0.0)
    for _ in range(MOST_REPEATS):
        for name in [name for name in names if spent[name] < SECONDS_FOR_REPEATS]:
            began = perf_counter()
            runs[name].append(_trial(name, trial, k, path))
            spent[name] += perf_counter() - began
    return {
        name: {unit: min(run[unit] for run in own) for unit in own[0]} for name, own in runs.items()
    }


def _trial(name: str, trial: str, k: int, path: Path) -> Figures:
    python = INTERPRETERS.get(name, sys.executable)
    command = [python, "-m", "benchmarks.speed.trial", name, trial, str(k), str(path)]
    # tokengrams prints its progress first.
    figures: Figures = json.loads(subprocess.check_output(command).splitlines()[-1])
    return figures


def _command_rows(text: str, folder: Path) -> Iterator[list[str]]:
    index = str(folder / "index")
    for length in sorted({min(SMALL_TEXT, len(text)), len(text)}):
        path = _saved(text[:length], folder / "input")
        _process_seconds(["-m", "markov", "index", index], path)
        for command in COMMANDS:
            ours = ["-m", "markov", *command]
            programs = ours, [*ours, "--corpus", index], [textbook.__file__, *command]
            rounds = range(5 if length <= SMALL_TEXT else 2)
            runs = [[_process_seconds(program, path) for program in programs] for _ in rounds]
            times = list(map(min, zip(*runs, strict=True)))
            label = " ".join(command).replace(NOISY, "TEXT")
            yield [
                f"`{label}`",
                f"{length:,}",
                *map(_rounded, times),
                f"{times[2] / times[0]:.1f}x",
            ]


def _process_seconds(arguments: list[str], path: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with path.open("rb") as text:
        subprocess.check_output([sys.executable, *arguments], stdin=text)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _odd_rows(title: str, text: str, folder: Path) -> Iterator[list[str]]:
    for name, each in ({title: text} | _odd_texts(text)).items():
        path = _saved(each, folder / "input")
        seconds = [sum(_trial(OURS, "short", k, path).values()) for k in (0, 7, 2000)]
        questions = _trial(OURS, "questions", 0, path).values()
        yield [name, f"{len(each):,}", *map(_rounded, [*seconds, *questions])]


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


def _rounded(figure: float) -> str:
    """Two or three significant digits, which is all that a timing has."""
    decimals = 0 if figure >= 30 else 1 if figure >= 3 else 2 if figure >= 0.1 else 3
    return f"{figure:,.{decimals}f}"


if __name__ == "__main__":
    main()
