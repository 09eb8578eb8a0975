"""Tell numbers from words, codes and missing values."""

import re
from collections.abc import Iterable

import pandas as pd

from kmlearn.tables.sources import option

MISSING = frozenset(
    ["", "?", "-", "--", "–", "—", ".", "..", "NA", "na", "N/A", "n/a", "n.a.", "N.A.", "<NA>"]
    + ["NaN", "nan", "NAN", "NULL", "null", "Null", "None", "none", "\\N", "#N/A", "#DIV/0!"]
)
# Full-width forms, the true minus sign, and the narrow spaces that group thousands.
PLAIN = {0xFF01 + i: 0x21 + i for i in range(94)} | str.maketrans("−￥’\xa0\u202f\u2009", "-¥'   ")  # type: ignore[operator]
UNIT = re.compile(r" ?([$€£¥₹%]) ?")
CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its zeros or its last digits


def number_pattern(decimal: str, groups: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+"
    digits = rf"(?:{whole})(?:[{decimal}]\d+)?|[{decimal}]\d+|\d+\."
    return re.compile(rf"[-+]?(?:(?:{digits})(?:[eE][-+]?\d+)?|[iI]nf)", re.ASCII)


NUMBER = {".": number_pattern(".", ", '"), ",": number_pattern(",", ". '")}


def bare(cell: str) -> str:
    """A cell in ASCII, without its currency or per cent sign."""
    return UNIT.sub("", cell.translate(PLAIN).strip(), count=1)


def marks(cell: str) -> set[str]:
    """The decimal marks under which a cell is a number: 1,234 has two, and a word has none."""
    cell = bare(cell)
    return {mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell)}


def is_word(cell: str, missing: frozenset[str] = MISSING) -> bool:
    return cell.strip() not in missing and not marks(cell)


def value(cell: str, decimal: str) -> float:
    groups = "[, ']" if decimal == "." else "[. ']"
    return float(re.sub(groups, "", bare(cell)).replace(",", "."))


def shared_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks under which every one of the cells is a number."""
    possible = {".", ","}
    for cell in cells:
        possible &= marks(cell)
        if not possible:
            break
    return possible


def to_numbers(
    column: pd.Series, missing: frozenset[str], decimal: str | None, likely: str | None
) -> pd.Series | None:
    """Convert a column of text, or return None if any cell would not survive it."""
    if not shared_marks(cell for cell in column.head(50) if cell.strip() not in missing):
        return None  # most text shows itself at once
    cells = [cell for cell in column.unique() if cell.strip() not in missing]
    possible = shared_marks(cells) & set(decimal or ".,")
    units = {unit for cell in cells for unit in UNIT.findall(cell.translate(PLAIN))}
    if not possible or len(units) > 1 or any(CODE.fullmatch(bare(cell)) for cell in cells):
        return None
    if not cells and column.str.strip().any():
        return None  # nothing but NA may well be Namibia
    marked = next((cell for cell in cells if re.search(r"[.,]\d{3}", bare(cell))), None)
    if len(possible) == 2 and marked and not likely:
        raise ValueError(
            f"{marked!r} in column {column.name!r} may be a decimal or a number in thousands. "
            f"Give the decimal mark: {option('decimal', '.')} or {option('decimal', ',')}."
        )
    mark = possible.pop() if len(possible) == 1 else likely or "."
    numbers = column.map({cell: value(cell, mark) for cell in cells}).astype(float)
    whole = numbers.notna().all() and not any(re.search(f"[{mark}a-zA-Z]", bare(c)) for c in cells)
    return numbers.astype("int64") if whole and numbers.abs().max() < 2**53 else numbers


def why_text(column: pd.Series) -> str | None:
    """Say what keeps a column that is mostly numbers from being numeric; None for plain text."""
    present = column.dropna().astype(str)
    sample = [cell for cell in present.head(200) if cell.strip() not in MISSING]
    if not sample or 2 * sum(map(is_word, sample)) > len(sample):
        return None
    cells = [cell for cell in present.unique() if cell.strip() not in MISSING]
    if code := next((cell for cell in cells if CODE.fullmatch(bare(cell))), None):
        return f"it holds codes such as {code!r}"
    if word := next(filter(is_word, cells), None):
        row = int((column.astype(str) == word).to_numpy().argmax()) + 1
        advice = f"if that means missing, give {option('na_values', word[:40])}"
        return f"row {row} holds {word[:40]!r}, which is not a number; {advice}"
    return "its numbers are categories, or mix decimal marks or units"
