"""Refusing, before anything runs, the options that make no sense together."""

import os
from collections.abc import Collection, Sequence
from itertools import combinations, product

from html2rdf.errors import UsageError, printable
from html2rdf.options import Options, flag_of
from html2rdf.runner.job import Job
from html2rdf.sources.folders import is_wanted
from html2rdf.sources.kinds import is_page_name
from html2rdf.sources.locations import Input, Inputs, each_input, path_of, paths_at


def refuse_outside_run(options: Options, method: str) -> None:
    """Raise `UsageError` if `Pipeline.graph` or `records` got an option that only `run` takes."""
    for name in options.given(lambda option: option.only_in_run):
        raise UsageError(f"{name}= is an option of run(); {method}() gives its result in memory")


def refuse_without_document(options: Options) -> None:
    """Raise `UsageError` if a run that writes only to a store was told which format to write."""
    if options.format or options.writer:
        flag = "--format" if options.format else "--writer"
        raise UsageError(f"{flag} is for -o, and a store takes no format; add -o or leave it out")


def refuse_conflicts(
    job: Job, inputs: Inputs, output_path: str | None, pipeline_path: str | None
) -> Inputs:
    """Raise `UsageError` if options contradict each other, or an output would overwrite an input.

    Returns the inputs to run with, since those from an iterator can only be checked as they come.
    """
    options = job.options
    if options.store_auth and not options.store:
        raise UsageError("--store-auth needs --store, which gives the store's URL")
    if job.records:
        for flag in map(flag_of, options.given(lambda option: option.needs_triples)):
            raise UsageError(
                f"{flag} works on triples, and records have none; choose an RDF format"
            )
    if options.scheduler:
        _refuse_on_cluster(job)
    for name, path in options.given(lambda option: option.writes_file).items():
        if path == "-":
            raise UsageError(f"{flag_of(name)} takes a file; standard output is /dev/stdout")
    return _refuse_overwriting(job, inputs, output_path, pipeline_path)


def _refuse_on_cluster(job: Job) -> None:
    for flag in map(flag_of, job.options.given(lambda option: not option.on_cluster)):
        raise UsageError(f"{flag} does not work with --scheduler; leave out one of them")
    if job.model.follows_links:
        raise UsageError("a pipeline that follows links runs on one machine; leave out --scheduler")
    if job.model.settings.browse:
        raise UsageError("a pipeline with `browse` runs on one machine; leave out --scheduler")
    if job.model.runs_python:
        raise UsageError("Python functions run only in this process; leave out --scheduler")


def _refuse_overwriting(
    job: Job, inputs: Inputs, output_path: str | None, pipeline_path: str | None
) -> Inputs:
    options = job.options
    outputs = options.given(lambda option: option.writes_file)
    written = _files([("-o", output_path), *((flag_of(name), outputs[name]) for name in outputs)])
    named = options.given(lambda option: option.reads_file)
    read = [*((flag_of(name), named[name]) for name in named), ("the pipeline", pipeline_path)]
    read += [("a file that the pipeline names", path) for path in job.model.settings.files]
    pairs = [*combinations(written, 2), *product(written, _files(read))]
    for (first, path), (second, other) in pairs:
        # A report may replace the earlier one, since only a run that passes does so.
        is_next_report = first == "--report" and second in ("--baseline", "--known-problems")
        if path == other and not is_next_report:
            raise _named_twice(path, first, second)

    def checked(given: Input) -> Input:
        for role, path in written:
            if (
                os.path.exists(path)
                and (location := path_of(given))
                and _includes(location, path, job)
            ):
                raise _named_twice(path, role, "an input")
        return given

    inputs = each_input(inputs)
    return [*map(checked, inputs)] if isinstance(inputs, Collection) else map(checked, inputs)


def _includes(location: str, path: str, job: Job) -> bool:
    """Return whether reading an input, such as a folder or a glob, would read the file `path`."""
    accept = job.model.settings.accept
    for found in paths_at(location):
        if os.path.isdir(found):
            if is_page_name(path, accept) and path.startswith(
                os.path.join(os.path.realpath(found), "")
            ):
                return True
        elif os.path.exists(found) and os.path.samefile(path, found):
            return bool(job.options.column) or is_wanted(found, location, accept)
    return False


def _named_twice(path: str, first: str, second: str) -> UsageError:
    return UsageError(f"{printable(path)} is both {first} and {second}; give {first} another name")


def _files(roles: Sequence[tuple[str, object]]) -> list[tuple[str, str]]:
    """Keep the pairs of a role and a path whose path is a plain file, and resolve its links."""
    return [
        (role, os.path.realpath(path))
        for role, path in roles
        if isinstance(path, str | os.PathLike)
        and "\0" not in os.fspath(path)
        # A device such as /dev/null may be named twice.
        and (os.path.isfile(path) or not os.path.exists(path))
    ]
