"""Inventing names that sound like a source's own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import cast

from markov.blocklist import Blocklist
from markov.checkpoints import checkpoint
from markov.index.messages import MessageIndex
from markov.source import Source, require_source
from markov.text import characters
from markov.writing.proper_names import (
    is_list,
    listed_names,
    proper_names,
    word_count,
)

FEWEST_EXAMPLES = 5
# With fewer examples, three characters of context can do little but spell them out again.
_EXAMPLES_FOR_ORDER_THREE = 150
_HIGHEST_ORDER = 3
_ATTEMPTS_IN_A_ROW = 300
_EDGE = ""


class TooFewNamesError(ValueError):
    """The source has too few names to learn from."""


def invent_names(
    source: Source | Iterable[str],
    *,
    count: int = 10,
    start: str = "",
    blocklist: Blocklist | Iterable[str] = (),
    rng: Random | None = None,
) -> list[str]:
    """Up to `count` different names that begin with `start` and are not in the source.

    It learns from the names given, from a source with one name a line, or else from a source's
    proper names. There are fewer than `count` only if no more can be found.
    """
    require_source(source)
    if count < 0:
        raise ValueError("count must be at least 0")
    if not isinstance(blocklist, Blocklist):
        blocklist = Blocklist(blocklist)
    if hasattr(source, "followers"):
        index = cast(Source, source)
        examples = listed_names(index) if is_list(index) else proper_names(index)
    else:
        index = MessageIndex(source)
        examples = listed_names(index)
    if len(examples) < FEWEST_EXAMPLES:
        raise TooFewNamesError(
            f"the text has {len(examples)} of the {FEWEST_EXAMPLES} names needed to learn from; "
            "give a list with one name a line"
        )
    model = _NameModel(examples)
    names: dict[str, str] = {}
    rng, opening = rng or Random(), model.opening(start)
    for order in model.orders():
        failures = 0
        while len(names) < count and failures < _ATTEMPTS_IN_A_ROW:
            checkpoint()
            name = model.draw(opening, order, rng)
            failures += 1
            if not name or name.casefold() in names or model.is_variant(name, len(start)):
                continue
            if not blocklist.find(name) and not _occurs(index, name):
                names[name.casefold()], failures = name, 0
    return list(names.values())


class _NameModel:
    """Counts each distinct name once, so that a hero weighs no more than a servant."""

    def __init__(self, examples: Sequence[str]) -> None:
        self._known = {name.casefold() for name in examples}
        self._followers: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        lengths = []
        for name in examples:
            checkpoint()
            spelled = (_EDGE, *characters(name), _EDGE)
            lengths.append(len(spelled) - 2)
            for end in range(1, len(spelled)):
                for begin in range(max(0, end - _HIGHEST_ORDER), end + 1):
                    self._followers[spelled[begin:end]].append(spelled[end])
        lengths.sort()
        self._shortest = lengths[len(lengths) // 4]
        self._longest = lengths[len(lengths) * 9 // 10]

    def orders(self) -> range:
        """The best order first. A lower one says more, but less like the examples."""
        highest = _HIGHEST_ORDER - (len(self._known) < _EXAMPLES_FOR_ORDER_THREE)
        return range(highest, 0, -1)

    def opening(self, start: str) -> list[str]:
        """The characters of `start`, with a capital if that is how the examples begin."""
        initials = self._followers[(_EDGE,)]
        if 2 * sum(map(str.isupper, initials)) > len(initials):
            start = start[:1].title() + start[1:]
        return characters(start)

    def draw(self, opening: list[str], order: int, rng: Random) -> str:
        """A name, or "" if it came out too short or too long."""
        spelled = [_EDGE, *opening]
        while len(spelled) <= max(self._longest, len(opening) + self._shortest) + 1:
            context = tuple(spelled[-order:])
            while context not in self._followers:
                context = context[1:]
            if (char := rng.choice(self._followers[context])) == _EDGE:
                is_long_enough = len(spelled) > max(self._shortest, len(opening) + 1)
                return "".join(spelled) if is_long_enough else ""
            spelled.append(char)
        return ""

    def is_variant(self, name: str, given: int) -> bool:
        """Whether it is an example, perhaps with a letter or two added, as "Romeos" is."""
        folded = name.casefold()
        stems = (folded[: len(folded) - cut] for cut in range(3))
        return any(stem in self._known for stem in stems if len(stem) > max(given, 3))


def _occurs(source: Source, name: str) -> bool:
    """Whether the name is in the source, be it as an ordinary word or as the start of a name."""
    return bool(source.count(name)) or any(
        word_count(source, before + form)
        for form in (name.lower(), name.upper(), name.title())
        for before in (" ", source.boundary or "\n")
    )
