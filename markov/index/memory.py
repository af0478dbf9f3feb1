"""How much memory an index takes, known before it is built.

An index holds its parts to the budgets here, so the figures are bounds whatever the text.
"""

from sys import getsizeof

SORT_KEY_BYTES = 1 << 20
"""The most that one sort spends on keys."""

_FIXED_BYTES = 4096
_BYTES_PER_GROUP = 256
_BYTES_PER_FIRST_PASS_GROUP = 640
_STRING_HEADER_BYTES = getsizeof("é" * 2) - 3


def character_bytes(text: str) -> int:
    """The bytes that Python spends on each character of `text`: 1, 2 or 4. Takes no time.

    One character beyond Latin-1 makes it 2, and one beyond U+FFFF, as most emoji are, 4.
    """
    if text.isascii():
        return 1
    width = (getsizeof(text) - _STRING_HEADER_BYTES) // (len(text) + 1)
    return width if width <= 2 else 4


def index_bytes(length: int, *, width: int) -> int:
    """The `nbytes` of an index of `length` characters of `width` bytes each.

    For messages, count one character more for each.
    """
    text = width * length
    return (
        _FIXED_BYTES + text + _positions(length) + trie_bytes(length) + cache_bytes(length, width)
    )


def peak_index_bytes(length: int, *, width: int) -> int:
    """The most that such an index takes while it is built and sorted, `nbytes` included."""
    count = min(length, most_groups(length))
    # During the first pass the trie and the cache are still empty.
    unused = trie_bytes(length) + cache_bytes(length, width)
    groups = max(_BYTES_PER_GROUP * count, _BYTES_PER_FIRST_PASS_GROUP * count - unused)
    keys = min(2 * SORT_KEY_BYTES, 512 * length)
    # Positions are gathered in groups before they replace the old order.
    return index_bytes(length, width=width) + _positions(length) + groups + keys


def trie_bytes(length: int) -> int:
    return 4096 + length


def cache_bytes(length: int, width: int) -> int:
    # Each follower beyond Latin-1 is an object of its own, and such scripts have many.
    return 16_384 + length + (min(4 * length, 1 << 19) if width > 1 else 0)


def most_groups(length: int) -> int:
    """How many groups one pass may sort positions into."""
    return min(2048 + length // 64, 32_768 + length // 1024)


def _positions(length: int) -> int:
    """Four bytes each, and the sixteenth that a growing array keeps spare."""
    return 4 * length + length // 4
