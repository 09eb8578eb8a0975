"""Read a table as people save it."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from kmlearn.tables import sources
from kmlearn.tables.cells import MISSING, UNIT, shared_marks, to_numbers, why_text
from kmlearn.tables.layout import HEADER, Layout, find_layout, split_footer
from kmlearn.tables.separators import SPACE, lines_of, rows_of, sniff
from kmlearn.tables.sources import Source, as_csv, check_size, option


@dataclass(repr=False)
class TableFile:
    """A table, with what it takes to save its cells again as they were typed."""

    table: pd.DataFrame
    notes: list[str]  # whatever was left out or had to be guessed
    layout: Layout
    body: bytes
    footer: list[list[str]]
    positions: list[int]  # where the table's columns are in the file
    natives: dict[str, Any]
    decimal: str

    def cells(self) -> pd.DataFrame:
        """The table as text, under the file's own names, with its totals and notes below."""
        cells = parse(self.body, self.layout, dtype=str)[self.positions]
        for row in self.footer:
            kept = [row[i] for i in self.positions if i < len(row)]
            if "".join(kept) != "".join(row):  # a sentence, cut at its commas or spaces
                kept = [self.layout.sep.join(row)]
            cells.loc[len(cells)] = kept + [""] * (len(self.positions) - len(kept))
        typed = [self.layout.names[i] for i in self.positions] if self.layout.names else None
        return cells.set_axis(typed or self.table.columns, axis="columns")


def read_table(path: str | Path | bytes, **options: Any) -> pd.DataFrame:
    """Read a text table, an .xlsx workbook or an ARFF file, from its path or its bytes.

    The options are those of `open_table`. Whatever is left out or guessed is told in a warning.

    >>> read_table(b"town;rain\\nBergen;2,25\\nLima;0,01\\n")["rain"].tolist()
    [2.25, 0.01]
    """
    file = open_table(path, **options)
    doubts = [
        (name, why_text(column))
        for name, column in file.table.select_dtypes(exclude="number").items()
    ]
    for note in file.notes + [
        f"Column {name!r} is kept as text: {why}." for name, why in doubts if why
    ]:
        warnings.warn(note, stacklevel=2)
    return file.table


def open_table(
    path: str | Path | bytes,
    *,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | str | None = "auto",
    skiprows: int = 0,
    keep_footer: bool = False,
    na_values: Iterable[str] = (),
    sheet: str | int | None = None,
) -> TableFile:
    """Read a file, keeping its cells as typed. Each option settles what a file can leave open.

    `sep` is one character, "tab" or "space"; `decimal` is "." or ","; `header` is True or False;
    `skiprows` lines are ignored; `keep_footer` takes totals as data; `na_values` are further
    spellings of a missing value; `sheet` is a name, or a number from 1.
    """
    sep = {"tab": "\t", "\\t": "\t", "space": SPACE, r"\s+": SPACE}.get(sep or "", sep)
    check_options(sep, decimal, header, skiprows)
    missing = MISSING | {str(v) for v in ([na_values] if isinstance(na_values, str) else na_values)}
    source = sources.load(path, encoding, sheet)
    lines = source.text.count("\n")
    check_size(lines, sources.MAX_LINES, "lines")
    text = blank_out(source.text, min(skiprows, lines + 1))
    sep = (source.sep if source.natives is not None else sep) or source.sep or sniff(text)
    if not sep.isascii():  # pandas' fast parser takes one byte
        text, sep = text.replace(sep, "\x1f"), "\x1f"
    layout = find_layout(text, sep, False if source.names else header, missing)
    if source.names:
        layout.names, layout.width = source.names, len(source.names)
    check_size(lines * layout.width, sources.MAX_CELLS, "cells")
    text, footer = blank_out(text, layout.rows[0].line - 1), []
    if not (keep_footer or source.names):
        text, footer = split_footer(layout, text)
    for row in footer:
        note = f"Left out {' '.join(row).strip()[:60]!r}, under the table"
        layout.notes.append(f"{note}: see keep_footer=True (--keep-footer).")
    return build(text, footer, layout, source, decimal)


def check_options(sep: str | None, decimal: str | None, header: object, skiprows: int) -> None:
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f'sep must be one character, "tab" or "space", not {sep!r}.')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if not (header is None or header == "auto" or isinstance(header, bool)):
        raise ValueError(f"Give {HEADER}, not {header!r}; skiprows passes over lines above it.")
    if skiprows < 0:
        raise ValueError(f"skiprows must be 0 or more, not {skiprows}.")


def blank_out(text: str, lines: int) -> str:
    """Empty the first lines, so that the others keep their numbers in messages."""
    return "\n" * lines + text[sum(map(len, islice(lines_of(text), lines))) :]


def parse(body: bytes, layout: Layout, **options: Any) -> pd.DataFrame:
    sep = r"\s+" if layout.sep == SPACE else layout.sep
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such columns are read again
        return pd.read_csv(
            io.BytesIO(body),
            sep=sep,
            header=None,
            names=range(layout.width),
            skipinitialspace=True,
            keep_default_na=False,
            **options,
        )


def build(
    text: str, footer: list[list[str]], layout: Layout, source: Source, decimal: str | None
) -> TableFile:
    """Let pandas convert the plain numbers, and go through the other columns cell by cell."""
    sample = [row.cells for row in layout.rows if len(row.cells) == layout.width]
    sample = [cells for cells in sample if cells not in footer]
    columns = [
        [c for c in column if c.strip() not in layout.missing]
        for column in zip(*sample, strict=True)
    ]
    likely = decimal or likely_decimal(columns, layout.sep, source.natives is not None)
    mark = likely if likely and likely != layout.sep else "."
    plain = re.compile(rf"[-+\deE ]*[{mark}]?[-+\deE ]*" if likely == mark else r"[-+\d ]*")
    fast = {i for i, cells in enumerate(columns) if all(map(plain.fullmatch, cells))}
    fast -= set(source.text_columns)
    if likely != mark and not all(i in fast for i in layout.numeric):
        fast = set()
    slow = dict.fromkeys(set(range(layout.width)) - fast, str)
    options = {
        "dtype": slow,
        "na_values": dict.fromkeys(fast, list(layout.missing)),
        "decimal": mark,
    }
    body, table = parse_rows(text, layout, options)
    if again := doubtful_columns(table, text, mark, fast):
        table[again] = parse(body, layout, dtype=str)[again]
    names = layout.names or [""] * layout.width
    positions = [i for i, name in enumerate(names) if name.strip() or not empty(table[i]).all()]
    table = table[positions].set_axis(unique_names([names[i] for i in positions]), axis="columns")
    for i, name in zip(positions, table.columns, strict=True):
        if i in source.text_columns:
            table[name] = table[name].str.strip().mask(lambda cells: cells == "?")
        elif table[name].dtype.kind not in "iuf":
            table[name] = convert(table[name], layout, decimal, likely)
    notes = source.notes + layout.notes
    return TableFile(
        table, notes, layout, body, footer, positions, source.natives or {}, likely or "."
    )


def likely_decimal(columns: list[list[str]], sep: str, workbook: bool) -> str | None:
    """The decimal mark that some column proves, or else the one that goes with the separator."""
    numeric = [(cells, possible) for cells in columns if (possible := shared_marks(cells))]
    proven = {possible.pop() for _, possible in numeric if len(possible) == 1}
    if workbook:  # its true numbers prove nothing about the ones that it holds as text
        proven = set()
    if len(proven) == 1:
        return proven.pop()
    text = "".join(cell for cells, _ in numeric for cell in cells)
    if sep == ";":
        return None if "." in text else ","
    return None if "," in text and not (workbook and "." in text) else "."


def parse_rows(text: str, layout: Layout, options: dict[str, Any]) -> tuple[bytes, pd.DataFrame]:
    """Parse in one go if every line is a full row. Otherwise put the rows in order first."""
    regular = len(layout.rows[0].cells) == layout.width
    if regular and not re.search(r"\n *(#(?!N/A|DIV)|%|//)", text):
        body = text.encode()
        try:
            table = parse(body, layout, **options)
        except pd.errors.ParserError:
            pass  # the pass below names the line
        else:
            gaps = table[empty(table[layout.width - 1])]
            full = layout.sep != SPACE and '"' not in text
            if gaps.empty or (
                full
                and text.count(layout.sep) == len(table) * (layout.width - 1)
                and not gaps.apply(empty).all(axis="columns").any()
            ):
                return body, table
    body = as_csv(even_rows(text, layout), layout.sep).encode()
    return body, parse(body, layout, **options)


def even_rows(text: str, layout: Layout) -> Iterator[list[str]]:
    """Leave out comments, and give every row the table's width."""
    short, comments = [], 0
    for row in rows_of(text, layout.sep):
        cells = row.cells
        if layout.is_comment(row):
            comments += 1
            continue
        if len(cells) > layout.width and layout.sep == "\t" and len(row.filled) == layout.width:
            cells = row.filled  # tabs doubled to line the columns up
        too_few = len(cells) < layout.width
        if "".join(cells[layout.width :]).strip() or (too_few and layout.sep == SPACE):
            raise ValueError(
                f"Line {row.line} has {len(cells)} values where the table has {layout.width}. Mend "
                f"that line, or give the separator, as in {option('sep', ';')}."
            )
        if too_few and any(layout.names[len(cells) :] or [not layout.names]):
            short.append(row.line)
        yield cells[: layout.width] + [""] * (layout.width - len(cells))
    if comments:
        layout.notes.append(f"Left out {comments} comment line(s) among the rows.")
    if short:
        layout.notes.append(
            f"{len(short)} row(s) end early, first on line {short[0]}: the rest is missing."
        )


def empty(column: pd.Series) -> pd.Series:
    return column.isna() | (column == "")


def doubtful_columns(table: pd.DataFrame, text: str, mark: str, fast: set[int]) -> list[int]:
    """The columns that pandas could not convert, or that may be codes such as 007."""
    failed = [i for i in fast if table[i].dtype.kind not in "iuf" or table[i].isna().all()]
    whole = [i for i in fast.difference(failed) if is_whole(table[i])]
    if whole and re.search(rf"0(?<![\w{mark}:/-]0)\d", text):
        return failed + whole
    return failed + [i for i in whole if table[i].max() >= 1e15]


def is_whole(column: pd.Series) -> bool:
    return column.dtype.kind != "f" or bool((column.round() == column)[column.notna()].all())


def convert(
    column: pd.Series, layout: Layout, decimal: str | None, likely: str | None
) -> pd.Series:
    numbers = to_numbers(column, layout.missing, decimal, likely)
    if numbers is None:
        stripped = column.str.strip()
        return stripped.mask(stripped == "")
    if unit := UNIT.search("".join(column.head(100))):
        layout.notes.append(f"Column {column.name!r} is read as numbers, without its {unit[1]!r}.")
    return numbers


def unique_names(names: list[str]) -> list[str]:
    """Name the unnamed by position, and number the repeats: x, x (2)."""
    typed = {name.strip() for name in names}
    unique: dict[str, None] = {}
    for position, name in enumerate(names, start=1):
        stem = choice = name.strip() or f"column {position}"
        copy = 1
        while choice in unique or (choice != name.strip() and choice in typed):
            copy += 1
            choice = f"{stem} ({copy})"
        unique[choice] = None
    return list(unique)
