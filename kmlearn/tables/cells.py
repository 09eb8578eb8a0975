"""Tell numbers from words, codes and missing values."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from kmlearn.tables.sources import option

MISSING = frozenset(
    ["", "?", "-", "--", "–", "—", ".", "..", "NA", "na", "N/A", "n/a", "n.a.", "N.A.", "<NA>"]
    + ["NaN", "nan", "NAN", "NULL", "null", "Null", "None", "none", "\\N", "#N/A", "#DIV/0!"]
)
# Full-width forms, the true minus sign, and the narrow spaces that group thousands.
PLAIN = {0xFF01 + i: 0x21 + i for i in range(94)} | str.maketrans("−￥’\xa0\u202f\u2009", "-¥'   ")  # type: ignore[operator]
UNIT = re.compile(r" ?([$€£¥₹%￥％]) ?")
# As a number, such a cell would lose its zeros or its last digits.
CODE = re.compile(r"^ *(0\d+|\d{16,}) *$", re.MULTILINE)
DEBIT = re.compile(r"^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$", re.MULTILINE)  # accountants' (5) and 5-


def number_pattern(decimal: str, groups: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+"
    digits = rf"(?:{whole})(?:[{decimal}]\d+)?|[{decimal}]\d+|\d+\."
    return re.compile(rf"[-+]?(?:(?:{digits})(?:[eE][-+]?\d+)?|[iI]nf)", re.ASCII)


NUMBER = {".": number_pattern(".", ", '"), ",": number_pattern(",", ". '")}


def bare(cells: str) -> str:
    """Cells, one a line, in ASCII and without their currency or per cent signs."""
    return DEBIT.sub(r"-\1\2", UNIT.sub("", cells.translate(PLAIN).strip()))


@lru_cache(maxsize=2**16)
def marks(cell: str) -> frozenset[str]:
    """The decimal marks under which a cell is a number: 1,234 has two, and a word has none."""
    cell = bare(cell)
    return frozenset(mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell))


def is_word(cell: str, missing: frozenset[str] = MISSING) -> bool:
    return cell.strip() not in missing and not marks(cell)


def values(cells: str, decimal: str) -> list[float]:
    """The numbers in bare cells, one a line."""
    ungrouped = re.sub("[, ']" if decimal == "." else "[. ']", "", cells)
    return [float(cell) for cell in ungrouped.replace(",", ".").splitlines()]


def value(cell: str, decimal: str) -> float:
    return values(bare(cell), decimal)[0]


def shared_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks under which every one of the cells is a number."""
    stripped = [cell.strip() for cell in cells]
    plain = bare("\n".join(stripped)).split("\n") if stripped else []
    if len(plain) != len(stripped):  # a cell of several lines
        return set()
    return {mark for mark, pattern in NUMBER.items() if all(map(pattern.fullmatch, plain))}


def to_numbers(
    column: pd.Series, missing: frozenset[str], decimal: str | None, likely: str | None
) -> pd.Series | None:
    """Convert a column of text, or return None if any cell would not survive it."""
    if not shared_marks(cell for cell in column.head(50) if cell.strip() not in missing):
        return None  # most text shows itself at once
    cells = [cell for cell in column.unique().tolist() if cell.strip() not in missing]
    if not cells and any(cell.strip().isalpha() for cell in column.unique()):
        return None  # nothing but NA may well be Namibia
    possible = shared_marks(cells) & set(decimal or ".,")
    typed = "\n".join(cell.strip() for cell in cells)
    if not possible or len(set(UNIT.findall(typed))) > 1 or CODE.search(plain := bare(typed)):
        return None
    if len(possible) == 2 and not likely and (marked := re.search(r".*[.,]\d{3}", plain)):
        raise ValueError(
            f"{marked[0]!r} in column {column.name!r} may be a decimal or a number in thousands. "
            f"Give the decimal mark: {option('decimal', '.')} or {option('decimal', ',')}."
        )
    mark = possible.pop() if len(possible) == 1 else likely or "."
    numbers = column.map(dict(zip(cells, values(plain, mark)))).astype(float)
    whole = numbers.notna().all() and not re.search(f"[{mark}a-zA-Z]", plain)
    return numbers.astype("int64") if whole and numbers.abs().max() < 2**53 else numbers


def why_text(column: pd.Series) -> str | None:
    """Say what keeps a column that is mostly numbers from being numeric; None for plain text."""
    present = column.dropna().astype(str)
    sample = [cell for cell in present.head(200) if cell.strip() not in MISSING]
    if not sample or 2 * sum(map(is_word, sample)) > len(sample):
        return None
    cells = [cell for cell in present.unique() if cell.strip() not in MISSING]
    if code := CODE.search("\n".join(cells)):
        return f"it holds codes such as {code[1]!r}"
    if word := next(filter(is_word, cells), None):
        row = int((column.astype(str) == word).to_numpy().argmax()) + 1
        advice = f"if that means missing, give {option('na_values', word[:40])}"
        return f"row {row} holds {word[:40]!r}, which is not a number; {advice}"
    return "its numbers are categories, or mix decimal marks or units"
