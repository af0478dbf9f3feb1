"""How often `fix` is right with word models: with nothing set up, and beside a learned channel."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from time import process_time

from benchmarks import messages
from benchmarks.gap_trials import cases, words_for
from benchmarks.tables import print_table
from markov import MessageIndex, Source, WordModels, restore

_RATE = 0.1
_SURE = 0.8
_COLUMNS = [
    "Gaps right, %",
    "In exact case",
    "Whole messages",
    "Claimed 85 to 95%: right (gaps)",
    "Shown as sure",
    "ms for 80 characters",
]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.accuracy_words", description=__doc__)
    parser.add_argument("chat", type=Path, help="a file of speaker<TAB>message")
    parser.add_argument("sentences", type=Path, help="everyday English sentences, one a line")
    parser.add_argument("novels", type=Path, nargs="*", help="books in other languages")
    parser.add_argument("--gaps", type=int, default=4000, help="for each row")
    options = parser.parse_args()
    chat = messages.chat_of(options.chat)
    novels = {path.stem: messages.passages(path) for path in options.novels}
    texts = {
        "Everyday sentences": messages.everyday(options.sentences, fitting=False),
        "Casual chat": messages.model_written("casual.txt"),
        "Technical chat": messages.plain(chat[messages.TESTING_CHAT]),
        **novels,
        "Casual, 12 other languages": messages.model_written("languages.tsv"),
        "Casual, 6 languages with no list": messages.model_written("unknown-languages.tsv"),
    }
    rows = ([name, *_measure(each, [], options.gaps)] for name, each in texts.items())
    print_table(["Nothing set up", *_COLUMNS], rows)

    earlier = chat[: messages.TESTING_CHAT.start]
    channels = {f"{size:,} of technical chat": earlier[-size:] for size in (500, 50_000)}
    pairs = [("Technical chat", name) for name in channels]
    pairs += [(name, "50,000 of technical chat") for name in texts if name.startswith("Casual")][:2]
    for name, passages in list(novels.items())[-1:]:
        # The passages to repair come from the front of the shuffled list.
        own = f"5,000 passages of {name}"
        channels[own] = passages[len(passages) // 2 :][-5000:]
        pairs += [(name, own), ("Casual chat", own)]
    indexes = {name: MessageIndex(each) for name, each in channels.items()}
    for index in indexes.values():
        index.prepare(fully=True)
    rows = ([t, c, *_measure(texts[t], [indexes[c]], options.gaps)] for t, c in pairs)
    print_table(["Text", "Channel's messages", *_COLUMNS], rows)


def _measure(texts: Sequence[str], sources: Sequence[Source], gaps: int) -> list[str]:
    """A guess in either case is right. The time includes finding the language, but no loading."""
    trial = cases(texts, _RATE, gaps)
    for _, noisy in trial:
        words_for(noisy)
    began = process_time()
    results = [restore(sources, noisy, words=_required(noisy), readings=2) for _, noisy in trial]
    seconds = process_time() - began
    pairs = [(clean, result) for (clean, _), result in zip(trial, results, strict=True)]
    found = [(clean[gap.position], gap) for clean, result in pairs for gap in result.gaps]
    right = [(gap.char.lower() == char.lower(), gap.probability) for char, gap in found]
    band = [is_right for is_right, claim in right if 0.85 <= claim < 0.95]
    return [
        f"{100 * fmean(is_right for is_right, _ in right):.1f}",
        f"{100 * fmean(gap.char == char for char, gap in found):.1f}",
        f"{100 * fmean(result.text.lower() == clean.lower() for clean, result in pairs):.1f}",
        f"{100 * fmean(band or [0]):.0f} ({len(band)})",
        f"{100 * fmean(claim >= _SURE for _, claim in right):.0f}",
        f"{80_000 * seconds / sum(len(clean) for clean, _ in trial):.0f}",
    ]


def _required(noisy: str) -> WordModels | None:
    """A text that the bot would refuse is scored by its guesses in English."""
    return words_for(noisy) or words_for("")


if __name__ == "__main__":
    main()
