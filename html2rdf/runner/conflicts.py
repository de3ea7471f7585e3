"""Refusing, before anything runs, the options that make no sense together."""

import os
from collections.abc import Sequence
from itertools import combinations, product

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options
from html2rdf.runner.job import Job
from html2rdf.sources import Inputs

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


def refuse_conflicts(job: Job, inputs: Inputs, output_path: str | None) -> None:
    options = job.options
    if options.store_auth and not options.store:
        raise UsageError("--store-auth needs --store, which gives the store's URL")
    for name in _given(options, _ONLY_WITH_TRIPLES) if job.records else ():
        raise UsageError(f"--{name} works on triples, and records have none; choose an RDF format")
    if options.scheduler:
        _refuse_on_cluster(job)
    _refuse_overwriting(options, inputs, output_path)


def _refuse_on_cluster(job: Job) -> None:
    for name in _given(job.options, _NOT_ON_A_CLUSTER):
        raise UsageError(f"--{name} does not work with --scheduler; leave out one of them")
    if job.model.uses("Follow"):
        raise UsageError("a pipeline that follows links runs on one machine; leave out --scheduler")
    if job.model.uses("Apply"):
        raise UsageError("Python functions run only in this process; leave out --scheduler")


def _refuse_overwriting(options: Options, inputs: Inputs, output_path: str | None) -> None:
    named = [("-o", output_path), ("--report", options.report)]
    written = _files([*named, ("--provenance", options.provenance)])
    if not written:
        return
    listed = inputs if isinstance(inputs, Sequence) and not isinstance(inputs, str) else [inputs]
    read = [("--baseline", options.baseline), ("--shapes", options.shapes)]
    pairs = product(written, _files([*read, *(("an input", given) for given in listed)]))
    for (first, path), (second, other) in [*combinations(written, 2), *pairs]:
        # A report may replace its baseline, since only a run that passes does so.
        if path == other and (first, second) != ("--report", "--baseline") and _is_storage(path):
            raise UsageError(
                f"{printable(path)} is both {first} and {second}; give {first} another name"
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
