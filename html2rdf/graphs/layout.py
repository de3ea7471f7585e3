"""Placing boxes in columns so that arrows run from left to right, and cross little.

This is Sugiyama's method: choose columns, order each column, then choose heights. An arrow that
skips a column gets a *lane* in that column, so it never passes behind a box.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from html2rdf.reachability import reachable

_MIN_COLUMN_GAP = 56
_MAX_COLUMN_GAP = 130
_GAP_PER_ARROW = 2
_BOX_GAP = 20
_LANE_GAP = 9
_SWEEPS = 12


@dataclass(eq=False)
class Box:
    """A rectangle to place. A box without height is a lane."""

    width: float
    height: float
    column: int = 0
    x: float = 0
    y: float = 0


@dataclass(eq=False)
class Arrow:
    """A line between two different boxes. Each offset is measured from the top of its box."""

    source: Box
    source_offset: float
    target: Box
    target_offset: float
    lanes: list[Box] = field(default_factory=list)
    """The lanes through which the arrow passes, which `place` fills in."""


class _End(NamedTuple):
    """The point at which a piece of an arrow meets a box or a lane."""

    box: Box
    offset: float

    @property
    def y(self) -> float:
        return self.box.y + self.offset


def place(boxes: Sequence[Box], arrows: Sequence[Arrow]) -> tuple[float, float]:
    """Set the position of each box, and return the width and height of the whole drawing.

    The boxes of one column all get the same width.
    """
    _choose_columns(boxes, arrows)
    columns: list[list[Box]] = [[] for _ in range(1 + max(box.column for box in boxes))]
    for box in boxes:
        columns[box.column].append(box)
    pieces = _add_lanes(columns, arrows)
    _choose_heights(columns, pieces)
    top = min(column[0].y for column in columns)
    arrows_after = Counter(left.box.column for left, _ in pieces)
    x = 0.0
    for number, column in enumerate(columns):
        width = max(box.width for box in column)
        for box in column:
            box.x, box.y, box.width = x, box.y - top, width
        x += width + min(_MIN_COLUMN_GAP + _GAP_PER_ARROW * arrows_after[number], _MAX_COLUMN_GAP)
    return x - _MIN_COLUMN_GAP, max(column[-1].y + column[-1].height for column in columns)


def _choose_columns(boxes: Sequence[Box], arrows: Sequence[Arrow]) -> None:
    """Put each box in the first column after its nearest source that has none of its neighbours.

    Some arrows then point left, but the drawing is far narrower than one in which none does.
    """
    targets, sources = defaultdict(list), defaultdict(list)
    for arrow in arrows:
        targets[arrow.source].append(arrow.target)
        sources[arrow.target].append(arrow.source)
    placed: set[Box] = set()

    def settle(box: Box, column: int) -> None:
        taken = {other.column for other in targets[box] + sources[box] if other in placed}
        while column in taken:
            column += 1
        box.column = column
        placed.add(box)

    # A start is a box from which many others can be reached, and to which few arrows point.
    reach = {box: len(reachable([box], targets.__getitem__)) for box in boxes}
    for start in sorted(boxes, key=lambda box: (-reach[box], len(sources[box]))):
        if start in placed:
            continue
        settle(start, 0)
        queue = [start]
        for box in queue:
            # A box that points to its siblings goes before them.
            for target in sorted(targets[box], key=lambda t: len(sources[t]) - len(targets[t])):
                if target not in placed:
                    settle(target, box.column + 1)
                    queue.append(target)


def _add_lanes(columns: list[list[Box]], arrows: Sequence[Arrow]) -> list[tuple[_End, _End]]:
    """Add lanes, and return the pieces of the arrows, each from one column to the next.

    The arrows to one target share their lanes.
    """
    lanes: dict[tuple[Box, int], Box] = {}
    pieces: dict[tuple[_End, _End], None] = {}
    for arrow in arrows:
        step = 1 if arrow.target.column > arrow.source.column else -1
        for column in range(arrow.source.column + step, arrow.target.column, step):
            if (arrow.target, column) not in lanes:
                lanes[arrow.target, column] = Box(0, 0, column)
                columns[column].append(lanes[arrow.target, column])
            arrow.lanes.append(lanes[arrow.target, column])
        ends = [
            _End(arrow.source, arrow.source_offset),
            *(_End(lane, 0) for lane in arrow.lanes),
            _End(arrow.target, arrow.target_offset),
        ]
        pieces |= dict.fromkeys(pairwise(ends[::step]))
    return list(pieces)


def _choose_heights(columns: list[list[Box]], pieces: list[tuple[_End, _End]]) -> None:
    """Move each box towards its neighbours again and again, and keep the best arrangement."""
    neighbours: dict[Box, list[tuple[float, _End]]] = defaultdict(list)
    for left, right in pieces:
        neighbours[left.box].append((left.offset, right))
        neighbours[right.box].append((right.offset, left))

    def wanted_y(box: Box, side: int) -> float:
        """Return where the box's arrows on one side would be level. The side 0 means both."""
        ends = [pair for pair in neighbours[box] if pair[1].box.column != box.column - side]
        return fmean(end.y - offset for offset, end in ends) if ends else box.y

    for column in columns:
        _stack(column, dict.fromkeys(column, 0))
    outcomes = []
    for sweep in range(_SWEEPS):
        side = 1 if sweep % 2 else -1
        for column in columns[::-side]:
            wanted = {box: wanted_y(box, side) for box in column}
            column.sort(key=lambda box: wanted[box] + box.height / 2)
            _stack(column, wanted)
        heights = {box: box.y for column in columns for box in column}
        outcomes.append((_crossings(pieces), heights))
    for box, y in min(outcomes, key=lambda outcome: outcome[0])[1].items():
        box.y = y
    for column in columns * _SWEEPS:
        column.sort(key=lambda box: box.y)
        _stack(column, {box: wanted_y(box, 0) for box in column})


def _stack(column: list[Box], wanted: dict[Box, float]) -> None:
    """Put the boxes of a column as near their wanted heights as their order allows."""
    tightest = [0.0]
    for above, below in pairwise(column):
        gap = _BOX_GAP if above.height or below.height else _LANE_GAP
        tightest.append(tightest[-1] + above.height + gap)
    # Boxes that would overlap form a run, which moves as one by the mean of their wishes.
    runs: list[list[float]] = []
    for box, y in zip(column, tightest, strict=True):
        runs.append([wanted[box] - y])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            last = runs.pop()
            runs[-1] += last
    shifts = [shift for run in runs for shift in [fmean(run)] * len(run)]
    for box, y, shift in zip(column, tightest, shifts, strict=True):
        box.y = y + shift


def _crossings(pieces: list[tuple[_End, _End]]) -> int:
    by_column = defaultdict(list)
    for left, right in pieces:
        by_column[left.box.column].append((left.y, right.y))
    return sum(
        (one[0] - other[0]) * (one[1] - other[1]) < 0
        for lines in by_column.values()
        for one, other in combinations(lines, 2)
    )
