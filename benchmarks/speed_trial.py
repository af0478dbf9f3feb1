"""One measurement in a process of its own: CONTENDER TRIAL K PATH, answered in JSON."""

import json
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from random import Random
from time import perf_counter

from benchmarks.contenders import CONTENDERS, Contender
from markov import TextIndex

Figures = dict[str, float]

SHORT = 300
LONG = 200_000
QUESTIONS = 20_000


def measure(name: str, trial: str, k: int, path: Path) -> Figures:
    if trial == "questions":
        return _questions(path.read_bytes().decode())
    contender = CONTENDERS[name]()
    memory = import_module("psutil").Process().memory_info
    before = memory().rss
    text = path.read_bytes().decode()
    length = len(text)
    began = perf_counter()
    contender.load(text)
    del text
    if trial == "long":
        contender.warm_up(k)
    else:
        for order in range(1, k + 1) if trial == "orders" else [k]:
            _write(contender, order, max(SHORT, 2 * order))
    figures = {"seconds": perf_counter() - began}
    if trial == "long":
        seconds = min(_timed(lambda: _write(contender, k, LONG)) for _ in range(3))
        figures["microseconds"] = seconds / LONG * 1e6
    return figures | {"bytes": (memory().rss - before) / length}


def _write(contender: Contender, k: int, length: int) -> None:
    if len(contender.write(k, length)) != length:
        raise RuntimeError(f"{type(contender).__name__} did not write {length} characters")


def _questions(text: str) -> Figures:
    """Microseconds for `followers` of contexts of 0 to 12 characters, after `prepare`."""
    rng = Random(0)
    starts = [rng.randrange(len(text)) for _ in range(QUESTIONS)]
    present = [text[start : start + rng.randint(0, 12)] for start in starts]
    absent = [context + "\0" for context in present]
    index = TextIndex(text)
    index.prepare()

    def each(contexts: list[str]) -> float:
        return _timed(lambda: sum(map(len, map(index.followers, contexts)))) / len(contexts) * 1e6

    cold, warm = each(present), each(present)
    each(absent)
    return {"cold": cold, "warm": warm, "absent": each(absent), "cached": each(present[:30] * 500)}


def _timed(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], sys.argv[2], int(sys.argv[3]), Path(sys.argv[4]))))
