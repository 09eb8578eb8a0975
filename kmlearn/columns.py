"""Choose the columns of a table to cluster on, and say why the others are not chosen."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from kmlearn.tables.cells import MISSING, why_text

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uid|zip|zipcode|postcode|phone)([\W_]|$))|[a-z]I[Dd]$"
    r"|(?i:(user|customer|cust|student|item|product|order|row)id$)"
    r"|(编号|序号|学号|工号|编码|代码|邮编|电话|手机号|身份证号?|[^\x00-\x7f](?i:id))$"
)
# These also name measurements (NO is a gas), so the values must all differ too.
SERIAL_NAME = re.compile(
    r"(?i)(^|[\W_])(no|nr|num|number|index|idx|key|code|serial|row)\.?$|^#$|^unnamed: 0$"
)
YES_NO = {"yes": 1, "no": 0, "y": 1, "n": 0, "true": 1, "false": 0, "是": 1, "否": 0}


def looks_like_id(column: pd.Series) -> bool:
    """Whole numbers that name the rows: by the column's name, or by counting them."""
    values = column.dropna()
    if values.empty or values.dtype.kind not in "iuf" or (values % 1 != 0).any():
        return False
    name = str(column.name)
    if ID_NAME.search(name):
        return True
    span = float(values.max()) - float(values.min()) + 1
    in_order = values.is_monotonic_increasing
    counts = span == len(values) >= (5 if in_order else 20)
    counts_with_gaps = in_order and len(values) >= 10 and span < 2 * len(values)
    return bool(counts or counts_with_gaps or SERIAL_NAME.search(name)) and values.is_unique


def names_rows(column: pd.Series) -> bool:
    """Whether a column tells rows apart by name: ids, or text that seldom repeats."""
    if column.dtype.kind in "iufb":
        return looks_like_id(column)
    return 2 * column.head(1000).nunique() > len(column.head(1000))


def why_unused(column: pd.Series, yes_no: bool = False) -> str | None:
    """Why a column is not clustered on unless it is asked for; None if it is."""
    if column.isna().all():
        return "it is empty"
    if re.fullmatch(r"cluster( \(\d+\))?", str(column.name)):
        return "it looks like an earlier result"
    if yes_no:
        numbers = as_numbers(column)
        traits = numbers is not None and numbers.dropna().isin([0, 1]).all()
        return None if traits else "it is not yes/no or 0/1, as Jaccard distance needs"
    if column.dtype.kind in "iufb":
        return "it looks like an id" if looks_like_id(column) else None
    return why_text(column) or "it holds text"


def unused_columns(table: pd.DataFrame, yes_no: bool = False) -> dict[Any, str]:
    """The columns to leave out, each with its reason. With `yes_no`, only traits are used."""
    reasons = {name: why_unused(column, yes_no) for name, column in table.items()}
    return {name: why for name, why in reasons.items() if why}


def find_columns(table: pd.DataFrame, wanted: Iterable[Any]) -> list[Any]:
    """Columns by name or, where no name matches, by position from 1."""
    found = []
    for name in [wanted] if isinstance(wanted, str) else wanted:
        if name not in table.columns and str(name) in table.columns:
            name = str(name)
        elif name not in table.columns:
            if not (str(name).isdecimal() and 1 <= int(name) <= table.shape[1]):
                names = ", ".join(map(repr, table.columns[:30])) + ", ..." * (table.shape[1] > 30)
                raise ValueError(f"There is no column {name!r}. The columns are {names}.")
            name = table.columns[int(name) - 1]
        found.append(name)
    return list(dict.fromkeys(found))


def as_numbers(column: pd.Series) -> pd.Series | None:
    """A column as floats, with yes and no as 1 and 0; None if any cell is other text."""
    if column.dtype.kind in "iufb":
        return column.astype(float)
    words = column.astype("string").str.strip().str.lower()
    words = words.mask(words.isin(MISSING))
    if words.dropna().isin(YES_NO).all():
        return words.map(YES_NO).astype(float)
    try:
        return words.astype(float)
    except ValueError:
        return None


def cautions(values: pd.DataFrame) -> list[str]:
    """Say which of the columns in use may not be measurements."""
    notes = []
    for name, column in values.items():
        rises = len(column) >= 10 and (column.diff().iloc[1:] > 0).all() and (column % 1 == 0).all()
        if rises or looks_like_id(column):
            notes.append(f"Column {name!r} is used, but may be an id.")
        elif str(name).lower() in ("class", "label", "target", "类别", "标签"):
            notes.append(f"Column {name!r} is used, but may be a known class.")
    return notes
