"""Reads the CSV of DiscordChatExporter and of older Discord data packages."""

import io
from collections.abc import Iterator
from typing import NamedTuple

from corpora.errors import CorpusError
from corpora.exports.message import ExportedMessage, damaged_id, parse_author_id

# Room for a title, or a spreadsheet's `sep=` line, above the header.
_HEADER_SEARCH_CHARACTERS = 2000
_SPREADSHEET_DIGITS = 15


class Header(NamedTuple):
    line_number: int
    delimiter: str
    columns: list[str]


def find_header(text: str) -> Header | None:
    """An export's header row near the top of `text`, if there is one."""
    opening = text[:_HEADER_SEARCH_CHARACTERS].lower()
    for line_number, line in enumerate(opening.split("\n"), start=1):
        for delimiter in ",;\t|":
            columns = ["".join(cell.split()).strip("\"'") for cell in line.split(delimiter)]
            if {"authorid", "content"} <= set(columns) or {"timestamp", "contents"} <= set(columns):
                return Header(line_number, delimiter, columns)
    return None


def read_csv_export(text: str, header: Header, name: str) -> Iterator[ExportedMessage]:
    """Every row's message: these formats do not mark bots."""
    if "authorid" not in header.columns:
        for _, row in _rows(text, header, name, needed={"contents"}):
            yield ExportedMessage(None, row["contents"])
        return
    messages = [
        ExportedMessage(parse_author_id(row["authorid"], place), row["content"])
        for place, row in _rows(text, header, name, needed={"authorid", "content"})
    ]
    # One id may end in zeros by chance; when all do, a spreadsheet has rounded them.
    ids = {str(message.author_id) for message in messages}
    if ids and all(set(written[_SPREADSHEET_DIGITS:]) == {"0"} for written in ids):
        raise damaged_id(name, min(ids))
    yield from messages


def _rows(
    text: str, header: Header, name: str, *, needed: set[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row under the header, after the words that tell a user where it is."""
    import csv

    lines = io.StringIO(text)
    for _ in range(header.line_number):
        lines.readline()
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    advice = "Use the original file, or export again as JSON."
    try:
        for cells in reader:
            if not "".join(cells).strip():
                continue
            place = f"{name}, line {header.line_number + reader.line_num}"
            row = dict(zip(header.columns, cells, strict=False))
            if not needed <= row.keys() or any(cells[len(header.columns) :]):
                raise CorpusError(f"{place}: the row does not fit the header's columns. {advice}")
            yield place, row
    except csv.Error as error:
        raise CorpusError(
            f"{name}, line {header.line_number + reader.line_num}: "
            f"the file is cut short or a quote is not closed. {advice}"
        ) from error
