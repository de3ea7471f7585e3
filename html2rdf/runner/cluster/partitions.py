"""Dividing a run's inputs into partitions. Each partition becomes one part file."""

import os
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from typing import NamedTuple

from html2rdf.errors import UsageError, printable
from html2rdf.page import Page, Source
from html2rdf.runner.job import Job
from html2rdf.runner.pool import PAGE_OVERHEAD_BYTES
from html2rdf.sources import Inputs, Needs, each_source, open_inputs
from html2rdf.sources.files import File
from html2rdf.sources.locations import each_input, path_of, paths_at
from html2rdf.sources.opening import archive_kind_of_file

KEY_LENGTH = 20
"""The number of hexadecimal digits in a partition's key, which is also in its part's name."""
_PARTITIONS_WANTED = 32
_SMALLEST_PARTITION_BYTES = 1 << 16
_LARGEST_PARTITION_BYTES = 1 << 26


class FileStamp(NamedTuple):
    """A file's size and times, which change when the file does."""

    size: int
    modified: int
    status_changed: int
    """The file's ctime, which moves even if a tool puts the modification time back."""


class FirstPass(NamedTuple):
    """The names of the work files that the first pass of `known_as` has left for a partition."""

    drafts_key: str
    keys_version: str


class Partition(NamedTuple):
    """The inputs that one worker reads in one task: some page files, or one archive or feed."""

    key: str
    """A hash of everything that decides the partition's output."""
    files: list[Source]
    container: str | None
    """The path of the archive or feed, for a partition that has no `files`."""
    stamps: dict[str, FileStamp | None]
    """The stamp of each file that the partition reads, by its path."""
    first_pass: FirstPass | None = None

    def sources(self, job: Job, warnings: list[str]) -> Iterator[Source]:
        """Yield the partition's pages, and add any warnings about its inputs to `warnings`."""
        yield from self.files
        if self.container:
            yield from each_source([self.container], job.options, _needs(job), warnings)


def partitions_of(job: Job, inputs: Inputs, warnings: list[str]) -> list[Partition]:
    """Divide the inputs into partitions. Raises `UsageError` if workers cannot read one."""
    page_locations, containers = _pages_and_containers(inputs, job)
    fingerprint = job.fingerprint()

    def partition(files: list[Source], container: str | None = None) -> Partition:
        paths = [container] if container else [f.path for f in files if isinstance(f, File)]
        stamps = {path: file_stamp(path) for path in paths}
        key = sha256(ascii((fingerprint, files, stamps)).encode()).hexdigest()[:KEY_LENGTH]
        return Partition(key, files, container, stamps)

    pages = (
        each_source(page_locations, job.options, _needs(job), warnings) if page_locations else ()
    )
    # A worker has a working folder of its own.
    files = [
        page._replace(path=os.path.abspath(page.path)) if isinstance(page, File) else page
        for page in pages
    ]
    return [*map(partition, _group_files(files)), *(partition([], path) for path in containers)]


def _needs(job: Job) -> Needs:
    return Needs(accept=job.model.settings.accept)


def file_stamp(path: str) -> FileStamp | None:
    """Return a file's size and times, or None if the file cannot be seen."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return FileStamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _pages_and_containers(inputs: Inputs, job: Job) -> tuple[list[str], list[str]]:
    """Return the locations that hold only page files, and the paths of archives and feeds."""
    page_locations: list[str] = []
    containers: list[str] = []
    for given in each_input(inputs):
        if (location := path_of(given)) is None:
            what = "Page objects" if isinstance(given, Page) else "URLs or standard input"
            raise UsageError(f"with --scheduler, workers read files and archives, not {what}")
        with closing(open_inputs([location], job.options, _needs(job))) as supply:
            if supply.total is not None:
                page_locations.append(location)
            elif job.options.column or all(map(archive_kind_of_file, paths_at(location))):
                containers += map(os.path.abspath, paths_at(location))
            else:
                raise UsageError(
                    f"{printable(location)}: with --scheduler, give pages and archives apart"
                )
    if not page_locations and not containers:
        raise UsageError("there are no inputs")
    if len(set(containers)) < len(containers):
        twice = next(path for path in containers if containers.count(path) > 1)
        raise UsageError(f"{printable(twice)} is given twice; give each input once")
    return page_locations, containers


def _group_files(files: list[Source]) -> Iterator[list[Source]]:
    """Divide files into groups of about equal size.

    The hash of a file's own name decides whether a group ends there. So adding a file changes only
    its own group, and the parts of all other groups can be used again.
    """
    weights = [file.size + PAGE_OVERHEAD_BYTES for file in files]
    # A power of two, so that it seldom changes as the corpus grows.
    target = 1 << (sum(weights) // _PARTITIONS_WANTED).bit_length()
    target = min(max(target, _SMALLEST_PARTITION_BYTES), _LARGEST_PARTITION_BYTES)
    group: list[Source] = []
    for file, weight in zip(files, weights, strict=True):
        group.append(file)
        name = file.name if isinstance(file, File) else file.label
        if int.from_bytes(sha256(ascii(name).encode()).digest()[:4]) % target < weight:
            yield group
            group = []
    if group:
        yield group
