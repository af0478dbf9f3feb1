"""Markdown tables, printed as their rows arrive."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("\n|", " | ".join(header), "|\n|---|" + "--:|" * (len(header) - 1), flush=True)
    for row in rows:
        print_row(row)


def print_row(row: Sequence[str]) -> None:
    print("|", " | ".join(row), "|", flush=True)
