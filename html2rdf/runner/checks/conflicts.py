"""Refusing, before anything runs, the options that make no sense together."""

import glob
import os
from collections.abc import Collection, Sequence
from fnmatch import fnmatch
from itertools import combinations, product

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options
from html2rdf.runner.job import Job
from html2rdf.sources import Inputs
from html2rdf.sources.files import PAGE_NAME, is_page_in_glob

_ONLY_WITH_A_DOCUMENT = ("format", "writer")
_ONLY_IN_RUN = (*_ONLY_WITH_A_DOCUMENT, "store", "store_auth", "scheduler")
_ONLY_WITH_TRIPLES = ("store", "shapes", "provenance")
_NOT_ON_A_CLUSTER = ("store", "provenance", "workers", "browser", "urls")


def refuse_outside_run(options: Options, method: str) -> None:
    for name in _given(options, _ONLY_IN_RUN):
        raise UsageError(f"{name}= is an option of run(); {method}() gives its result in memory")


def refuse_without_document(options: Options) -> None:
    for name in _given(options, _ONLY_WITH_A_DOCUMENT):
        raise UsageError(f"--{name} is for -o, and a store takes no format; add -o or leave it out")


def refuse_conflicts(
    job: Job, inputs: Inputs, output_path: str | None, pipeline_path: str | None
) -> None:
    options = job.options
    if options.store_auth and not options.store:
        raise UsageError("--store-auth needs --store, which gives the store's URL")
    for name in _given(options, _ONLY_WITH_TRIPLES) if job.records else ():
        raise UsageError(f"--{name} works on triples, and records have none; choose an RDF format")
    if options.scheduler:
        _refuse_on_cluster(job)
    for name in _given(options, ("report", "provenance")):
        if getattr(options, name) == "-":
            raise UsageError(f"--{name} takes a file; standard output is /dev/stdout")
    _refuse_overwriting(options, inputs, output_path, pipeline_path)


def _refuse_on_cluster(job: Job) -> None:
    for name in _given(job.options, _NOT_ON_A_CLUSTER):
        raise UsageError(f"--{name} does not work with --scheduler; leave out one of them")
    if job.model.uses("Follow"):
        raise UsageError("a pipeline that follows links runs on one machine; leave out --scheduler")
    if job.model.uses("Apply"):
        raise UsageError("Python functions run only in this process; leave out --scheduler")


def _refuse_overwriting(
    options: Options, inputs: Inputs, output_path: str | None, pipeline_path: str | None
) -> None:
    named = [("-o", output_path), ("--report", options.report)]
    written = _files([*named, ("--provenance", options.provenance)])
    if not written:
        return
    listed = inputs if isinstance(inputs, Collection) and not isinstance(inputs, str) else [inputs]
    locations = [os.fspath(given) for given in listed if isinstance(given, str | os.PathLike)]
    locations += [
        path
        for _, path in written
        if os.path.isfile(path) and any(_covers(given, path, options) for given in locations)
    ]
    read = [("--baseline", options.baseline), ("--shapes", options.shapes)]
    read += [("--urls", options.urls), ("the pipeline", pipeline_path)]
    pairs = product(written, _files([*read, *(("an input", given) for given in locations)]))
    for (first, path), (second, other) in [*combinations(written, 2), *pairs]:
        # A report may replace its baseline, since only a run that passes does so.
        if path == other and (first, second) != ("--report", "--baseline") and _is_storage(path):
            raise UsageError(
                f"{printable(path)} is both {first} and {second}; give {first} another name"
            )


def _covers(location: str, path: str, options: Options) -> bool:
    """Whether a folder or a glob would give this file."""
    if os.path.isdir(location):
        folder = os.path.join(os.path.realpath(location), "")
        return path.startswith(folder) and bool(PAGE_NAME.search(path))
    return (
        fnmatch(os.path.basename(path), os.path.basename(location))
        and (bool(options.column) or is_page_in_glob(path, location))
        and path in map(os.path.realpath, glob.iglob(location, recursive=True))
    )


def _files(roles: Sequence[tuple[str, object]]) -> list[tuple[str, str]]:
    return [
        (role, os.path.realpath(path))
        for role, path in roles
        if isinstance(path, str | os.PathLike) and "\0" not in os.fspath(path)
    ]


def _is_storage(path: str) -> bool:
    """Not a device such as /dev/null, which can be named twice."""
    return os.path.isfile(path) or not os.path.exists(path)


def _given(options: Options, names: Sequence[str]) -> list[str]:
    return [name for name in names if getattr(options, name)]
