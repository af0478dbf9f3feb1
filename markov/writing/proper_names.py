"""Finding the names in a source: the lines of a list, or else a text's capitalised words."""

from collections.abc import Callable, Iterable, Iterator

from markov.checkpoints import checkpoint
from markov.source import Source
from markov.text import SENTENCE_MARKS, is_word_character

_LONGEST_NAME = 60
# So many evenly spaced occurrences are followed, which bounds the work on a source of any size.
_LINES_SAMPLED = 2000
_WORDS_SAMPLED = 8000
_SHORTEST_WORD = 4
_BEFORE_A_SENTENCE = '.!?:"”—'
# "the French" and "an Englishman" would lend their endings to the invented names.
_ARTICLES = (" the", " a", " an")


def is_list(source: Source) -> bool:
    """Whether the lines are short and unpunctuated, as in a list with one name a line."""
    edge = source.boundary or "\n"
    openings = {char: n for char, n in source.followers(edge).items() if char != edge}
    lines = sum(openings.values())
    if lines < 2 or len(source) > 40 * lines:
        return False
    if 3 * sum(source.count(mark + edge) for mark in SENTENCE_MARKS + ",:") > lines:
        return False
    spaces = source.count(" ") - source.count("  ") - source.count(" " + edge)
    if 5 * sum(n for char, n in openings.items() if char.islower()) < lines:
        return spaces <= 3 * lines
    # In lower case, a list is told from terse chat by its single words.
    return spaces <= (0.3 if source.boundary else 1.5) * lines


def listed_names(source: Source) -> list[str]:
    """The distinct lines, or a sample of them."""
    edge = source.boundary or "\n"
    lines = _sampled(source, edge, lambda _: True, lambda char: char != edge, _LINES_SAMPLED)
    return list(dict.fromkeys(filter(None, (" ".join(line.split()) for line, _ in lines))))


def proper_names(source: Source) -> list[str]:
    """The words that have a capital in mid-sentence and hardly ever go without one."""
    names = []
    for word, count in _sampled(source, " ", str.isupper, is_word_character, _WORDS_SAMPLED):
        if len(word) < _SHORTEST_WORD or not word[1:].islower() or any(map(str.isdigit, word)):
            continue
        if 5 * word_count(source, " " + word.lower()) > count:
            continue
        if 2 * _count_after(source, _ARTICLES, word) >= count:
            continue
        if count > _count_after(source, _BEFORE_A_SENTENCE, word):
            names.append(word)
    return names


def word_count(source: Source, text: str) -> int:
    """How often `text` occurs at the end of a word."""
    return sum(n for char, n in source.followers(text).items() if not is_word_character(char))


def _count_after(source: Source, leads: Iterable[str], word: str) -> int:
    return sum(word_count(source, f"{lead} {word}") for lead in leads)


def _sampled(
    source: Source,
    before: str,
    opens: Callable[[str], bool],
    continues: Callable[[str], bool],
    most: int,
) -> Iterator[tuple[str, int]]:
    """The runs of characters that follow `before`, each with its count.

    Think of their occurrences as sorted: a branch is entered only if a multiple of the stride
    falls among its own.
    """
    openings = {c: n for c, n in source.followers(before).items() if opens(c) and continues(c)}
    stride = sum(openings.values()) // most + 1
    stack = [("", 0)]
    while stack:
        checkpoint()
        run, rank = stack.pop()
        followers = source.followers(before + run) if run else openings
        ended = sum(count for char, count in followers.items() if not continues(char))
        if ended and (rank + ended) // stride > rank // stride:
            yield run, ended
        rank += ended
        for char in sorted(filter(continues, followers)) if len(run) < _LONGEST_NAME else ():
            if (rank + followers[char]) // stride > rank // stride:
                stack.append((run + char, rank))
            rank += followers[char]
