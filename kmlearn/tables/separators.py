"""Split text into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from kmlearn.tables.cells import marks

SPACE = " "  # stands for any run of spaces and tabs
SEPARATORS = "\t;,|，"  # of two that fit, the earlier wins: 1,5;2,5 has decimal commas
QUOTED = r'"(?<![^\s,;|]")(?:[^"]++|"")*+"'  # a cell in quotes, and not the inches of 5" pipe


class Row(NamedTuple):
    line: int  # where it starts, counted from 1
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    @property
    def remark(self) -> bool:
        return self.cells[0].startswith(("#", "%", "//"))


def lines_of(text: str) -> Iterator[str]:
    """Lazily, and at newlines only: `splitlines` also splits at characters that cells may hold."""
    return (match[0] for match in re.finditer(r".+\n?|\n", text))


def rows_of(text: str, sep: str) -> Iterator[Row]:
    """Every row that holds something."""
    lines = lines_of(text)
    if sep == SPACE:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader = csv.reader(watched(), delimiter=sep, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):  # a cell of more than 128 kB
        for cells in reader:
            if ended:  # the reader ran off the end in the middle of a cell
                break
            if "".join(cells).strip():
                yield Row(line, cells)
            line = reader.line_num + 1
        else:
            return
    raise ValueError(f"Line {line} opens a quote that is not closed, or holds a huge cell.")


def sniff(text: str) -> str:
    """Ask `csv.Sniffer`, showing it only what cannot mislead it."""
    head = re.sub(QUOTED, "text", text[:1_000_000].lstrip())
    lines = [line for line in head.split("\n")[:1000] if line.strip()]
    lines = ([line for line in lines if not line.startswith(("# ", "##", "%"))] or lines)[:100]
    if not lines or spaced_numbers(lines[len(lines) // 2 :]):
        return SPACE
    if lines[1:] and all(marks(line) and not re.search("[, ]", line.strip()) for line in lines[1:]):
        return "\t"  # one column, whose name may hold spaces or commas
    shapes = [re.sub(f"[^{SEPARATORS}]", "", line) for line in lines]
    commonest = Counter(reversed(shapes)).most_common(1)[0][0]
    if not commonest and 2 * sum(map(bool, shapes)) > len(shapes):
        commonest = max(shapes, key=len)
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    for sample in shapes, [commonest]:  # titles and ragged rows can spoil the first
        with suppress(csv.Error):
            return sniffer.sniff("\n".join(f"x{s}x" for s in sample), SEPARATORS).delimiter
    return "，" if "，" in commonest else SPACE  # the sniffer knows only ASCII


def spaced_numbers(lines: list[str]) -> bool:
    """Spot `1,5 2,5`, or tabs mixed with spaces, where the sniffer would take the wrong one."""
    if all("\t" in line for line in lines) and not any(
        re.search(r"\d +(?!\d{3}\b)[-\d]", line) for line in lines
    ):
        return False  # any spaces here pad the cells or group thousands
    numbers = all(marks(cell) for line in lines for cell in line.split())
    return numbers and any(re.search(r"\d +[-\d]", line) for line in lines)
