"""Processor time for one warm answer, by the number of messages, as a Markdown table."""

from argparse import ArgumentParser
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean, quantiles
from time import process_time

import corpora
from benchmarks.chat_world import chat_lines
from benchmarks.tables import print_table
from markov import MessageIndex, compose, compose_reply
from markov.language.trigrams import TrigramModel

REQUESTS = 200


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.fluency.timing", description=__doc__)
    parser.add_argument("chat", type=Path, help="a file of speaker<TAB>message")
    parser.add_argument("--sizes", type=int, nargs="+", default=[3_000, 100_000, 1_000_000])
    options = parser.parse_args()
    english = TrigramModel(corpora.english_trigrams_path())
    print("Milliseconds: mean, and 95th percentile")
    rows = (_row(options.chat, size, english) for size in options.sizes)
    print_table(["Messages", "A message", "A reply", "`k=5`"], rows)


def _row(chat: Path, size: int, english: TrigramModel) -> list[str]:
    messages = [text for _, text in islice(chat_lines(chat), size)]
    index, rng = MessageIndex(messages), Random(0)
    index.prepare(fully=True)
    return [
        f"{size:,}",
        _times(lambda: compose(index, word_model=english, rng=rng)),
        _times(lambda: compose_reply(index, rng.choice(messages), word_model=english, rng=rng)),
        _times(lambda: compose(index, k=5, rng=rng)),
    ]


def _times(work: Callable[[], object]) -> str:
    work()
    times = []
    for _ in range(REQUESTS):
        start = process_time()
        work()
        times.append(1000 * (process_time() - start))
    return f"{fmean(times):.1f}, {quantiles(times, n=20)[-1]:.1f}"


if __name__ == "__main__":
    main()
