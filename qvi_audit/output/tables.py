"""Columns for the terminal."""

from collections.abc import Container, Iterator, Sequence

from numeric.inputs import printable


def aligned(rows: Sequence[Sequence[object]], right: Container[int] = ()) -> Iterator[str]:
    texts = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        cells = (cell.rjust(widths[i]) if i in right else cell.ljust(widths[i]) for i, cell in enumerate(row))
        yield "  ".join(cells).rstrip()
