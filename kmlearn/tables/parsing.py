"""Hand the rows to pandas, and give each column its type."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pandas as pd

from kmlearn.tables.cells import CODE, UNIT, shared_marks, to_numbers
from kmlearn.tables.layout import Layout
from kmlearn.tables.separators import QUOTED, SPACE, rows_of
from kmlearn.tables.sources import as_csv, option


def parse(body: bytes, layout: Layout, **options: Any) -> pd.DataFrame:
    """The columns, numbered from 0. No cell counts as missing unless the options say so."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such columns are read again
        return pd.read_csv(
            io.BytesIO(body),
            sep=r"\s+" if layout.sep == SPACE else layout.sep,
            names=range(layout.width),
            skipinitialspace=True,
            keep_default_na=False,
            **options,
        )


def likely_decimal(layout: Layout, workbook: bool) -> str | None:
    """The decimal mark that some column proves, or else the one that goes with the separator."""
    numeric = [(cells, marks) for cells in layout.sample() if (marks := shared_marks(cells))]
    proven = {marks.pop() for _, marks in numeric if len(marks) == 1}
    if len(proven) == 1 and not workbook:  # whose true numbers have points, whatever its text has
        return proven.pop()
    seen = {".", ","}.intersection("".join("".join(cells) for cells, _ in numeric))
    usual = "," if layout.sep == ";" else "."
    return usual if seen == {usual} or (workbook and usual in seen) else None


def parse_plain(
    text: str, layout: Layout, decimal: str | None, as_text: list[int]
) -> tuple[bytes, pd.DataFrame]:
    """Let pandas convert the columns of plain numbers. The others come back as text."""
    mark = decimal or ("," if layout.sep == ";" else ".")
    sample = layout.sample()
    pattern = re.compile(rf"[-+\deE {decimal or ''}]*")
    plain = {i for i, cells in enumerate(sample) if pattern.fullmatch("".join(cells))}
    plain = set() if mark == layout.sep else plain.difference(as_text)
    options = {
        "dtype": {i: str for i in range(layout.width) if i not in plain},
        "na_values": dict.fromkeys(plain, list(layout.missing)),
        "decimal": "." if mark == layout.sep else mark,
    }
    body, table = parse_rows(text, layout, options)
    kinds = {i: dtype.kind for i, dtype in table.dtypes.items()}
    failed = {i for i in plain if kinds[i] not in "iuf" or not sample[i]}
    whole = {i for i in plain - failed if table[i].round().equals(table[i])}
    # As numbers, 007 and an id of 18 digits would lose something. Look again where they may be.
    if whole and not re.search(rf"0(?<![\w{mark}:/-]0)\d", text):
        whole = {i for i in whole if table[i].max() >= 1e15}
    if failed or whole:
        for i, cells in parse(body, layout, dtype=str, usecols=sorted(failed | whole)).items():
            if i in failed or CODE.search("\n".join(cells.tolist())):
                table[i] = cells
    return body, table


def parse_rows(text: str, layout: Layout, options: dict[str, Any]) -> tuple[bytes, pd.DataFrame]:
    """Parse in one go if every line is a full row. Otherwise put the rows in order first."""
    remarks = re.search(r"\n *(#(?!N/A|DIV)|%|//)", text)
    if len(layout.rows[0].cells) == layout.width and not remarks:
        with suppress(pd.errors.ParserError):  # the pass below names the line
            table = parse(body := text.encode(), layout, **options)
            if rows_are_full(table, text, layout.sep):
                return body, table
    body = as_csv(even_rows(text, layout), layout.sep).encode()
    return body, parse(body, layout, **options)


def rows_are_full(table: pd.DataFrame, text: str, sep: str) -> bool:
    """Pandas fills a short or empty row without a word. Either leaves the last cell empty."""
    gaps = table[empty(table.iloc[:, -1])]
    if gaps.empty or sep == SPACE:
        return gaps.empty
    separators = re.sub(QUOTED, "", text).count(sep)
    return separators == len(table) * (table.shape[1] - 1) and not empty(gaps).all(axis=1).any()


def even_rows(text: str, layout: Layout) -> Iterator[list[str]]:
    """Leave out comments, and give every row the table's width."""
    short, comments, width = [], [], layout.width
    for row in rows_of(text, layout.sep):
        cells = row.cells
        if layout.is_comment(row):
            comments.append(row.line)
            continue
        if len(cells) > width and layout.sep == "\t" and len(row.filled) == width:
            cells = row.filled  # tabs doubled to line the columns up
        if "".join(cells[width:]).strip() or (len(cells) < width and layout.sep == SPACE):
            raise ValueError(
                f"Line {row.line} has {len(cells)} values where the table has {width}. "
                "Put quotes round a cell that holds the separator, write NA in a gap, "
                f"or give the separator, as in {option('sep', ';')}."
            )
        if len(cells) < width and (not layout.names or any(layout.names[len(cells) :])):
            short.append(row.line)
        yield cells[:width] + [""] * (width - len(cells))
    if comments:
        layout.notes.append(f"Left out {len(comments)} comment(s), first on line {comments[0]}.")
    if short:
        layout.notes.append(
            f"{len(short)} row(s) end early, first on line {short[0]}: the rest is missing."
        )


def empty(cells: Any) -> Any:
    return cells.isna() | (cells == "")


def convert(
    column: pd.Series, layout: Layout, decimal: str | None, likely: str | None
) -> pd.Series:
    """Numbers if every cell is one or is missing; otherwise text, with only blanks missing."""
    numbers = to_numbers(column, layout.missing, decimal, likely)
    if numbers is None:
        codes, cells = column.factorize(use_na_sentinel=False)  # tidy each distinct cell once
        cells = cells.str.strip()
        return pd.Series(cells.where(cells != "")[codes], name=column.name)
    if unit := UNIT.search("".join(column.tolist())):
        layout.notes.append(f"Column {column.name!r} is read as numbers, without its {unit[1]!r}.")
    return numbers
