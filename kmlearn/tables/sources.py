"""Turn a text file, a workbook or an ARFF file into lines of separated values."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from math import inf
from pathlib import Path
from typing import Any

import charset_normalizer

MAX_BYTES = 500_000_000  # of the file, and of a workbook once unpacked
MAX_LINES = 10_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 100_000_000
# A table has too few words to tell a hundred code pages apart: GBK would pass for Korean.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]
DECIMAL_COMMA = re.compile(r"[-+]?[\d.]+,\d\d?")
POINT_IN_DOUBT = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


@dataclass
class Source:
    """A file's text, with whatever its format says about the table."""

    text: str
    sep: str | None = None
    names: list[str] | None = None
    text_columns: list[int] = field(default_factory=list)
    natives: dict[str, Any] | None = None  # a workbook's dates and truth values, by their text
    notes: list[str] = field(default_factory=list)


def option(name: str, value: str) -> str:
    """Spell an option for Python and for the command line."""
    python = f'["{value}"]' if name in ("na_values", "columns") else f'"{value}"'
    return f'{name}={python} (--{name.replace("_", "-")} "{value}")'


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"The table has {size:,} {unit}, and the limit is {limit:,}.")


def as_csv(rows: Iterable[list[str]], sep: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=sep, lineterminator="\n").writerows(rows)
    return text.getvalue()


def load(
    file: str | Path | bytes, encoding: str | None, sheet: str | int | None, decimal: str | None
) -> Source:
    """Go by the content, since a file's name often misleads and an upload has none."""
    if isinstance(file, bytes | bytearray | memoryview):
        data = bytes(file)
    else:
        path = Path(file).expanduser()
        check_size(path.stat().st_size, MAX_BYTES, "bytes")
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)  # a pipe has no size to check first
    check_size(len(data), MAX_BYTES, "bytes")
    if data.startswith(b"PK\x03\x04"):
        return from_workbook(data, sheet, decimal)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("This is an old .xls or a locked workbook. Save it as .xlsx or .csv.")
    if sheet is not None:
        raise ValueError(f"This is not a workbook, so it has no sheet {sheet!r}.")
    source = from_text(data, encoding)
    if re.match(r"(\s*+%.*+)*+\s*+@relation", source.text, re.IGNORECASE):
        take_arff_header(source)
    elif declared := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', source.text):  # Excel's hint
        source.sep, source.text = declared[1], source.text[declared.end() :]
    return source


def from_text(data: bytes, encoding: str | None) -> Source:
    advice = f"name its encoding, as in {option('encoding', 'big5')}"
    try:
        text, used = (data.decode(encoding), encoding) if encoding else decode(data)
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"The file cannot be read as {encoding}: {error}.") from None
    if not used or "\0" in text:
        raise ValueError(f"This does not look like a text table. If it is one, {advice}.")
    source = Source(text.lstrip("\ufeff").rstrip("\x1a"))
    if "\r" in text:
        source.text = source.text.replace("\r\n", "\n").replace("\r", "\n")
    if not (encoding or used.startswith("utf")):
        source.notes.append(f"Read as {used}. If the text looks wrong, {advice}.")
    return source


def decode(data: bytes) -> tuple[str, str | None]:
    """The text and its encoding. The library scores readings as prose, which a table is not:
    so none is ruled out by its score, and UTF-8 comes first wherever it is among them."""
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    return (str(match), match.encoding) if match else ("", None)


def take_arff_header(source: Source) -> None:
    """Move the attributes into `source`, and leave the data on the lines where it was."""
    start = re.search(r"(?im)^[ \t]*@data\b", source.text)
    if start is None:
        raise ValueError("This ARFF file has no @data line.")
    head, data = source.text[: start.end()], source.text[start.end() :]
    if re.search(r"(?m)^[ \t]*\{", data):
        raise ValueError("This is sparse ARFF. Save it with Weka's SparseToNonSparse filter.")
    found = re.findall(r"""(?im)^[ \t]*@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(\w*)""", head)
    source.names = [name.strip("'\"") for name, _ in found]
    kinds = [kind.lower() for _, kind in found]
    source.text_columns = [
        i for i, k in enumerate(kinds) if k not in ("numeric", "real", "integer")
    ]

    def requote(match: re.Match[str]) -> str:
        if match[0].startswith("%"):
            return ""
        return '"' + re.sub(r"""\\(['"\\%])""", r"\1", match[0][1:-1]).replace('"', '""') + '"'

    data = re.sub(r"""%.*|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\"""", requote, data)
    source.text = "\n" * head.count("\n") + data


def from_workbook(data: bytes, sheet: str | int | None, decimal: str | None) -> Source:
    import openpyxl  # slow to import, and most files do not need it

    notes: list[str] = []
    natives: dict[str, Any] = {}
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        check_size(sum(part.file_size for part in parts), MAX_BYTES, "bytes when unpacked")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        rows = sheet_rows(choose_sheet(book, sheet, notes), natives, decimal)
    except ValueError:
        raise
    except Exception as error:  # a damaged archive fails in many ways, deep in the library
        raise ValueError(f"This is not a readable .xlsx workbook ({error}).") from error
    return Source(as_csv(rows), sep=",", natives=natives, notes=notes)


def choose_sheet(book: Any, wanted: str | int | None, notes: list[str]) -> Any:
    """The sheet named or numbered (from 1), or else the first that holds a table."""
    sheets = book.worksheets
    titles = [sheet.title for sheet in sheets]
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record a wrong size, which would lose rows
    if wanted in titles:
        return book[wanted]
    if str(wanted).isdecimal() and 1 <= int(str(wanted)) <= len(sheets):
        return sheets[int(str(wanted)) - 1]
    if wanted is not None:
        raise ValueError(f"There is no sheet {wanted!r}. The sheets are {titles}.")

    def count(sheet: Any, kinds: Any) -> int:
        return sum(
            any(isinstance(v, kinds) for v in row)
            for row in sheet.iter_rows(max_row=200, values_only=True)
        )

    used = [s for s in sheets if s.sheet_state == "visible" and count(s, str | int | float)]
    chosen = next((s for s in used if count(s, int | float) > 1), (used or sheets)[0])
    if others := [sheet.title for sheet in used if sheet is not chosen]:
        notes.append(
            f"Read sheet {chosen.title!r}, not {others}: see {option('sheet', others[0])}."
        )
    return chosen


def check_typed_numbers(texts: list[str]) -> None:
    """Beside the text 39,1, the text 3.750 may be in thousands. A true number is never in doubt."""
    point = next(filter(POINT_IN_DOUBT.fullmatch, texts), None)
    if point and (comma := next(filter(DECIMAL_COMMA.fullmatch, texts), None)):
        raise ValueError(
            f"The sheet holds both {comma!r} and {point!r} as text. "
            f"Give the decimal mark: {option('decimal', '.')} or {option('decimal', ',')}."
        )


def sheet_rows(sheet: Any, natives: dict[str, Any], decimal: str | None) -> list[list[str]]:
    texts: list[str] = []

    def text_of(cell: Any) -> str:
        value = cell.value
        if value is None or isinstance(value, float):
            return "" if value is None else str(value).replace(".", decimal or ".")
        if isinstance(value, str):
            texts.append(value.strip())
            return value.replace("\r\n", "\n").replace("\r", "\n")
        if type(value) is int:  # a code such as 007 is stored as 7, with the format 000
            return str(value).zfill(0 if cell.number_format.strip("0") else len(cell.number_format))
        text = str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
        natives[text] = value
        return text

    rows, width = [], 0
    for cells in sheet.iter_rows():
        row = [text_of(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        width = max(width, len(row))
        check_size(len(rows), MAX_LINES, "lines or more")
        check_size(len(rows) * width, MAX_CELLS, "cells or more")
    if not decimal:
        check_typed_numbers(texts)
    return [row and row + [""] * (width - len(row)) for row in rows]
