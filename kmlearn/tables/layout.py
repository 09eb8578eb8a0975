"""What a file's first rows say: how wide the table is, and which columns hold numbers."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from kmlearn.tables.cells import is_word, marks
from kmlearn.tables.separators import Row, rows_of
from kmlearn.tables.sources import MAX_COLUMNS, check_size


@dataclass
class Layout:
    """What the first rows say about the whole table."""

    sep: str
    missing: frozenset[str]
    rows: list[Row]
    width: int = 0
    numeric: list[int] = field(default_factory=list)  # the columns that are mostly numbers
    names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def words(self, row: Row) -> list[str]:
        """The words that a row has where numbers belong."""
        return [cell for cell in self.in_numeric(row) if is_word(cell, self.missing)]

    def numbers(self, row: Row) -> list[str]:
        return [cell for cell in self.in_numeric(row) if marks(cell)]

    def in_numeric(self, row: Row) -> list[str]:
        return [row.cells[i] for i in self.numeric if i < len(row.cells)]

    def sample(self) -> list[list[str]]:
        """The first cells of each column, without the missing ones."""
        rows = [row.cells[: self.width] for row in self.rows] + [[""] * self.width]
        columns = zip_longest(*rows, fillvalue="")
        return [[cell for cell in cells if cell.strip() not in self.missing] for cells in columns]

    def is_comment(self, row: Row) -> bool:
        """`# note` is a comment, but `#ff0000,1,2` and `#N/A,1,2` are rows."""
        if not row.remark or row.cells[0] in self.missing:
            return False
        if len(row.cells) != self.width or not row.cells[0].strip("#%/"):
            return True
        return bool(self.numeric) and (0 in self.numeric or not self.numbers(row))


def find_layout(text: str, sep: str, missing: frozenset[str]) -> Layout:
    rows, cells = [], 0
    for row in islice(rows_of(text, sep), 300):
        check_size(len(row.cells), MAX_COLUMNS, "columns")
        rows.append(row)
        cells += len(row.cells)
        if cells > 30_000 and len(rows) >= 10:
            break
    if not rows:
        raise ValueError("The file holds no rows.")
    layout = Layout(sep, missing, rows)
    measure(layout)
    return layout


def measure(layout: Layout) -> None:
    """Find how many columns there are, and which hold numbers."""
    rows = [row for row in layout.rows if not row.remark] or layout.rows
    if len(rows) == 1:
        rows = layout.rows  # the others may be data that begins with #
    rows = [row for row in rows if any(map(marks, row.cells))] or rows
    layout.width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    full = [row.cells for row in rows if len(row.cells) == layout.width]
    for i, column in enumerate(zip(*full, strict=True)):
        numbers = sum(bool(marks(cell)) for cell in column)
        if numbers and numbers >= sum(is_word(cell, layout.missing) for cell in column):
            layout.numeric.append(i)
