"""Markdown tables, printed row by row as the measurements come in."""

from collections.abc import Iterator

Table = Iterator[tuple[str, ...]]
"""A header, then the rows. The first column names a row, and the rest are figures."""


def print_table(table: Table) -> None:
    header = next(table)
    _print_row(header)
    _print_row(("---",) + ("---:",) * (len(header) - 1))
    for row in table:
        _print_row(row)


def _print_row(cells: tuple[str, ...]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
