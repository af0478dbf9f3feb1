"""One measurement in a process of its own: CONTENDER TRIAL K PATH, answered in JSON.

Times are seconds of processor time, which other programs disturb less than they do the clock.
"""

import gc
import json
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.speed.contenders import CONTENDERS, Contender

Figures = dict[str, float]

SHORT = 300
LENGTHS = (SHORT, 10_000, 100_000, 1_000_000)
QUESTIONS = 20_000


def measure(name: str, trial: str, k: int, path: Path) -> Figures:
    contender = CONTENDERS[name]()
    if trial == "orders":
        return _orders(contender, k, path)
    text = path.read_bytes().decode()
    if trial == "questions":
        return _questions(text)
    if trial == "saved":
        return _saved(contender, k, text)
    return _lengths(contender, k, text, LENGTHS if trial == "lengths" else (max(SHORT, 2 * k),))


def _lengths(contender: Contender, k: int, text: str, lengths: tuple[int, ...]) -> Figures:
    """The time from raw text to each length of output."""
    figures: Figures = {}
    for length in lengths:
        if not figures or not contender.builds_ahead:
            building = _timed(lambda: contender.read(text)) + _timed(lambda: contender.use_order(k))
        figures[str(length)] = building + _timed(partial(_write, contender, k, length))
    return figures


def _orders(contender: Contender, highest: int, path: Path) -> Figures:
    memory = import_module("psutil").Process().memory_info
    before = memory().rss
    text = path.read_bytes().decode()
    length, began = len(text), process_time()
    contender.read(text)
    del text
    for k in range(1, highest + 1):
        contender.use_order(k)
        _write(contender, k, SHORT)
    return {"seconds": process_time() - began, "bytes": (memory().rss - before) / length}


def _saved(contender: Contender, k: int, text: str) -> Figures:
    """The time from a file that the system has cached to short output."""
    contender.read(text)
    contender.use_order(k)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        contender.save(folder)
        vars(contender).pop("model", None)
        gc.collect()
        fresh = type(contender)()
        seconds = _timed(lambda: fresh.load(folder)) + _timed(lambda: _write(fresh, k, SHORT))
        size = sum(path.stat().st_size for path in folder.iterdir())
    return {"seconds": seconds, "bytes": size / len(text)}


def _write(contender: Contender, k: int, length: int) -> None:
    if len(contender.write(k, length)) != length:
        raise RuntimeError(f"{type(contender).__name__} did not write {length} characters")


def _questions(text: str) -> Figures:
    """Microseconds for `followers` of contexts of 0 to 12 characters, after `prepare`."""
    rng = Random(0)
    starts = [rng.randrange(len(text)) for _ in range(QUESTIONS)]
    present = [text[start : start + rng.randint(0, 12)] for start in starts]
    absent = [context + "\0" for context in present]
    index = import_module("markov").TextIndex(text)
    index.prepare()

    def each(contexts: list[str]) -> float:
        return _timed(lambda: sum(map(len, map(index.followers, contexts)))) / len(contexts) * 1e6

    cold, warm = each(present), each(present)
    each(absent)
    return {"cold": cold, "warm": warm, "absent": each(absent), "cached": each(present[:30] * 500)}


def _timed(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], sys.argv[2], int(sys.argv[3]), Path(sys.argv[4]))))
