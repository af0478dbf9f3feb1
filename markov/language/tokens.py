"""Word frequencies as a model of the next character, so that they can steer a search.

A word is drawn from the language's list or from the sources, as a mixture. The list escapes to a
spelling model for words that it lacks, and a model of shapes gives what stands between words.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

from markov.language.counts import ContextCounts
from markov.language.folding import fold
from markov.language.parameters import Parameters
from markov.language.punctuation import MARKS, START, WORD
from markov.language.wordlist import Span
from markov.language.words import SPELLING_ORDER, WordModels
from markov.text import is_word_character

BETWEEN = "\x01"
"""Marks a state between words, whose rest is the recent shape."""

OPENING = BETWEEN + START

_AFTER_WORD = BETWEEN + WORD
_LONGEST_WORD = 28
_KEPT_OF_LONGER = 10
_LEAST_SPELLED = 1e-7
_NEGLIGIBLE_ESCAPE = 0.3
_LEAST_SEPARATOR = 1e-3
_SLUR = 1e-15
_MOST_CACHED = 5_000

_Prefix = tuple[float, float, float, Span]
"""A prefix's probability by the word models and by the sources, and its list frequency and span."""


class TokenModel:
    """Takes folded characters. Inside a word, a state is a space and the word so far.

    It caches as it goes, so it serves one thread and one piece of work.
    """

    def __init__(
        self,
        words: WordModels,
        sources: Sequence[ContextCounts],
        order: int,
        parameters: Parameters,
    ) -> None:
        self._list, self._slurs = words.frequencies, words.slurs
        self._sources, self._parameters = sources, parameters
        self._spelling, self._shapes = words.spelling, words.shapes
        self._context, self._spelled_context = _last(order), _last(min(order, SPELLING_ORDER))
        self._steps: dict[str, tuple[float, str]] = {}
        self._prefixes: dict[str, _Prefix] = {}
        self._followers: dict[str, tuple[dict[str, int], int]] = {}
        self._listed: dict[tuple[str, str], list[tuple[str, float]]] = {}
        self._separators: dict[str, list[tuple[str, float]]] = {}
        size = self.source_followers(" ")[1]
        share = parameters.source_share * size / (size + parameters.source_half_words)
        share = min(share, 0.99)
        self._root = 1 - share, share, *self._list.narrow(" ", self._list.whole)

    def step(self, state: str, char: str) -> tuple[float, str]:
        """The probability of `char` in this state, and the state after it."""
        known = self._steps.get(state + char)
        if known is None:
            if len(self._steps) > _MOST_CACHED:
                for cache in self._steps, self._prefixes, self._followers, self._listed:
                    cache.clear()
            known = self._steps[state + char] = self._step(state, char)
        return known

    def word_probability(self, state: str) -> float:
        """The probability of the whole word that this state spells."""
        listed, sourced, _, _ = self._prefix(state + " ")
        return listed + sourced

    def listed_letters(self, state: str, ending: str) -> Sequence[tuple[str, float]]:
        """The letters that go on to a listed word with `ending`, the likeliest first.

        Each comes with the list's probability of it and the ending.
        """
        state = _word_so_far(state)
        if state[0] != " ":
            return ()
        if (letters := self._listed.get((state, ending))) is None:
            _, _, total, span = self._prefix(state)
            links = self._list.links(state, ending, span) if total else ()
            letters = self._listed[state, ending] = [(char, each / total) for each, char in links]
        return letters

    def source_letters(self, state: str) -> Iterable[str]:
        """The letters that go on to a word of a source."""
        state = _word_so_far(state)
        return self.source_followers(self._context(state))[0] if state[0] == " " else ()

    def unlisted_letters(self, state: str) -> Mapping[str, float]:
        """The likeliest next letters of a word that leaves the list, with their probabilities."""
        return self._spelling.likeliest(self._spelled_context(_word_so_far(state)))

    def leaving(self, state: str) -> float:
        """The probability that the next letter leaves the list."""
        return self._escape(_word_so_far(state))

    def separators(self, state: str) -> tuple[float, Sequence[tuple[str, float]]]:
        """The probability that no word goes on, and if so the likeliest marks, in order."""
        between = state[0] == BETWEEN
        shape = state[1:] if between else WORD
        if shape not in self._separators:
            shares = self._shapes.likeliest(shape).items()
            marks = [each for each in shares if each[0] in MARKS and each[1] > _LEAST_SEPARATOR]
            self._separators[shape] = sorted(marks, key=itemgetter(1), reverse=True)
        return 1.0 if between else self._letter(state, " ")[0], self._separators[shape]

    def source_followers(self, context: str) -> tuple[dict[str, int], int]:
        """The sources' folded followers, with a space for all that end a word, and their total."""
        known = self._followers.get(context)
        if known is None:
            merged: dict[str, int] = {}
            for source in self._sources:
                for _, _, followers in source.occurrences(context):
                    for char, count in followers.items():
                        char = _in_word(char)
                        merged[char] = merged.get(char, 0) + count
            known = self._followers[context] = merged, sum(merged.values())
        return known

    def _step(self, state: str, char: str) -> tuple[float, str]:
        if state[0] == BETWEEN:
            if not is_word_character(char):
                probability, shape = self._shapes.step(state[1:], char)
                return probability, BETWEEN + shape
            first, after = self._letter(" ", char)
            return self._shapes.step(state[1:], WORD)[0] * first, after
        if is_word_character(char):
            return self._letter(state, char)
        if char == "'" and state[0] == " " and self._prefix(state + char)[2]:
            probability, after = self._letter(state, char)
            if (state + " ").endswith(self._slurs):
                probability *= _SLUR
            # An elided word, such as the French "l'", ends at its apostrophe.
            is_elided = self._list.narrow(after + " ", self._prefix(after)[3])[0]
            return probability, BETWEEN + WORD + char if is_elided else after
        separator, after = self.step(_AFTER_WORD, char)
        return self._letter(state, " ")[0] * separator, after

    def _letter(self, state: str, char: str) -> tuple[float, str]:
        """Within a word; a space ends it."""
        after = state + char
        if state[0] == " ":
            listed, sourced, _, _ = self._prefix(state)
            listed_after, sourced_after, _, _ = self._prefix(after)
            probability = (listed_after + sourced_after) / (listed + sourced)
        else:
            probability = self._spelled(state, char)
        if after.endswith(self._slurs):
            probability *= _SLUR
        if len(after) > _LONGEST_WORD:
            after = after[-_KEPT_OF_LONGER:]
        return probability, after

    def _prefix(self, prefix: str) -> _Prefix:
        if prefix == " ":
            return self._root
        if known := self._prefixes.get(prefix):
            return known
        before, char = prefix[:-1], prefix[-1]
        listed, sourced, frequency_before, span = self._prefix(before)
        frequency, step, escape = 0.0, 0.0, 1.0
        if frequency_before:
            frequency, span = self._list.narrow(prefix, span)
            escape = self._escape(before)
            step = (1 - escape) * frequency / frequency_before
        if not frequency or escape > _NEGLIGIBLE_ESCAPE:
            step += escape * self._spelled(before, char)
        if sourced:
            followers, total = self.source_followers(self._context(before))
            sourced *= followers.get(char, 0) / (total or 1)
        known = self._prefixes[prefix] = listed * step, sourced, frequency, span
        return known

    def _escape(self, state: str) -> float:
        frequency = self._prefix(state)[2] if state[0] == " " else 0.0
        if not frequency:
            return 1.0
        fitted = self._parameters
        odds: float = (
            fitted.escape * self._list.least_frequency / frequency
        ) ** fitted.escape_power
        return odds / (1 + odds)

    def _spelled(self, state: str, char: str) -> float:
        return max(self._spelling.step(self._spelled_context(state), char)[0], _LEAST_SPELLED)


def _last(size: int) -> Callable[[str], str]:
    return itemgetter(slice(-size, None) if size else slice(0))


def _word_so_far(state: str) -> str:
    return " " if state[0] == BETWEEN else state


@lru_cache(maxsize=8192)
def _in_word(char: str) -> str:
    char = fold(char)
    return char if char == "'" or is_word_character(char) else " "
