"""How often `restore` fills a gap rightly, beside the textbook rule, as Markdown tables."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean, median
from timeit import timeit
from typing import NamedTuple

import corpora
from benchmarks.gap_trials import Guess, cases, guesses, hold_out, percent_right, textbook_scores
from benchmarks.tables import print_table
from markov import MessageIndex, TextIndex, restore
from markov.repair.gaps import garble

RATES = {"Spaced": None, "10%": 0.1, "30%": 0.3}
SMALL_SOURCES = (10_000, 100_000)
CHAT_MESSAGES = 70_000
CHANNEL_SIZES = (500, 100_000)
CONFIDENCE_BANDS = (0, 0.4, 0.6, 0.8, 0.85, 0.95, 0.99, 1.01)
HEADLINE_TEXTS = 3


class Scores(NamedTuple):
    characters: int
    textbook: list[float]
    ours: list[list[Guess]]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument(
        "texts",
        nargs="*",
        default=["shakespeare"],
        help="corpus names, text files, or .tsv files of speaker<TAB>message",
    )
    parser.add_argument("--channels", nargs="*", default=[], help="files of one message a line")
    options = parser.parse_args()
    try:
        texts = [_read(name, CHAT_MESSAGES) for name in options.texts]
        channels = [_read(name).splitlines() for name in options.channels]
    except (OSError, corpora.CorpusError) as error:
        parser.error(str(error))
    if min(map(len, texts)) < 50_000:
        parser.error("each text needs at least 50,000 characters")
    names = [Path(name).stem for name in options.texts]

    with ProcessPoolExecutor() as pool:
        whole = list(pool.map(_scores, texts))
        print("Gaps filled rightly, %: textbook, then ours")
        rows = [[n, f"{s.characters:,}", *_cells(s)] for n, s in zip(names, whole, strict=True)]
        print_table(["Text", "Characters", *RATES], [*rows, _lead(whole[:HEADLINE_TEXTS])])
        print_table(["Claimed, %", "Gaps", "Mean claim, %", "Right, %"], _calibration(whole))
        header = ["10% gaps", *(f"{size:,} characters" for size in SMALL_SOURCES)]
        print_table(header, pool.map(_small_sources, names, texts))
        header = ["10% gaps, any case", "As written", "lower case", "CAPITALS"]
        print_table(header, pool.map(_typing, names, texts))
        header = [
            "10% gaps",
            "Messages",
            "Channel",
            "English",
            "Mixed",
            "Mixed, of those 85 to 95% sure",
        ]
        mixes = pool.map(_mixing, options.channels, channels)
        print_table(header, (row for rows in mixes for row in rows))
    header = ["Time (ms)", "80 characters, 10%", "2,000 characters, 10%", "2,000 gaps"]
    print_table(header, map(_timing, names, texts))


def _read(name: str, messages: int | None = None) -> str:
    path = Path(name)
    if not path.suffix:
        return corpora.Catalog().read(name)
    text = corpora.read_text(path.read_bytes(), name)
    if path.suffix != ".tsv":
        return text
    return "".join(line.partition("\t")[2] + "\n" for line in text.split("\n")[:messages])


def _scores(text: str, size: int | None = None) -> Scores:
    learned, windows = hold_out(text)
    learned = learned[:size]
    trials = [cases(windows, rate) for rate in ([0.1] if size else RATES.values())]
    index = TextIndex(learned)
    ours = [guesses([index], trial) for trial in trials]
    return Scores(len(learned), textbook_scores(learned, trials), ours)


def _cells(scores: Scores) -> list[str]:
    pairs = zip(scores.textbook, scores.ours, strict=True)
    return [f"{theirs:.1f}, **{percent_right(ours):.1f}**" for theirs, ours in pairs]


def _lead(texts: Sequence[Scores]) -> list[str]:
    ratios = [
        fmean((100 - s.textbook[n]) / (100 - percent_right(s.ours[n])) for s in texts)
        for n in range(len(RATES))
    ]
    label = f"Textbook's errors over ours, mean of the first {len(texts)}"
    return [label, "", *(f"{ratio:.2f}" for ratio in ratios)]


def _calibration(texts: Sequence[Scores]) -> Iterator[list[str]]:
    pooled = [guess for scores in texts for trial in scores.ours for guess in trial]
    for low, high in pairwise(CONFIDENCE_BANDS):
        if band := [guess for guess in pooled if low <= guess[1] < high]:
            yield [
                f"{100 * low:.0f} to {100 * min(high, 1):.0f}",
                f"{len(band):,}",
                f"{100 * fmean(claim for _, claim in band):.1f}",
                f"{percent_right(band):.1f}",
            ]


def _small_sources(name: str, text: str) -> list[str]:
    return [name, *(_cells(_scores(text, size))[0] for size in SMALL_SOURCES)]


def _typing(name: str, text: str) -> list[str]:
    learned, windows = hold_out(text)
    index = TextIndex(learned)
    trials = [cases(list(map(typed, windows)), 0.1) for typed in (str, str.lower, str.upper)]
    return [name, *(f"{percent_right(guesses([index], t, any_case=True)):.1f}" for t in trials)]


def _timing(name: str, text: str) -> list[str]:
    learned, windows = hold_out(text)
    index, rng = TextIndex(learned), Random(0)
    index.prepare(fully=True)
    long = ["".join(windows[start : start + 25]) for start in (0, 25, 50)]
    trials = [[garble(each, rate=0.1, rng=rng) for each in texts] for texts in (windows[:41], long)]
    times = [
        median(timeit(partial(restore, index, noisy), number=1) for noisy in trial)
        for trial in (*trials, ["~" * 2000])
    ]
    return [name, *(f"{1000 * seconds:,.0f}" for seconds in times)]


def _mixing(name: str, lines: list[str]) -> list[list[str]]:
    """The channel is its first messages, and the messages to repair come from its last tenth."""
    english = TextIndex(corpora.Catalog().read("state-of-the-union"))
    cut = len(lines) * 9 // 10
    later = [line[:200] for line in lines[cut:] if line.strip()]
    Random(0).shuffle(later)
    trial, rows = cases(later, 0.1), []
    alone = percent_right(guesses([english], trial))
    for size in CHANNEL_SIZES:
        messages = lines[: min(size, cut)]
        channel = MessageIndex(messages)
        own = percent_right(guesses([channel], trial))
        both = guesses([channel, english], trial)
        sure = percent_right(guess for guess in both if 0.85 <= guess[1] < 0.95)
        scores = [f"{score:.1f}" for score in (own, alone, percent_right(both), sure)]
        rows.append([Path(name).stem, f"{len(messages):,}", *scores])
    return rows


if __name__ == "__main__":
    main()
