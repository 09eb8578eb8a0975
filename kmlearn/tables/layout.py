"""Find the table in a file: titles above it, its header, its rows, and totals below it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest

from kmlearn.tables.cells import is_word, marks, value
from kmlearn.tables.separators import SPACE, Row, rows_of
from kmlearn.tables.sources import MAX_COLUMNS, check_size, option

HEADER = "header=True or False (--header or --no-header)"
TOTAL = re.compile(
    r"(?i)(grand )?(totals?|sum|summe|gesamt|mean|average|合计|总计|總計|合計|平均值?)\s*[:：]?"
)
SOURCE = re.compile(r"(?i)(sources?|notes?|注|备注|(数据|资料)?来源)\s*[:：]")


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

    def is_comment(self, row: Row) -> bool:
        """`# note` is a comment, but `#ff0000,1,2` and `#N/A,1,2` are rows."""
        if not row.remark or row.cells[0] in self.missing:
            return False
        if len(row.cells) != self.width or not row.cells[0].strip("#%/"):
            return True
        return bool(self.numeric) and (0 in self.numeric or not self.numbers(row))


def find_layout(text: str, sep: str, header: bool | str | None, missing: frozenset[str]) -> Layout:
    """Look at the first rows. In the result, `rows` starts at the first row of data."""
    rows = list(islice(rows_of(text, sep), 1))
    if not rows:
        raise ValueError("The file holds no rows.")
    count = max(10, min(300, 50_000 // len(rows[0].cells)))
    layout = Layout(sep, missing, list(islice(rows_of(text, sep), count)))
    measure(layout)
    if counts_the_rows(layout, text):
        layout.notes.append(f"Left out line {layout.rows.pop(0).line}, which counts the rows.")
    take_header(layout, header)
    if not layout.rows:
        raise ValueError("The file has a header and no rows.")
    return layout


def measure(layout: Layout) -> None:
    """Find how many columns there are, and which hold numbers."""
    rows = [row for row in layout.rows if not row.remark] or layout.rows
    check_size(max(len(row.cells) for row in rows), MAX_COLUMNS, "columns")
    if len(rows) == 1:
        rows = layout.rows  # the others may be data that begins with #
    rows = [row for row in rows if any(map(marks, row.cells))] or rows
    layout.width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    full = [row.cells for row in rows if len(row.cells) == layout.width]
    for i, column in enumerate(zip(*full, strict=True)):
        numbers = sum(bool(marks(cell)) for cell in column)
        if numbers and numbers >= sum(is_word(cell, layout.missing) for cell in column):
            layout.numeric.append(i)


def counts_the_rows(layout: Layout, text: str) -> bool:
    """Benchmark files may open with their number of rows, and perhaps of columns."""
    first = layout.rows[0].cells
    if not all(cell.isdecimal() for cell in first) or len(layout.rows) < 3:
        return False
    if len(first) == layout.width and (first[1:] != [str(layout.width)] or len(layout.rows) < 20):
        return False
    return first[0] == str(len(re.findall(r"(?m)^[ \t]*\S", text)) - 1)


def take_header(layout: Layout, header: bool | str | None) -> None:
    """Remove titles and the header from the rows, and set the names."""
    rows = [row for row in layout.rows if not layout.is_comment(row)]
    start = first_data_row(layout, rows)
    at = best_header(layout, rows[:start]) if header else None
    if at is not None and header == "auto":
        check_header(layout, rows[at])
    if at is None and header and (above := commented_header(layout, rows[:1])):
        rows, at = [above, *rows], 0
    if at is None:
        at = next((i for i, row in enumerate(rows[:start]) if not is_title(layout, row)), start)
        at = at if at < len(rows) else 0
        if header == "auto" and (header := numbers_as_names(layout, rows[at:])):
            layout.notes.append(f"Took line {rows[at].line} as the header: see {HEADER}.")
    for row in rows[:at]:
        check_title(layout, row, bool(header))
        layout.notes.append(f"Left out line {row.line}, a title: {' '.join(row.filled)[:60]!r}.")
    layout.rows = rows[at:]
    if header and layout.rows:
        take_names(layout)


def first_data_row(layout: Layout, rows: list[Row]) -> int:
    for i, row in enumerate(rows):
        if (
            not layout.numeric
            and len(row.cells) == layout.width
            and best_header(layout, [row]) == 0
        ):
            return i + 1
        if 2 * len(layout.numbers(row)) > len(layout.numeric) and not layout.words(row):
            return i
    return min(len(rows), 10)


def best_header(layout: Layout, rows: list[Row]) -> int | None:
    """Of the rows above the data, the one most like a row of names."""

    def may_be(row: Row) -> bool:
        extra = len(row.cells) - layout.width
        if extra < -1 or (extra > 0 and layout.sep == SPACE):
            return False
        named = (
            layout.words(row) or not layout.numeric or all(map(is_word, row.filled)) and extra > 0
        )
        return bool(named) and (len(row.filled) > 1 or layout.width == 1 or not row.cells[0])

    def merit(i: int) -> tuple[bool, bool, int, int]:
        row = rows[i]
        gaps_below = sum(b.line > a.line + 1 for a, b in pairwise(rows[i:]))
        return (
            not layout.numbers(row) or len(row.filled) >= layout.width > 2,
            len(row.filled) <= layout.width,
            min(len(row.filled), layout.width),
            -gaps_below,
        )

    return max((i for i, row in enumerate(rows) if may_be(row)), key=merit, default=None)


def commented_header(layout: Layout, first: list[Row]) -> Row | None:
    """NumPy writes its header as a comment, and a header may start with the name `#`."""
    for row in layout.rows:
        if first and row.line == first[0].line - 1:
            cells = row.cells[1:] if layout.sep == SPACE and row.cells[0] == "#" else row.cells
            if len(cells) == layout.width and all(map(is_word, cells)):
                return Row(row.line, [re.sub(r"^# (?!of )", "", cells[0]), *cells[1:]])
    return None


def is_title(layout: Layout, row: Row) -> bool:
    misfit = len(row.cells) != layout.width or len(row.filled) == 1 < layout.width
    padded = len(row.cells) == layout.width and 0 not in layout.numeric  # a name without values?
    titled = not padded or layout.rows[layout.rows.index(row) + 1 :][:1] and row.line == 1
    return misfit and bool(titled) and any(is_word(cell, layout.missing) for cell in row.cells)


def in_steps(cells: list[str]) -> bool:
    """Whether numbers count upwards evenly, as 2020, 2021, 2022 do."""
    if not all(cell.strip().isdecimal() for cell in cells):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(cells)}
    return len(steps) == 1 and steps.pop() > 0


def are_years(cells: list[str]) -> bool:
    distinct = len(set(cells)) == len(cells)
    return distinct and all(re.fullmatch(r"(19|20)\d\d", cell.strip()) for cell in cells)


def check_header(layout: Layout, row: Row) -> None:
    numbers = layout.numbers(row)
    if len(numbers) >= len(layout.words(row)) and not (are_years(numbers) or in_steps(numbers)):
        raise ValueError(
            f"Line {row.line} has both numbers and {layout.words(row)[0]!r} above columns of "
            f"numbers. Say whether it is the header: {HEADER}."
        )


def check_title(layout: Layout, row: Row, header: bool) -> None:
    pairs = all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(r.cells)) for r in layout.rows[1:])
    if layout.sep == "," and layout.width == 2 and len(row.cells) == 1 and pairs and not header:
        raise ValueError(
            f"Line {row.line} has one name above two columns. If the commas are decimal marks, "
            f"give {option('sep', ';')}; if it is a title, skiprows={row.line} (--skiprows {row.line})."
        )


def numbers_as_names(layout: Layout, rows: list[Row]) -> bool:
    """Years, or the 0, 1, 2 that pandas writes, above values that are nothing like them."""
    if len(rows) < 3 or not (names := layout.numbers(rows[0])):
        return False
    below = [cell for row in rows[1:] for cell in layout.numbers(row)]
    if are_years(names):
        near = sum(1000 < value(cell, max(marks(cell))) < 3000 for cell in below)
        labelled = len(names) < len(rows[0].cells)
        return (in_steps(names) and near < 0.9 * len(below)) or (labelled and near == 0)
    if names != [str(i) for i in range(len(names))] or len(names) < 2 or len(rows) < 6:
        return False
    fractions = sum("." in cell for cell in below)
    return fractions == len(below) or not rows[0].cells[0] and rows[1].cells[0] == "0"


def take_names(layout: Layout) -> None:
    header = layout.rows.pop(0)
    names = header.cells
    if len(names) > layout.width and layout.sep == "\t" and len(header.filled) == layout.width:
        names = header.filled  # tabs doubled to line the names up
    full = [row.cells for row in layout.rows if len(row.cells) == layout.width]
    if len(names) == layout.width - 1 and any(cells[-1].strip() for cells in full):
        if len({cells[0] for cells in full}) < len(full) or len(full) < len(layout.rows) - 1:
            raise ValueError(
                f"Line {header.line} has {len(names)} names, and the rows have {layout.width} "
                f"values. Add the missing name, or check {option('sep', ';')}."
            )
        names = ["", *names]  # R names every column but the first
        layout.notes.append(
            "The header is one name short, so the first column is taken as row names."
        )
    if layout.rows[1:] and not layout.numbers(units := layout.rows[0]):
        words = layout.words(units)
        if len(set(words)) > 1 or (words and words[0].startswith(("(", "[", "（"))):
            names = [f"{a} {b}".strip() for a, b in zip_longest(names, units.cells, fillvalue="")]
            layout.notes.append(f"Joined line {layout.rows.pop(0).line} to the column names.")
    layout.width = max(layout.width, len(names))
    layout.names = names + [""] * (layout.width - len(names))


def split_footer(layout: Layout, body: str) -> tuple[str, list[list[str]]]:
    """Separate the totals and notes under a table from its rows."""
    footer: list[list[str]] = []
    while layout.width > 1 and layout.numeric and len(footer) < 20:
        above, _, line = body.rstrip("\n " + layout.sep).rpartition("\n")
        if line.count('"') % 2 or not above.strip():  # the end of a cell of several lines
            break
        whole_line = body[len(above) + 1 :].partition("\n")[0]
        row = next(rows_of(whole_line, layout.sep), None)
        if row is None or not is_footer(layout, row, above):
            break
        footer.insert(0, row.cells)
        body = above
    return body, footer


def is_footer(layout: Layout, row: Row, above: str) -> bool:
    label = row.filled[0].strip()
    if TOTAL.fullmatch(label):  # unless it is one category among others
        return not any(label in r.cells for r in layout.rows[:-3]) and len(layout.rows) > 2
    if SOURCE.match(label) or layout.is_comment(row):
        return True
    if not is_word(label, layout.missing):
        return False
    if layout.sep == SPACE and len(row.cells) != layout.width:
        return 2 * sum(map(is_word, row.cells)) > len(row.cells)
    after_gap = not above[above.rfind("\n") + 1 :].strip(" " + layout.sep)
    return not layout.numbers(row) and (after_gap or len(row.cells) == 1 or 0 in layout.numeric)
