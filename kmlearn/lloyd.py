"""The k-means loop (Lloyd 1982), under any metric."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy import ndarray as Array

from kmlearn.assigners import assigner_for
from kmlearn.points import Points
from kmlearn.step import Step


@dataclass(frozen=True)
class StopRule:
    threshold: float = 0.0
    min_gain: float = 0.0
    max_iter: int = 300

    def reason(self, before: Step, after: Step) -> str | None:
        """Why the run should end with the iteration from `before` to `after`, if it should."""
        if not np.count_nonzero(before.labels != after.labels):
            return "no label changed"
        if not np.count_nonzero(after.moves > self.threshold):
            return "no centre moved more than the threshold"
        if self.min_gain and before.cost - after.cost < self.min_gain * before.cost:
            return "the cost improved by less than min_gain"
        if after.iteration >= self.max_iter:
            return "max_iter was reached"
        return None


def lloyd(points: Points, centers: Array, stop: StopRule) -> Iterator[Step]:
    """Assign each row to its nearest centre, move each centre to its rows' middle, and repeat."""
    assigner = assigner_for(points, len(centers))

    def step(kind: str, reason: str | None = None) -> Step:
        cost = partial(points.cost, centers, labels)
        if kind == "assign" and assigner.costs is not None:
            cost = partial(points.total, assigner.costs)
        return Step(kind, iteration, centers, labels, moves, cost, reason)

    iteration, moves = 0, np.zeros(len(centers))
    centers, labels = assigner.assign(centers)
    yield (before := step("assign"))
    while True:
        iteration += 1
        centers = updated = assigner.update(centers, labels)
        moves = assigner.moves(before.centers, centers)
        yield step("update")

        centers, labels = assigner.assign(centers, moves)
        if centers is not updated:  # A cluster went empty, and its centre jumped.
            moves = assigner.moves(before.centers, centers)
        after = step("assign")
        if reason := stop.reason(before, after):
            yield step("assign", reason)
            return
        yield (before := after)
