"""Refit `markov.language.parameters`, by coordinate descent on the log loss of the right character.

It prints the new values, to be written into that module.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from math import exp, log
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks import messages
from benchmarks.gap_trials import cases, hold_out, words_for
from markov import MessageIndex, Source, TextIndex, WordModels, restore
from markov.language.parameters import FITTED, Parameters

GROUPS = {
    "trigrams": "escape escape_power list_power_with_trigrams word_break gain_power "
    "repeat_frequency unknown_gain spoken_power end_power comma_power",
    "lists": "list_power",
    "odds": "sharpness softening",
    "sources": "source_share source_half_words pair_prior pair_prior_power",
    "characters": "trust trust_per_character trust_count_power trust_at_word_start "
    "trust_across_words unigram_power rough_power folded_power written_power echo",
}

_RATE = 0.1
_LEAST_PROBABILITY = 1e-3
_POWER_STEP = 0.15
_FACTOR_STEP = 0.6


class Trial(NamedTuple):
    clean: str
    noisy: str
    sources: Sequence[Source]
    words: WordModels | None


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.fit", description=__doc__)
    parser.add_argument("chat", type=Path, help="a file of speaker<TAB>message")
    parser.add_argument("sentences", type=Path, help="everyday English sentences, one a line")
    parser.add_argument("novel", type=Path, help="an English novel")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--gaps", type=int, default=1200, help="for each kind of text")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    parameters = FITTED
    for group in options.groups:
        trials = _trials(group, options.chat, options.sentences, options.novel, options.gaps)
        loss = partial(claim_loss if group == "odds" else log_loss, trials)
        for _ in range(options.rounds):
            parameters = descend(parameters, GROUPS[group].split(), loss)
    print(parameters)


def descend(
    start: Parameters, names: Sequence[str], loss: Callable[[Parameters], float]
) -> Parameters:
    """Move each parameter in turn, in its logarithm, to the low point of a parabola."""
    best, least = start, loss(start)
    for name in names:
        step = _POWER_STEP if "power" in name or name == "trust_per_character" else _FACTOR_STEP

        def moved(
            steps: float, base: Parameters = best, name: str = name, step: float = step
        ) -> Parameters:
            return replace(base, **{name: float(f"{getattr(base, name) * exp(steps * step):.3g}")})

        losses = {0.0: least, -1.0: loss(moved(-1)), 1.0: loss(moved(1))}
        slope, curve = (losses[1] - losses[-1]) / 2, losses[1] + losses[-1] - 2 * least
        steps = max(-3.0, min(3.0, -slope / max(curve, 1e-9)))
        if abs(steps) > 0.25:
            losses[steps] = loss(moved(steps))
        steps = min(losses, key=losses.__getitem__)
        best, least = moved(steps), losses[steps]
        print(f"{name} = {getattr(best, name)}, log loss {least:.4f}", flush=True)
    return best


def log_loss(trials: Sequence[Trial], parameters: Parameters) -> float:
    """In nats a gap. With word models, a guess in either case is right."""
    losses = []
    for clean, noisy, sources, words in trials:
        same = str.lower if words else str
        for gap in restore(sources, noisy, words=words, readings=0, parameters=parameters).gaps:
            chances = (gap.char, gap.probability), *gap.runners_up
            right = sum(p for char, p in chances if same(char) == same(clean[gap.position]))
            losses.append(-log(right + _LEAST_PROBABILITY))
    return fmean(losses)


def claim_loss(trials: Sequence[Trial], parameters: Parameters) -> float:
    """The log loss of each guess's claim to be right, which is what a reader is shown."""
    losses = []
    for clean, noisy, sources, words in trials:
        for gap in restore(sources, noisy, words=words, readings=0, parameters=parameters).gaps:
            is_right = gap.char.lower() == clean[gap.position].lower()
            chance = gap.probability if is_right else 1 - gap.probability
            losses.append(-log(chance + _LEAST_PROBABILITY))
    return fmean(losses)


def _trials(group: str, chat_path: Path, sentences: Path, novel: Path, gaps: int) -> list[Trial]:
    chat = messages.chat_of(chat_path)
    channel = chat[messages.FITTING_CHANNEL]
    technical = messages.plain(chat[messages.FITTING_CHAT])
    casual = messages.model_written("casual-fitting.txt")
    everyday = messages.everyday(sentences, fitting=True)
    kinds: list[tuple[list[str], list[Source]]]
    if group in ("trigrams", "odds"):
        kinds = [(each, []) for each in (casual, everyday, technical, messages.passages(novel))]
    elif group == "lists":
        # Longer words and more names than casual chat has come from English, without its trigrams.
        other = messages.model_written("languages-fitting.tsv")
        kinds = [(each, []) for each in (other, technical, messages.passages(novel))]
    elif group == "sources":
        large, small = MessageIndex(channel), MessageIndex(channel[-500:])
        kinds = [(technical, [large]), (technical, [small]), (casual, [large])]
    else:
        learned, windows = hold_out("\n".join(messages.lines_of(novel)))
        kinds = [(windows, [TextIndex(learned[:size])]) for size in (30_000, None)]
        kinds.append((technical, [MessageIndex(channel)]))
    return [
        Trial(clean, noisy, sources, _words(group, noisy))
        for texts, sources in kinds
        for clean, noisy in cases(texts, _RATE, gaps)
    ]


def _words(group: str, noisy: str) -> WordModels | None:
    words = None if group == "characters" else words_for(noisy)
    if words and group == "lists":
        words = copy(words)
        words.trigrams = None
    return words


if __name__ == "__main__":
    main()
