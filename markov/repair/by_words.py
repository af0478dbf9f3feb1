"""Repair with word models: a search by single words, then a rescoring by the words before each.

Both take the folded text with an end symbol added.
"""

import re
from collections.abc import Iterable, Sequence
from math import exp, log

from markov.language.counts import ContextCounts
from markov.language.folding import fold
from markov.language.parameters import Parameters
from markov.language.punctuation import CASUAL_END, FORMAL_END, START
from markov.language.tokens import BETWEEN, OPENING, TokenModel
from markov.language.trigrams import NO_HISTORY, SENTENCE_END, History
from markov.language.words import WordModels
from markov.repair.capitals import is_formal, recased
from markov.repair.echoes import Echoes, word_echoes
from markov.repair.familiarity import familiarity
from markov.repair.gaps import GAP
from markov.repair.lattice import Lattice, Prospects, beam_width, search
from markov.source import Source
from markov.text import is_word_character
from markov.text import words as words_in

_WIDTH = 60
_FIRST_MARGIN = 1e-3
_SECOND_MARGIN = 3e-3
_LOOKAHEAD = 16
_BEST_UNLISTED_LETTER = 0.15
"""About the most that a letter of an unlisted word can be expected to score."""
_BEST_AFTER_MARK = 0.1
_CHARACTERS_READ = 400
_RARE_FREQUENCY = 2e-6
_MOST_CACHED = 4_000
_CHARACTERS_AS_A_GAP = 3

# The chance of a capital after a small letter, and at the start of a word inside a sentence.
_CAPITAL_INSIDE_WORD = 0.005
_CAPITAL_INSIDE_SENTENCE = 0.1
_SMALL_AFTER_FULL_STOP = 0.1

# The weight of a question mark at the end, by the sentence's first word.
_IF_ASKED = 12.0
_IF_NOT_ASKED = 0.25
_LONGEST_QUESTION = 200

_SENTENCE_MARKS = (".", "?", "!")

_RESERVED = frozenset((BETWEEN, START, FORMAL_END, CASUAL_END))

_Options = Iterable[tuple[str, float]]


class WordRepair:
    """One text, a language's word models, and any sources, whose counts are pooled."""

    def __init__(
        self,
        words: WordModels,
        sources: Sequence[Source],
        cells: Sequence[str | None],
        order: int,
        parameters: Parameters,
    ) -> None:
        self._words, self._cells, self._order, self._parameters = words, cells, order, parameters
        self._counts = [ContextCounts(source, folded=True) for source in sources]
        self._tokens = TokenModel(words, self._counts, order, parameters)
        total = sum(map(len, sources))
        self.weights = tuple(len(source) / (total or 1) for source in sources)

    def lattice(self) -> Lattice:
        """The likely ways to fill the gaps, folded, each with one character added at the end."""
        cells, fitted, trigrams = self._cells, self._parameters, self._words.trigrams
        formal = is_formal(cells)
        folded = [cell and _listed_form(cell) for cell in cells]
        echoed = word_echoes(folded, self._frequency, fitted.repeat_frequency)
        self._weigh_question_mark(folded, echoed)
        folded.append(FORMAL_END if formal else CASUAL_END)
        power = fitted.list_power_with_trigrams if trigrams else fitted.list_power
        first = _WordScorer(self._tokens, cells, folded, formal, echoed, power, fitted.word_break)
        # Paths through an unlisted word stay apart for long, so intact text counts as work too.
        width = beam_width(cells.count(None) + len(cells) // _CHARACTERS_AS_A_GAP, _WIDTH)
        lattice = search(first, len(folded), width=width, margin=_FIRST_MARGIN)
        if not trigrams and not any(self.weights):
            return lattice
        second = _ContextScorer(lattice, self._tokens, self._words, self._order, fitted)
        return search(second, len(folded), width=width, margin=_SECOND_MARGIN)

    def written(self, folded: str) -> str:
        """A path of the lattice as it would be typed: intact characters, capitals and quotes."""
        apostrophe = "’" if "’" in self._cells else "'"
        text = "".join(
            cell or (apostrophe if char == "'" else char)
            for cell, char in zip(self._cells, folded, strict=True)
        )
        return recased(text, self._cells, self._is_name)

    def familiarity(self, text: str) -> float:
        """The probability that the repaired text is in the word models' language."""
        return familiarity(
            text, self._cells, self._frequency, self._words.spelling, self._words.prior
        )

    def sharpness(self, text: str) -> float:
        """The power that calibrates the posteriors: rare words make a text harder than it seems."""
        found = ["".join(map(fold, word[0])) for word in words_in(text[:_CHARACTERS_READ])]
        rare = sum(self._frequency(word) < _RARE_FREQUENCY for word in found) / max(1, len(found))
        return self._parameters.sharpness / (1 + self._parameters.softening * rare)

    def _weigh_question_mark(self, folded: Sequence[str | None], weights: Echoes) -> None:
        """Whether a text ends in one depends on how its last sentence opens."""
        if folded[-1] is None and self._words.question_words:
            ending = "".join(cell or GAP for cell in folded[-_LONGEST_QUESTION:])
            opener = re.split(r"[.?!] ", ending)[-1].partition(" ")[0].partition("'")[0]
            if GAP not in opener:
                asks = opener in self._words.question_words
                weights[len(folded) - 1] = {"?": _IF_ASKED if asks else _IF_NOT_ASKED}

    def _frequency(self, word: str) -> float:
        frequency = self._words.frequencies.frequency
        elided, apostrophe, rest = word.partition("'")
        return frequency(word) or frequency(elided + apostrophe) * frequency(rest)

    def _is_name(self, word: str) -> bool:
        stem = word.replace("’", "'").partition("'")[0]
        votes = 1 if stem in self._words.capitalized else -0.5
        for counts in self._counts:
            for spelled, count, followers in counts.occurrences(" " + stem[:_LOOKAHEAD]):
                # After a line break, a capital may only be opening a sentence.
                if spelled[0] == " " and not all(map(is_word_character, followers)):
                    votes += count if spelled[1].isupper() else -count
        return votes > 0


def _listed_form(char: str) -> str:
    return "\ufffd" if char in _RESERVED else "i" if char == "İ" else fold(char)


class _WordScorer:
    """Scores each word by itself. A state is one of `TokenModel`."""

    def __init__(
        self,
        tokens: TokenModel,
        cells: Sequence[str | None],
        folded: Sequence[str | None],
        formal: bool,
        echoes: Echoes,
        power: float,
        word_break: float,
    ) -> None:
        self._tokens, self._cells, self._folded = tokens, [*cells, ""], folded
        self._formal, self._echoes = formal, echoes
        self._power, self._word_break = power, word_break

    def starts(self) -> Sequence[tuple[str, float]]:
        return [(OPENING, 1.0)]

    def options(self, position: int, state: str, floor: float) -> _Options:
        if cell := self._folded[position]:
            return ((cell, 1.0),)
        tokens, ahead = self._tokens, self._ahead(position)
        estimates: dict[str, float] = {}

        def consider(chars: Iterable[str]) -> None:
            nonlocal floor
            for char in chars:
                if char not in estimates and char != GAP:
                    estimate = estimates[char] = self._estimate(position, state, char, ahead, floor)
                    if estimate * _FIRST_MARGIN > floor:
                        floor = estimate * _FIRST_MARGIN

        ending = ahead.partition("'")[0]
        if ending and not is_word_character(ending[-1]):
            ending = ending[:-1] + " "
        for char, share in tokens.listed_letters(state, ending):
            if share**self._power < floor:
                break
            consider(char)
        consider(tokens.source_letters(state))
        consider(self._echoes.get(position, ()))
        ends, marks = tokens.separators(state)
        for mark, share in marks:
            # A word must start or end after the mark, which is seldom better than one in ten.
            if (ends * share * (_BEST_AFTER_MARK if len(ahead) > 1 else 1)) ** self._power < floor:
                break
            consider(mark)
        at_best = tokens.leaving(state) * _BEST_UNLISTED_LETTER ** len(ahead)
        if (at_best * _BEST_UNLISTED_LETTER) ** self._power >= floor:
            letters = tokens.unlisted_letters(state).items()
            consider(c for c, share in letters if (at_best * share) ** self._power >= floor)
        return estimates.items()

    def step(self, position: int, state: str, char: str) -> tuple[float, str]:
        probability, after = self._tokens.step(state, char)
        weight = probability**self._power
        cell = self._cells[position]
        if cell is None:
            if position in self._echoes:
                weight *= self._echoes[position].get(char, 1.0)
            if after[0] == BETWEEN and state[0] != BETWEEN:
                weight *= self._word_break
        elif state[0] == BETWEEN or cell != char:
            weight *= self._case_weight(position, state, cell)
        return weight, after

    def _ahead(self, gap: int) -> str:
        """The intact characters after a gap, through the first that ends a word."""
        ahead = ""
        for cell in self._folded[gap + 1 : gap + 1 + _LOOKAHEAD]:
            ahead += cell or ""
            if cell is None or not (cell == "'" or is_word_character(cell)):
                break
        return ahead

    def _estimate(self, position: int, state: str, char: str, ahead: str, floor: float) -> float:
        """The weight of `char` and of what is ahead; 0 once that falls below `floor`."""
        product, state = self.step(position, state, char)
        for later, cell in enumerate(ahead, position + 1):
            if product < floor:
                return 0.0
            weight, state = self.step(later, state, cell)
            product *= weight
        return product

    def _case_weight(self, position: int, state: str, cell: str) -> float:
        """How well an intact letter's case suits its place, which gaps before it leave open."""
        after_full_stop = state[-1] == " " and state[-2] in _SENTENCE_MARKS
        if not cell.isupper():
            return _SMALL_AFTER_FULL_STOP if after_full_stop and self._formal else 1.0
        neighbours = self._cells[max(0, position - 2) : position + 2]
        if sum(bool(each and each.isupper()) for each in neighbours) > 1 or after_full_stop:
            return 1.0
        return _CAPITAL_INSIDE_SENTENCE if state[0] == BETWEEN else _CAPITAL_INSIDE_WORD


_ContextState = tuple[int, str, History, str]
"""A state of the first lattice, of `TokenModel` and of the trigram model; and the last word with
the separator after it, if a source has them."""


class _ContextScorer:
    """Scores the first search's paths again, with each word's gain from the words before it."""

    def __init__(
        self,
        lattice: Lattice,
        tokens: TokenModel,
        words: WordModels,
        order: int,
        parameters: Parameters,
    ) -> None:
        self._prospects, self._last = Prospects(lattice), len(lattice.columns) - 1
        self._tokens, self._order, self._parameters = tokens, order, parameters
        self._list, self._trigrams = words.frequencies, words.trigrams
        self._opening = words.trigrams.opening if words.trigrams else NO_HISTORY
        self._gains: dict[tuple[History, str], tuple[float, float, History]] = {}

    def starts(self) -> Sequence[tuple[_ContextState, float]]:
        return [((0, OPENING, self._opening, ""), 1.0)]

    def options(self, position: int, state: _ContextState, floor: float) -> _Options:
        return [(char, way[2]) for char, way in self._prospects.ways(position, state[0]).items()]

    def step(self, position: int, state: _ContextState, char: str) -> tuple[float, _ContextState]:
        node, token, history, lead = state
        node, weight, _ = self._prospects.ways(position, node)[char]
        after = self._tokens.step(token, char)[1]
        if after[0] != BETWEEN:
            return weight, (node, after, history, lead)
        fitted = self._parameters
        if token[0] != BETWEEN:
            gain, history = self._word_gain(token, history, lead)
            weight *= gain
            lead = token
        lead = lead + char if lead and self._occurs(lead + char) else ""
        if char == ",":
            weight *= self._trigram_gain(history, SENTENCE_END)[0] ** fitted.comma_power
        elif position == self._last or (char == " " and token.endswith(_SENTENCE_MARKS)):
            weight *= self._trigram_gain(history, SENTENCE_END)[0] ** fitted.end_power
            history = self._opening
        return weight, (node, after, history, lead)

    def _word_gain(self, token: str, history: History, lead: str) -> tuple[float, History]:
        """The sources' counts of the pair of words, with the trigram model's gain as the prior."""
        fitted, tokens = self._parameters, self._tokens
        gain, correction, history = self._trigram_gain(history, token[1:])
        pair = lead + token[1:]
        if lead and token[0] == " " and len(pair) <= self._order:
            followers, total = tokens.source_followers(lead)
            total -= followers.get(" ", 0)
            together = tokens.source_followers(pair)[0].get(" ", 0)
            prior = fitted.pair_prior * max(total, 1) ** fitted.pair_prior_power
            seen = together and together / tokens.word_probability(token)
            gain = (seen + prior * gain) / (total + prior)
        return gain**fitted.gain_power * correction, history

    def _trigram_gain(self, history: History, word: str) -> tuple[float, float, History]:
        """The gain, a weight that moves the word's frequency towards the model's, the history."""
        if not self._trigrams:
            return 1.0, 1.0, history
        known = self._gains.get((history, word))
        if known is None:
            if len(self._gains) > _MOST_CACHED:
                self._gains.clear()
            known = self._parameters.unknown_gain, 1.0, NO_HISTORY
            if word in self._trigrams:
                gain, after = self._trigrams.step(history, word)
                listed = self._list.frequency(word)
                shift = listed and self._trigrams.log_probability(word) - log(listed)
                known = exp(gain), exp(shift * self._parameters.spoken_power), after
            self._gains[history, word] = known
        return known

    def _occurs(self, context: str) -> bool:
        return len(context) < self._order and bool(self._tokens.source_followers(context)[1])
