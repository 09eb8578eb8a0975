"""Find what stands above a table's rows: titles, a count, the header and its units."""

import re
from itertools import pairwise, zip_longest

from kmlearn.tables.cells import is_word, marks, value
from kmlearn.tables.layout import Layout
from kmlearn.tables.separators import SPACE, Row
from kmlearn.tables.sources import option

HEADER = "header=True or False (--header or --no-header)"
PAIR = re.compile(r"-?\d+(,\d+)?")
UNIT_LABEL = re.compile(r"(?i)[(\[（].*|units?|单位")


def counts_the_rows(layout: Layout, text: str) -> bool:
    """Benchmark files may open with their number of rows, and perhaps of columns."""
    first = layout.rows[0].cells
    if not all(cell.isdecimal() for cell in first) or len(layout.rows) < 3:
        return False
    if len(first) == layout.width and (first[1:] != [str(layout.width)] or len(layout.rows) < 20):
        return False
    return first[0] == str(len(re.findall(r"(?m)^[ \t]*\S", text)) - 1)


def take_header(layout: Layout, text: str, header: bool | str | None) -> None:
    """Remove titles and the header from the rows, and set the names."""
    if counts_the_rows(layout, text):
        layout.notes.append(f"Left out line {layout.rows.pop(0).line}, which counts the rows.")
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
        check_title(layout, row)
        layout.notes.append(f"Left out line {row.line}, a title: {' '.join(row.filled)[:60]!r}.")
    layout.rows = rows[at:]
    if header and layout.rows:
        take_names(layout)
    if not layout.rows:
        raise ValueError("The file has a header and no rows.")


def first_data_row(layout: Layout, rows: list[Row]) -> int:
    for i, row in enumerate(rows):
        if not layout.numeric and len(row.cells) == layout.width and may_be_header(layout, row):
            return i + 1
        if 2 * len(layout.numbers(row)) > len(layout.numeric) and not layout.words(row):
            return i
    return min(len(rows), 10)


def best_header(layout: Layout, rows: list[Row]) -> int | None:
    """Of the rows above the data, the one most like a row of names. Ties go to the first."""

    def merit(i: int) -> tuple[bool, bool, int, int]:
        names = len(rows[i].filled)
        blank_lines_above = rows[i].line - i  # a title stands apart from the table
        return (
            names <= layout.width,
            not layout.numbers(rows[i]),
            min(names, layout.width),
            blank_lines_above,
        )

    candidates = [i for i, row in enumerate(rows) if may_be_header(layout, row)]
    return max(candidates, key=merit, default=None)


def may_be_header(layout: Layout, row: Row) -> bool:
    extra = len(row.cells) - layout.width
    if extra < -1 or (extra > 0 and layout.sep == SPACE):
        return False
    if len(row.filled) == 1 < layout.width and row.cells[0]:
        return False  # a title
    return bool(layout.words(row)) or not layout.numeric


def commented_header(layout: Layout, first: list[Row]) -> Row | None:
    """NumPy writes its header as a comment, and a header may start with the name `#`."""
    for row in layout.rows:
        if first and row.line == first[0].line - 1:
            cells = row.cells[1:] if layout.sep == SPACE and row.cells[0] == "#" else row.cells
            if len(cells) == layout.width and all(map(is_word, cells)):
                return Row(row.line, [re.sub(r"^# (?!of )", "", cells[0]), *cells[1:]])
    return None


def is_title(layout: Layout, row: Row) -> bool:
    """Words that do not fit the table. A name with no values after it may be a row, and stays."""
    lone = len(row.filled) == 1 < layout.width and bool(layout.words(row))
    misfit = len(row.cells) != layout.width and len(layout.numbers(row)) < 2
    return (lone or misfit) and any(is_word(cell, layout.missing) for cell in row.cells)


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


def check_title(layout: Layout, title: Row) -> None:
    """`x` above `1,5` is one column with decimal commas, or a title above two columns."""
    below = (",".join(row.cells) for row in layout.rows[1:])
    if layout.sep == "," and len(title.cells) == 1 and all(map(PAIR.fullmatch, below)):
        raise ValueError(
            f"Line {title.line} has one name above two columns. If the commas are decimal marks, "
            f"give {option('sep', ';')}; if it is a title, "
            f"skiprows={title.line} (--skiprows {title.line})."
        )


def numbers_as_names(layout: Layout, rows: list[Row]) -> bool:
    """Years, or the 0, 1, 2 that pandas writes, above values that are nothing like them."""
    if len(rows) < 3 or not (names := layout.numbers(rows[0])):
        return False
    below = [cell for row in rows[1:] for cell in layout.numbers(row)]
    if are_years(names):
        near = sum(1000 < value(cell, max(marks(cell))) < 3000 for cell in below)
        labelled = len(names) < len(rows[0].cells)
        in_order = len(names) > 1 and names in (sorted(names), sorted(names, reverse=True))
        return (in_order and near < 0.9 * len(below)) or (labelled and near == 0)
    if not in_steps(names) or (names[0] != "0" and len(names) < 4):
        return False
    indexed = not rows[0].cells[0] and all(row.cells[0] for row in rows[1:])
    return indexed or (len(rows) > 5 and all(re.search("[.,]", cell) for cell in below))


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
    if layout.rows[1:] and are_units(layout, units := layout.rows[0]):
        pairs = zip_longest(names, units.cells, fillvalue="")
        names = [name if unit in layout.missing else f"{name} {unit}" for name, unit in pairs]
        layout.notes.append(f"Joined line {layout.rows.pop(0).line} to the column names.")
    layout.width = max(layout.width, len(names))
    layout.names = names + [""] * (layout.width - len(names))


def are_units(layout: Layout, row: Row) -> bool:
    """A second line of the header: words above the numbers, and no name that makes it a row."""
    words = layout.words(row)
    others = [cell for cell in row.filled if cell not in words and cell not in layout.missing]
    units = len(words) > 1 or any(map(UNIT_LABEL.fullmatch, words))
    return units and all(map(UNIT_LABEL.fullmatch, others))
