"""For benchmarks.sliders: each file has the `ROWS` of one lesson."""

from typing import NamedTuple


class Row(NamedTuple):
    name: str
    ours: str  # a cell that shows an explorer
    theirs: str  # a cell that shows the same by `interact`; its first slider is moved
    slider: str = "k"  # the label of ours
    reach: int = 6  # it goes up this many notches, then down again
