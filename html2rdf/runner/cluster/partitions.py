"""Dividing a run's inputs into partitions, each named after all that decides its output."""

import os
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options
from html2rdf.page import Page, Source
from html2rdf.runner.job import Job
from html2rdf.runner.pool import PAGE_OVERHEAD_BYTES
from html2rdf.sources import Inputs, Needs, open_inputs
from html2rdf.sources.files import File
from html2rdf.sources.locations import each_input, path_of, paths_at
from html2rdf.sources.opening import archive_at

KEY_LENGTH = 20
PARTITIONS_WANTED = 32
SMALLEST_PARTITION_BYTES = 1 << 16
LARGEST_PARTITION_BYTES = 1 << 26


class Stamp(NamedTuple):
    """What changes when a file does."""

    size: int
    modified: int
    status_changed: int
    """Moves even if a tool puts the modification time back."""


class Partition(NamedTuple):
    key: str
    files: list[Source]
    whole: str | None
    """Instead of files: an archive or a feed, whose pages only reading it can tell."""
    stamps: dict[str, Stamp | None]
    """By path, of the files that it reads."""
    drafts: tuple[str, str] | None = None
    """For lookups across pages: the keys of its file of drafts, and of the file of all keys."""

    def sources(self, options: Options, warnings: list[str]) -> Iterator[Source]:
        yield from self.files
        if self.whole:
            yield from _sources([self.whole], options, warnings)


def partitions_of(job: Job, inputs: Inputs, warnings: list[str]) -> list[Partition]:
    listed, wholes = _sorted_out(inputs, job.options)
    work = job.fingerprint()

    def partition(files: list[Source], whole: str | None = None) -> Partition:
        paths = [whole] if whole else [file.path for file in files if isinstance(file, File)]
        stamps = {path: stamp_of(path) for path in paths}
        key = sha256(ascii((work, files, stamps)).encode()).hexdigest()[:KEY_LENGTH]
        return Partition(key, files, whole, stamps)

    # A worker has a working folder of its own.
    files = [
        file._replace(path=os.path.abspath(file.path)) if isinstance(file, File) else file
        for file in (_sources(listed, job.options, warnings) if listed else ())
    ]
    return [*map(partition, _groups(files)), *(partition([], whole) for whole in wholes)]


def stamp_of(path: str) -> Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _sorted_out(inputs: Inputs, options: Options) -> tuple[list[str], list[str]]:
    """The locations whose pages can be listed, and the files that are read whole."""
    listed: list[str] = []
    wholes: list[str] = []
    for given in each_input(inputs):
        if (location := path_of(given)) is None:
            what = "Page objects" if isinstance(given, Page) else "URLs or standard input"
            raise UsageError(f"with --scheduler, workers read files and archives, not {what}")
        with closing(open_inputs([location], options, Needs())) as supply:
            if supply.total is not None:
                listed.append(location)
            elif options.column or all(map(archive_at, paths_at(location))):
                wholes += map(os.path.abspath, paths_at(location))
            else:
                raise UsageError(
                    f"{printable(location)}: with --scheduler, give pages and archives apart"
                )
    if not listed and not wholes:
        raise UsageError("there are no inputs")
    if len(set(wholes)) < len(wholes):
        twice = next(path for path in wholes if wholes.count(path) > 1)
        raise UsageError(f"{printable(twice)} is given twice; give each input once")
    return listed, wholes


def _sources(locations: list[str], options: Options, warnings: list[str]) -> Iterator[Source]:
    with closing(open_inputs(locations, options, Needs())) as supply:
        yield from chain.from_iterable(supply.levels())
        warnings += supply.warnings


def _groups(files: list[Source]) -> Iterator[list[Source]]:
    """A file's own name decides whether a group ends with it, so a new file disturbs no other."""
    weights = [file.size + PAGE_OVERHEAD_BYTES for file in files]
    # A power of two, so that it seldom changes as the corpus grows.
    target = 1 << (sum(weights) // PARTITIONS_WANTED).bit_length()
    target = min(max(target, SMALLEST_PARTITION_BYTES), LARGEST_PARTITION_BYTES)
    group: list[Source] = []
    for file, weight in zip(files, weights, strict=True):
        group.append(file)
        name = file.name if isinstance(file, File) else file.label
        if int.from_bytes(sha256(ascii(name).encode()).digest()[:4]) % target < weight:
            yield group
            group = []
    if group:
        yield group
