"""How often `restore` fills a gap rightly from a source alone, beside the textbook rule."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import corpora
from benchmarks.gap_trials import Guess, cases, guesses, hold_out, percent_right, textbook_scores
from benchmarks.messages import chat_of, lines_of
from benchmarks.tables import print_table
from markov import TextIndex

RATES = {"Spaced": None, "10%": 0.1, "30%": 0.3}
SMALL_SOURCE = 10_000
CHAT_MESSAGES = 70_000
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
    options = parser.parse_args()
    try:
        texts = [_read(name) for name in options.texts]
    except (OSError, corpora.CorpusError) as error:
        parser.error(str(error))
    if min(map(len, texts)) < 50_000:
        parser.error("each text needs at least 50,000 characters")
    names = [Path(name).stem for name in options.texts]

    whole = list(map(_scores, texts))
    print("Gaps filled rightly, %: textbook, then ours")
    rows = [
        [name, f"{scores.characters:,}", *_cells(scores), *_cells(_scores(text, SMALL_SOURCE))]
        for name, text, scores in zip(names, texts, whole, strict=True)
    ]
    header = ["Text", "Characters", *RATES, f"10%, from {SMALL_SOURCE:,} characters"]
    print_table(header, [*rows, _lead(whole[:HEADLINE_TEXTS])])
    print_table(["Claimed, %", "Gaps", "Mean claim, %", "Right, %"], _calibration(whole))


def _read(name: str) -> str:
    path = Path(name)
    if not path.suffix:
        return corpora.Catalog().read(name)
    lines = chat_of(path)[:CHAT_MESSAGES] if path.suffix == ".tsv" else lines_of(path)
    return "\n".join(lines) + "\n"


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
    return [label, "", *(f"{ratio:.2f}" for ratio in ratios), ""]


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


if __name__ == "__main__":
    main()
