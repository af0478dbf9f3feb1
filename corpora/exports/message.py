"""One message of a chat export, whatever its format."""

from typing import NamedTuple

from corpora.errors import CorpusError

_ID_LIMIT = 2**63


class ExportedMessage(NamedTuple):
    """`author_id` is None where the format names no author. `text` still has its markup."""

    author_id: int | None
    text: str


def parse_author_id(value: object, place: str) -> int:
    """The id in `value`. A damaged one is refused: its author could never erase the message."""
    digits = str(value).strip()
    if digits.isascii() and digits.isdigit() and len(digits) < 20 and int(digits) < _ID_LIMIT:
        return int(digits)
    raise damaged_id(place, digits)


def damaged_id(place: str, written: str) -> CorpusError:
    return CorpusError(
        f"{place}: the author id {written[:30]!r} is damaged, as happens in a spreadsheet, so its "
        "author could not be forgotten on request. Use the original file, or export again as JSON."
    )
