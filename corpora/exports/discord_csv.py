"""The CSV of DiscordChatExporter and of older Discord data packages."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
lazy import csv

from corpora.errors import CorpusError
from corpora.exports.discord_markup import ReferenceRemover, damaged_id, parse_author_id
from corpora.exports.document import Chat, ExportedMessage
from corpora.text import TextFile

# Room for a title, or a spreadsheet's `sep=` line, above the header.
_HEADER_SEARCH_CHARACTERS = 2000
_SPREADSHEET_DIGITS = 15
_LONGEST_ROW = 100_000
_ADVICE = "Use the original file, or export again as JSON."
_DISCRIMINATOR = re.compile(r"#\d{4}$")
# The format does not mark notices, but the exporter words them itself, always in English.
_NOTICE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Left the group"
    r"|(?:Added|Removed) (?:a recipient|.{1,64} (?:to|from) the group)"
    r"|Started a call that lasted [\d,]+ minutes|Changed the channel (?:icon|name))\."
    r"|Changed the channel name: .*"
)


class _Header(NamedTuple):
    line_number: int
    delimiter: str
    columns: list[str]


def read(file: TextFile) -> Chat | None:
    header = _find_header(file.opening)
    if header is None:
        return None
    left_out: set[str] = set()
    if "authorid" in header.columns:
        return Chat("a DiscordChatExporter export", _messages(file, header, left_out), left_out)
    rows = _rows(file, header, needed={"contents"})
    messages = (ExportedMessage(None, row["contents"]) for _, row in rows)
    return Chat("a channel from Discord's data package", messages, left_out)


def _find_header(text: str) -> _Header | None:
    opening = text[:_HEADER_SEARCH_CHARACTERS].lower()
    for line_number, line in enumerate(opening.split("\n"), start=1):
        for delimiter in ",;\t|":
            columns = ["".join(cell.split()).strip("\"'") for cell in line.split(delimiter)]
            if {"authorid", "content"} <= set(columns) or {"timestamp", "contents"} <= set(columns):
                return _Header(line_number, delimiter, columns)
    return None


def _messages(file: TextFile, header: _Header, left_out: set[str]) -> Iterator[ExportedMessage]:
    """Reads the file twice, since a member may be mentioned before they first write."""
    references, needed = ReferenceRemover(left_out, file.checkpoint), {"authorid", "content"}
    author_id, all_rounded = "", True
    for place, row in _rows(file, header, needed=needed):
        references.add_name(_DISCRIMINATOR.sub("", row.get("author", "").strip()))
        author_id = str(parse_author_id(row["authorid"], place))
        all_rounded = all_rounded and set(author_id[_SPREADSHEET_DIGITS:]) == {"0"}
    # One id may end in zeros by chance; when all do, a spreadsheet has rounded them.
    if author_id and all_rounded:
        raise damaged_id(file.name, author_id)
    for place, row in _rows(file, header, needed=needed):
        if _NOTICE.fullmatch(row["content"].strip()):
            left_out.add("notices")
        else:
            text = references.remove(row["content"])
            yield ExportedMessage(parse_author_id(row["authorid"], place), text)


def _rows(
    file: TextFile, header: _Header, *, needed: set[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row under the header, after the words that tell a user where it is."""
    row_length = 0

    def lines() -> Iterator[str]:
        nonlocal row_length
        for number, line in islice(enumerate(file.lines(), start=1), header.line_number, None):
            row_length += len(line)
            if row_length > _LONGEST_ROW or not line.endswith("\n"):
                raise CorpusError(
                    f"{file.name}, line {number}: the row is far longer than a message, or a quote "
                    f"is not closed. {_ADVICE}"
                )
            yield line

    reader = csv.reader(lines(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            row_length = 0
            if not "".join(cells).strip():
                continue
            place = f"{file.name}, line {header.line_number + reader.line_num}"
            row = dict(zip(header.columns, cells, strict=False))
            if not needed <= row.keys() or any(cells[len(header.columns) :]):
                raise CorpusError(f"{place}: the row does not fit the header's columns. {_ADVICE}")
            yield place, row
    except csv.Error as error:
        raise CorpusError(
            f"{file.name}, line {header.line_number + reader.line_num}: "
            f"the file is cut short or a quote is not closed. {_ADVICE}"
        ) from error
