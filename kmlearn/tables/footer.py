"""Find the totals and notes under a table's rows."""

import re

from kmlearn.tables.cells import is_word
from kmlearn.tables.layout import Layout
from kmlearn.tables.separators import SPACE, Row, rows_of

TOTAL = re.compile(
    r"(?i)((grand |sub)?total[se]?|sum|summe|(ins)?gesamt|mean|average|mittelwert|moyenne"
    r"|[合总總小][计計]|总和|总分|(平均|均)[值分数]?)\s*([(（].*[)）])?[:：]?"
)
SOURCE = re.compile(r"(?i)(sources?|notes?|注|备注|(数据|资料)?来源)\s*[:：]")


def split_footer(layout: Layout, text: str) -> tuple[str, list[list[str]]]:
    """Separate the totals and notes under a table from its rows."""
    footer: list[list[str]] = []
    end = len(text.rstrip("\n " + layout.sep))
    start = max(0, end - 200_000)  # each turn copies the tail, so keep it short
    tail = text[start:]
    while layout.width > 1 and layout.numeric and len(footer) < 20:
        above, _, line = tail.rstrip("\n " + layout.sep).rpartition("\n")
        if line.count('"') % 2 or not above.strip():  # the end of a cell of several lines
            break
        whole_line = tail[len(above) + 1 :].partition("\n")[0]
        row = next(rows_of(whole_line, layout.sep), None)
        if row is None or not is_footer(layout, row, above):
            break
        footer.insert(0, row.cells)
        tail = above
    return text[: start + len(tail)], footer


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
    sentence = len(row.cells) < layout.width and not label.isalnum()
    return not layout.numbers(row) and (after_gap or sentence or bool(layout.words(row)))
