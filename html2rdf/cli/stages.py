"""The progress bar of the commands that read RDF files, whose work has several stages."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from html2rdf.errors import printable
from html2rdf.graphs.database import StageProgress

_QUIET_SECONDS = 0.5
"""A command that finishes sooner than this shows no bar."""


@contextmanager
def stage_bar() -> Iterator[StageProgress | None]:
    """Yield a callback that draws a bar for each stage, or None if there is no terminal."""
    shown_from = time.monotonic() + _QUIET_SECONDS
    bar: Any = None

    def show(stage: str, done: int, total: int | None) -> None:
        nonlocal bar
        if time.monotonic() < shown_from:
            return
        if bar is None or bar.desc != printable(stage):
            from tqdm import tqdm

            if bar is not None:
                bar.close()
            layout = "{l_bar}{bar}| {remaining} left" if total else "{desc}…"
            bar = tqdm(
                desc=printable(stage), total=total, initial=done, bar_format=layout, leave=False
            )
        bar.update(done - bar.n)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        if bar is not None:
            bar.close()
