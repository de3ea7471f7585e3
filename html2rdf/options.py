"""The options of a run. Each is a keyword in Python and, with hyphens, a flag of `html2rdf run`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeAlias, TypedDict, get_args, get_origin

from html2rdf import iris
from html2rdf.errors import InvalidValue, UsageError, did_you_mean, quoted

Location: TypeAlias = str | os.PathLike[str]

DEFAULT_RATE = 4
DEFAULT_MAX_PAGES = 1000


class Flag(NamedTuple):
    group: str
    metavar: str | None
    """None for a switch."""
    help: str


def _option(default: Any, *flag: Any, secret: bool = False) -> Any:
    return field(default=default, repr=not secret, metadata={"flag": Flag(*flag)})


class Keywords(TypedDict, total=False):
    """What each option takes in Python, where None stands for its default."""

    base: str | None
    root: Location | None
    encoding: str | None
    size_limit: float | None
    column: str | None
    url_column: str | None
    format: str | None
    writer: str | None
    report: Location | None
    provenance: Location | None
    store: str | None
    store_auth: str | None
    state: Location | None
    changes: Location | None
    timeout: float | None
    retries: int | None
    insecure: bool | None
    urls: Location | None
    sitemap: str | Iterable[str] | None
    header: str | Mapping[str, str] | Iterable[str] | None
    concurrency: int | None
    rate: float | None
    cache: Location | None
    max_age: float | None
    max_pages: int | None
    allow_origin: str | Iterable[str] | None
    ignore_robots: bool | None
    browser: bool | str | None
    browser_program: Location | None
    wait: float | None
    headed: bool | None
    fail_fast: bool | None
    baseline: Location | None
    force: bool | None
    shapes: Location | None
    shapes_scope: str | None
    workers: int | None
    scheduler: str | None


def types_of(name: str) -> tuple[type, ...]:
    """The first is the one that a flag's text is read as."""
    return tuple(get_origin(one) or one for one in get_args(Keywords.__annotations__[name]))[:-1]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Options:
    """What a run is asked for, apart from its pipeline, inputs and output."""

    base: str | None = _option(
        None,
        "input",
        "IRI",
        "the address of the pages: a file's IRI is this plus its relative path",
    )
    root: Location | None = _option(
        None,
        "input",
        "FOLDER",
        "the folder that files' paths are relative to; default: the deepest that holds them all",
    )
    encoding: str | None = _option(
        None, "input", "NAME", "the input's encoding, in place of the one it declares"
    )
    size_limit: float = _option(
        200, "input", "MB", "skip a page that is larger, after decompression"
    )
    column: str | None = _option(
        None, "input", "NAME", "read CSV, TSV or JSON Lines, with each row's HTML in this column"
    )
    url_column: str | None = _option(None, "input", "NAME", "the column with each row's URL")

    format: str | None = _option(
        None,
        "output",
        "NAME",
        "ttl, nt, nq, trig, jsonld, rdfxml, json, jsonl, csv…; default: by extension",
    )
    writer: str | None = _option(None, "output", "rdflib", "serialize through rdflib, in memory")
    report: Location | None = _option(
        None, "output", "FILE", "write every problem and each rule's match rate as JSON"
    )
    provenance: Location | None = _option(
        None, "output", "FILE", "write each triple's page, rule, element and raw text as JSON Lines"
    )
    store: str | None = _option(
        None,
        "output",
        "URL",
        "write each page as a named graph, through the SPARQL Graph Store Protocol",
        secret=True,
    )
    store_auth: str | None = _option(
        None,
        "output",
        "SECRET",
        "USER:PASSWORD or a bearer token for the store; default: $HTML2RDF_STORE_AUTH",
        secret=True,
    )
    state: Location | None = _option(
        None,
        "output",
        "FOLDER",
        "remember the dataset here: redo only what changed, keep what fails, remove what is gone",
    )
    changes: Location | None = _option(
        None,
        "output",
        "FILE",
        "write the changes since the state's last good run, as RDF Patch, or SPARQL Update (.ru)",
    )

    timeout: float = _option(
        60, "network", "SECONDS", "give up on a request that takes longer in all"
    )
    retries: int = _option(2, "network", "N", "times to try again after a failure that may pass")
    insecure: bool = _option(False, "network", None, "do not verify TLS certificates")

    urls: Location | None = _option(None, "web", "FILE", "read the URLs in this file, one a line")
    sitemap: tuple[str, ...] = _option(
        (),
        "web",
        "URL",
        "read the pages of a sitemap, an index of them, or a robots.txt; may be repeated",
        secret=True,
    )
    header: tuple[str, ...] = _option(
        (),
        "web",
        "'NAME: VALUE'",
        "send this header to the origins of the inputs; may be repeated",
        secret=True,
    )
    concurrency: int = _option(16, "web", "N", "pages to fetch at once")
    rate: float | None = _option(
        None,
        "web",
        "N",
        "requests a second to one origin, 0 for no limit; "
        f"default: {DEFAULT_RATE} for followed links, no limit for listed URLs",
    )
    cache: Location | None = _option(
        None, "web", "FOLDER", "keep fetched pages here, and fetch only those that have changed"
    )
    max_age: float | None = _option(
        None, "web", "SECONDS", "trust a page in the cache for this long without asking, or inf"
    )

    max_pages: int | None = _option(
        None,
        "following links",
        "N",
        "follow no more links once the run has this many pages; "
        f"default: {DEFAULT_MAX_PAGES}, and reaching that is a fault",
    )
    allow_origin: tuple[str, ...] = _option(
        (),
        "following links",
        "ORIGIN",
        "follow links here too, or with * anywhere; may be repeated",
    )
    ignore_robots: bool = _option(False, "following links", None, "do not read robots.txt")

    browser: bool = _option(False, "browser", None, "run each page's JavaScript first")
    browser_program: Location | None = _option(
        None, "browser", "NAME", "chromium, chrome, firefox or a path; default: the first on PATH"
    )
    wait: float | None = _option(
        None, "browser", "SECONDS", "wait up to this long for every rule to match"
    )
    headed: bool = _option(False, "browser", None, "show the browser's window")

    fail_fast: bool = _option(False, "checks", None, "stop at the first problem")
    baseline: Location | None = _option(
        None,
        "checks",
        "REPORT",
        "fail if there are far fewer pages, matches or values than in this earlier report",
    )
    force: bool = _option(
        False, "checks", None, "accept a suspect run or drift; with --state, drop pages that fail"
    )
    shapes: Location | None = _option(
        None, "checks", "FILE", "validate the output with these SHACL shapes"
    )
    shapes_scope: str | None = _option(
        None, "checks", "page", "validate each page alone, in flat memory; default: output"
    )

    workers: int | None = _option(
        None, "work", "N", "processes to use; default: all cores, if the input is worth it"
    )
    scheduler: str | None = _option(
        None, "work", "ADDRESS", "run on the Dask cluster that has this scheduler"
    )

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        for name, value in given.items():
            _check_type(name, value)
        given = {name: value for name, value in given.items() if value is not None}
        if "base" in given:
            given["base"] = absolute_iri(given["base"], "--base")
        if isinstance(given.get("header"), Mapping):
            given["header"] = [f"{name}: {value}" for name, value in given["header"].items()]
        for name in given.keys() & {"header", "allow_origin", "sitemap"}:
            given[name] = (given[name],) if isinstance(given[name], str) else tuple(given[name])
            if not all(isinstance(one, str) for one in given[name]):
                raise UsageError(f"{name}= takes only texts")
        if isinstance(given.get("browser"), str):
            given.setdefault("browser_program", given["browser"])
        given["browser"] = bool(given.get("browser") or given.get("browser_program"))
        options = cls(**given)
        options._check_web()
        if options.workers is not None and options.workers < 1:
            raise UsageError("--workers must be 1 or more")
        if not 0 < options.size_limit < 1e9:
            raise UsageError("--size-limit must be a positive number of megabytes")
        if options.shapes_scope and not options.shapes:
            raise UsageError("--shapes-scope needs --shapes, which names the file")
        if options.shapes_scope not in (None, "output", "page"):
            raise UsageError("--shapes-scope is output or page")
        if options.writer not in (None, "rdflib"):
            raise UsageError("the only other --writer is rdflib")
        if options.url_column and not options.column:
            raise UsageError("--url-column needs --column, which names the column with the HTML")
        if options.changes and not options.state:
            raise UsageError("--changes needs --state, which remembers the last good run")
        return options

    def _check_web(self) -> None:
        if not 0 < self.timeout < 1e6:
            raise UsageError("--timeout must be a positive number of seconds")
        for name in ("retries", "rate", "wait"):
            if not 0 <= (getattr(self, name) or 0) < 1e9:
                raise UsageError(f"--{name} must be a number, 0 or more")
        if not 1 <= self.concurrency <= 200:
            raise UsageError("--concurrency must be from 1 to 200")
        if self.page_cap < 1:
            raise UsageError("--max-pages must be 1 or more")
        if self.max_age is not None and not self.max_age >= 0:
            raise UsageError("--max-age must be a number of seconds, 0 or more, or inf")
        if self.max_age is not None and not self.cache:
            raise UsageError("--max-age needs --cache, which names the folder for the pages")
        if (self.wait or self.headed) and not self.browser:
            raise UsageError(f"--{'wait' if self.wait else 'headed'} needs --browser")

    @property
    def page_cap(self) -> int:
        return DEFAULT_MAX_PAGES if self.max_pages is None else self.max_pages

    @property
    def page_shapes(self) -> Location | None:
        return self.shapes if self.shapes_scope == "page" else None

    @property
    def output_shapes(self) -> Location | None:
        return None if self.shapes_scope == "page" else self.shapes

    @property
    def size_limit_in_bytes(self) -> int:
        return int(self.size_limit * 1_000_000)


def _check_type(name: str, value: object) -> None:
    if name not in (known := Keywords.__annotations__):
        raise UsageError(f"there is no option {quoted(name)}{did_you_mean(name, known)}")
    types = types_of(name)
    fits = isinstance(value, (*types, int) if float in types else types)
    if value is not None and not (bool in types if isinstance(value, bool) else fits):
        wanted = " or ".join(one.__name__ for one in types)
        raise UsageError(f"{name}= takes {wanted}, not {type(value).__name__}")


def absolute_iri(text: str, what: str) -> str:
    try:
        return iris.resolve("", text)
    except InvalidValue:
        raise UsageError(
            f"{what} must be an absolute IRI, such as https://example.org/, not {quoted(text)}"
        ) from None
