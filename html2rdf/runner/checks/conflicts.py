"""Refusing, before anything runs, the options that make no sense together."""

import os
from collections.abc import Collection, Sequence
from itertools import combinations, product

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options
from html2rdf.runner.job import Job
from html2rdf.sources.folders import is_wanted
from html2rdf.sources.kinds import PAGE_NAME
from html2rdf.sources.locations import Input, Inputs, each_input, path_of, paths_at

_ONLY_WITH_A_DOCUMENT = ("format", "writer")
_ONLY_IN_RUN = (*_ONLY_WITH_A_DOCUMENT, "store", "store_auth", "scheduler")
_ONLY_WITH_TRIPLES = ("store", "shapes", "provenance", "changes")
_NOT_ON_A_CLUSTER = ("store", "provenance", "state", "workers", "browser", "urls", "sitemap")


def refuse_outside_run(options: Options, method: str) -> None:
    for name in _given(options, _ONLY_IN_RUN):
        raise UsageError(f"{name}= is an option of run(); {method}() gives its result in memory")


def refuse_without_document(options: Options) -> None:
    for name in _given(options, _ONLY_WITH_A_DOCUMENT):
        raise UsageError(f"--{name} is for -o, and a store takes no format; add -o or leave it out")


def refuse_conflicts(
    job: Job, inputs: Inputs, output_path: str | None, pipeline_path: str | None
) -> Inputs:
    """Gives the inputs to run with, since those that come lazily are checked as they come."""
    options = job.options
    if options.store_auth and not options.store:
        raise UsageError("--store-auth needs --store, which gives the store's URL")
    for name in _given(options, _ONLY_WITH_TRIPLES) if job.records else ():
        raise UsageError(f"--{name} works on triples, and records have none; choose an RDF format")
    if options.scheduler:
        _refuse_on_cluster(job)
    for name in _given(options, ("report", "provenance", "changes")):
        if getattr(options, name) == "-":
            raise UsageError(f"--{name} takes a file; standard output is /dev/stdout")
    return _refuse_overwriting(job, inputs, output_path, pipeline_path)


def _refuse_on_cluster(job: Job) -> None:
    for name in _given(job.options, _NOT_ON_A_CLUSTER):
        raise UsageError(f"--{name} does not work with --scheduler; leave out one of them")
    if job.model.follows_links:
        raise UsageError("a pipeline that follows links runs on one machine; leave out --scheduler")
    if job.model.runs_python:
        raise UsageError("Python functions run only in this process; leave out --scheduler")


def _refuse_overwriting(
    job: Job, inputs: Inputs, output_path: str | None, pipeline_path: str | None
) -> Inputs:
    options = job.options
    outputs = [("-o", output_path), ("--report", options.report), ("--changes", options.changes)]
    written = _files([*outputs, ("--provenance", options.provenance)])
    read = [("--baseline", options.baseline), ("--shapes", options.shapes)]
    read += [("--urls", options.urls), ("the pipeline", pipeline_path)]
    read += [("a lookup", lookup.path) for lookup in job.model.settings.lookups.values()]
    pairs = [*combinations(written, 2), *product(written, _files(read))]
    for (first, path), (second, other) in pairs:
        # A report may replace its baseline, since only a run that passes does so.
        if path == other and (first, second) != ("--report", "--baseline"):
            raise _named_twice(path, first, second)

    def checked(given: Input) -> Input:
        for role, path in written:
            if os.path.exists(path) and (named := path_of(given)) and _gives(named, path, options):
                raise _named_twice(path, role, "an input")
        return given

    inputs = each_input(inputs)
    return [*map(checked, inputs)] if isinstance(inputs, Collection) else map(checked, inputs)


def _gives(location: str, path: str, options: Options) -> bool:
    for found in paths_at(location):
        if os.path.isdir(found):
            if PAGE_NAME.search(path) and path.startswith(
                os.path.join(os.path.realpath(found), "")
            ):
                return True
        elif os.path.exists(found) and os.path.samefile(path, found):
            return bool(options.column) or is_wanted(found, location)
    return False


def _named_twice(path: str, first: str, second: str) -> UsageError:
    return UsageError(f"{printable(path)} is both {first} and {second}; give {first} another name")


def _files(roles: Sequence[tuple[str, object]]) -> list[tuple[str, str]]:
    return [
        (role, os.path.realpath(path))
        for role, path in roles
        if isinstance(path, str | os.PathLike)
        and "\0" not in os.fspath(path)
        # A device such as /dev/null may be named twice.
        and (os.path.isfile(path) or not os.path.exists(path))
    ]


def _given(options: Options, names: Sequence[str]) -> list[str]:
    return [name for name in names if getattr(options, name)]
