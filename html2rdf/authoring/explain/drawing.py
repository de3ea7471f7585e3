"""The rows of an outline as text for a terminal."""

from collections.abc import Iterator, Sequence

from html2rdf.authoring.explain.outline import Row

_DEEPEST = 30
_WIDEST_TITLE = 56
_ROOM_FOR_SAMPLES = 60


def draw(rows: Sequence[Row]) -> Iterator[str]:
    branches = _branches(rows)
    titles = [own + row.title for row, (own, _) in zip(rows, branches, strict=True)]
    width = max(len(title) for title in ["step", *titles] if len(title) <= _WIDEST_TITLE)
    digits = max(3, *(len(f"{max(row.taken or 0, row.given or 0):,}") for row in rows))
    yield f"line  {'step':{width}}  {'in':>{digits}}  {'out':>{digits}}  values"
    for row, title, (_, below) in zip(rows, titles, branches, strict=True):
        text = f"{row.line or '':>4}  {title:{width}}"
        if row.taken is not None:
            if len(title) > width:
                yield text
                text = f"{'':4}  {below:{width}}"
            text += f"  {row.taken:>{digits},}  {row.given:>{digits},}  {_fitted(row.samples)}"
        yield text.rstrip()
        yield from (f"{'':4}  {below}? {note}" for note in row.notes)
        yield from (f"{'':4}  {below}! {problem}" for problem in row.problems)


def _branches(rows: Sequence[Row]) -> list[tuple[str, str]]:
    """For each row, the lines before its title, and those before its notes. Built from the end."""
    branches = []
    goes_on: list[bool] = []
    for row in reversed(rows):
        depth = min(row.depth, _DEEPEST)
        has_children = len(goes_on) > depth + 1
        goes_on = (goes_on + [False] * (depth + 1))[: depth + 1]
        bars = ["│  " if more else "   " for more in goes_on[1:]]
        own = "".join(bars[:-1]) + ("├─ " if goes_on[depth] else "└─ ") * bool(depth)
        branches.append((own, "".join(bars) + ("│ " if has_children else "  ")))
        goes_on[depth] = True
    return branches[::-1]


def _fitted(samples: Sequence[str]) -> str:
    text = "".join(samples[:1])
    for sample in samples[1:]:
        if len(text) + len(sample) > _ROOM_FOR_SAMPLES:
            return f"{text}, …"
        text += f", {sample}"
    return text
