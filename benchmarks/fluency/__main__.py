"""How well `compose` reads beside markovify at its defaults, as Markdown tables."""

import random
import re
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from statistics import fmean, stdev
from textwrap import shorten
from typing import Any

import corpora
from benchmarks.fluency.reader import Reader
from benchmarks.fluency.sources import read_chat, read_prose, stretches
from benchmarks.tables import print_table
from markov import CannotComposeError, MessageIndex, Source, TextIndex, compose
from markov.language.trigrams import TrigramModel

SIZES = (300, 3_000, 50_000)
TINY = 30
STRETCHES = 10
TINY_STRETCHES = 50
PASSAGE = 150
"""markovify writes a sentence at a time, so its sentences are joined to the same length as ours."""

Writer = Callable[[], str | None]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.fluency", description=__doc__)
    parser.add_argument("texts", nargs="*", help="novels or plays: corpus names or files")
    parser.add_argument("--chat", type=Path, help="a file of speaker<TAB>message")
    parser.add_argument("--skip", type=int, default=100_000, help="lines of chat kept for tuning")
    parser.add_argument("--samples", type=int, default=200, help="for each cell")
    parser.add_argument("--show", action="store_true", help="print the samples instead of figures")
    options = parser.parse_args()
    try:
        chat = read_chat(options.chat, skip=options.skip) if options.chat else []
        texts = {Path(name).stem: read_prose(name) for name in options.texts}
    except (OSError, corpora.CorpusError) as error:
        parser.error(str(error))
    if not (chat or texts) or (options.chat and len(chat) < max(SIZES)):
        parser.error(f"give a text, or a chat with {max(SIZES):,} messages after those skipped")
    random.seed(0)  # markovify draws from the global generator.
    if options.show:
        for size in SIZES if chat else ():
            _show(f"{size:,} messages", _chat_writers(chat[:size]), options.samples)
        for name, text in texts.items():
            _show(name, _prose_writers(text), options.samples)
        return
    reader = Reader()
    header = ["Source", "Writer", "Bits a character", "Copied", "Uncommon", "Words"]
    if chat:
        rows = (row for size in SIZES for row in _chat_rows(chat, size, options.samples, reader))
        print_table([*header, "Distinct in 100"], rows)
        print_table(["Writer", f"Nothing written, on {TINY} messages"], _failures(chat))
    if texts:
        rows = (
            row for each in texts.items() for row in _prose_rows(*each, options.samples, reader)
        )
        print_table([*header, f"Bits in the first {PASSAGE}"], rows)


def _chat_writers(messages: list[str]) -> dict[str, Writer]:
    model = import_module("markovify").NewlineText("\n".join(messages))
    return {"markovify": model.make_sentence, **_our_writers(MessageIndex(messages))}


def _prose_writers(text: str) -> dict[str, Writer]:
    model = import_module("markovify").Text(text)

    def passage() -> str | None:
        sentences: list[str] = []
        while sum(map(len, sentences)) < PASSAGE and (sentence := model.make_sentence()):
            sentences.append(sentence)
        return " ".join(sentences) or None

    return {"markovify": passage, **_our_writers(TextIndex(text))}


def _our_writers(source: Source) -> dict[str, Writer]:
    rng = random.Random(0)

    def writer(**options: Any) -> Writer:
        def write() -> str | None:
            try:
                return compose(source, rng=rng, **options)
            except CannotComposeError:
                return None

        return write

    return {"`compose`": writer(word_model=_english()), "without the word model": writer()}


def _chat_rows(chat: list[str], size: int, samples: int, reader: Reader) -> Iterator[list[str]]:
    channels = stretches(chat, size, STRETCHES)
    writers = [_chat_writers(messages) for messages in channels]
    indexes = [_word_index(messages) for messages in channels]
    usual = _uncommon_share([message for messages in channels for message in messages])
    for name in writers[0]:
        written = [
            (text, index)
            for each, index in zip(writers, indexes, strict=True)
            for text in _written(each[name], max(1, samples // len(channels)))
        ]
        distinct = len(set(_written(writers[0][name], 100)))
        yield [f"{size:,} messages", name, *_figures(written, usual, reader), str(distinct)]


def _prose_rows(name: str, text: str, samples: int, reader: Reader) -> Iterator[list[str]]:
    index, usual = _word_index([text]), _uncommon_share([text])
    for writer, write in _prose_writers(text).items():
        # A passage is about three times as long as a message.
        written = [(each, index) for each in _written(write, max(2, samples // 3))]
        # A longer text scores lower, as the reader gets used to it.
        openings = [shorten(each, PASSAGE, placeholder="") for each, _ in written]
        yield [name, writer, *_figures(written, usual, reader), _bits(openings, reader)]


def _failures(chat: list[str]) -> Iterator[list[str]]:
    writers = [_chat_writers(messages) for messages in stretches(chat, TINY, TINY_STRETCHES)]
    for name in writers[0]:
        yield [name, f"{fmean(each[name]() is None for each in writers for _ in range(10)):.1%}"]


def _written(write: Writer, count: int) -> list[str]:
    """That many texts, however many requests yield nothing, within reason."""
    texts = (write() for _ in range(100 * count))
    return [text for _, text in zip(range(count), filter(None, texts), strict=False)]


def _figures(written: Sequence[tuple[str, Source]], usual: float, reader: Reader) -> list[str]:
    texts = [text for text, _ in written]
    return [
        _bits(texts, reader),
        f"{fmean(_copied_share(text, index) for text, index in written):.2f}",
        f"{_uncommon_share(texts) / usual:.0%}",
        f"{fmean(len(text.split()) for text in texts):.1f}",
    ]


def _bits(texts: list[str], reader: Reader) -> str:
    bits = reader.bits_per_character(texts)
    return f"{fmean(bits):.2f} ± {stdev(bits) / len(bits) ** 0.5:.2f}"


def _word_index(texts: list[str]) -> Source:
    return MessageIndex(f" {' '.join(text.split())} " for text in texts)


def _copied_share(text: str, index: Source) -> float:
    """The longest run of words that the source has, as a share of the text's."""
    words, start, longest = text.split(), 0, 0
    while start + longest < len(words):
        if index.count(f" {' '.join(words[start : start + longest + 1])} "):
            longest += 1
        else:
            start += 1
    return longest / len(words)


def _uncommon_share(texts: list[str]) -> float:
    common = set(import_module("wordfreq").top_n_list("en", 1000))
    plain = " ".join(texts).lower().replace("’", "'")
    return fmean(word not in common for word in re.findall(r"[a-z]+(?:'[a-z]+)*", plain))


@cache
def _english() -> TrigramModel:
    return TrigramModel(corpora.english_trigrams_path())


def _show(title: str, writers: dict[str, Writer], samples: int) -> None:
    print(f"\n## {title}")
    for _ in range(samples):
        print()
        for name, write in writers.items():
            print(f"{name:>22}  {' '.join((write() or '(nothing)').split())}")


if __name__ == "__main__":
    main()
