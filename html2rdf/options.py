"""The options of a run. Each is a keyword in Python and, with hyphens, a flag of `html2rdf run`.

An option is declared once, as a field of `Options`. Its flag, its help, the check of its type and
its place in the fingerprint all follow from that field.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from types import NoneType, UnionType
from typing import Any, NamedTuple, Self, TypeAlias, get_args, get_origin

from html2rdf import iris
from html2rdf.errors import InvalidValue, UsageError, did_you_mean, quoted
from html2rdf.redaction import redact_argument, without_login, without_tokens

Location: TypeAlias = str | os.PathLike[str]
"""The path of a file or folder."""

DEFAULT_RATE = 4
"""How many requests a second a crawl sends to one origin, unless `--rate` says otherwise."""
DEFAULT_MAX_PAGES = 1000
"""How many pages a crawl reads at most, unless `--max-pages` says otherwise."""

_MOST_CONCURRENT_PAGES = 200


class Declaration(NamedTuple):
    """Everything about one option, apart from its name, its type and its default."""

    heading: str
    """The heading that `--help` shows the flag under. Commands choose their flags by heading."""
    metavar: str | None
    """The word that stands for the flag's value in `--help`. None makes the flag a switch."""
    help: str
    affects_results: "bool | Callable[[Options], object]" = True
    """Whether the option can change what is extracted from a page.

    If so, it is in the run's fingerprint, and another value makes a state or a cluster extract
    every page again. A function returns the part of the value that counts.
    """
    secret: bool = False
    """True if the value may hold a password or a token, and so must never be shown or stored."""
    reads_file: bool = False
    """True if the value names a file that the run reads, which no output may then overwrite."""
    writes_file: bool = False
    """True if the value names a file that the run writes."""
    needs_triples: bool = False
    """True if the option is refused when the output is records, such as CSV."""
    only_in_run: bool = False
    """True if `Pipeline.graph` and `Pipeline.records` refuse the option."""
    on_cluster: bool = True
    """False if the option is refused together with `--scheduler`."""


def _option(default: Any, heading: str, metavar: str | None, help: str, **traits: Any) -> Any:
    return field(default=default, metadata={"as": Declaration(heading, metavar, help, **traits)})


def _accept_headers(options: "Options") -> list[str]:
    """Return the headers that choose among a page's versions. The other headers may be secret."""
    return [line for line in options.header if line.lower().startswith("accept")]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Options:
    """The settings of a run, apart from its pipeline, its inputs and its output."""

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
        "the folder that --base stands for; default: each input folder itself or, for named files, "
        "the deepest folder that holds them all",
        affects_results=False,  # It only shows in each page's IRI, which is the page's own key.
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
        affects_results=False,  # The fingerprint has the format that was chosen in the end.
        only_in_run=True,
    )
    writer: str | None = _option(
        None, "output", "rdflib", "serialize through rdflib, in memory", only_in_run=True
    )
    report: Location | None = _option(
        None,
        "output",
        "FILE",
        "write every problem and each rule's match rate as JSON",
        affects_results=False,
        writes_file=True,
    )
    provenance: Location | None = _option(
        None,
        "output",
        "FILE",
        "write each triple's page, rule, element and raw text as JSON Lines",
        affects_results=lambda options: bool(options.provenance),
        writes_file=True,
        needs_triples=True,
        on_cluster=False,
    )
    store: str | None = _option(
        None,
        "output",
        "URL",
        "write each page as a named graph, through the SPARQL Graph Store Protocol",
        affects_results=False,
        secret=True,
        needs_triples=True,
        only_in_run=True,
        on_cluster=False,
    )
    store_auth: str | None = _option(
        None,
        "output",
        "SECRET",
        "USER:PASSWORD or a bearer token for the store; default: $HTML2RDF_STORE_AUTH",
        affects_results=False,
        secret=True,
        only_in_run=True,
    )
    state: Location | None = _option(
        None,
        "output",
        "FOLDER",
        "remember the pages here, so that the next run extracts only the changed ones, "
        "keeps the data of those that fail, and removes those that are gone",
        affects_results=False,
        on_cluster=False,
    )
    changes: Location | None = _option(
        None,
        "output",
        "FOLDER/",
        "add an RDF Patch of each run's changes to this folder; or write them to one file, "
        "as RDF Patch or SPARQL Update (.ru)",
        affects_results=False,
        writes_file=True,
        needs_triples=True,
    )
    stop_log: bool = _option(
        False,
        "output",
        None,
        "end the log of --changes FOLDER/, which the state otherwise continues in every run",
        affects_results=False,
        on_cluster=False,
        needs_triples=True,
    )
    dry_run: bool = _option(
        False,
        "output",
        None,
        "show what would change, and replace nothing but --report",
        affects_results=False,
        only_in_run=True,
    )

    timeout: float = _option(
        60,
        "network",
        "SECONDS",
        "the longest time for one request, including its body",
        affects_results=False,
    )
    retries: int = _option(
        2,
        "network",
        "N",
        "how often to repeat a request after a temporary failure",
        affects_results=False,
    )
    insecure: bool = _option(
        False, "network", None, "do not verify TLS certificates", affects_results=False
    )

    urls: Location | None = _option(
        None,
        "web",
        "FILE",
        "read the URLs in this file, one on each line",
        affects_results=False,
        reads_file=True,
        on_cluster=False,
    )
    sitemap: tuple[str, ...] = _option(
        (),
        "web",
        "URL",
        "read the pages of a sitemap, an index of them, or a robots.txt; may be repeated",
        affects_results=False,
        secret=True,
        on_cluster=False,
    )
    header: tuple[str, ...] = _option(
        (),
        "web",
        "'NAME: VALUE'",
        "send this header to the origins of the inputs; may be repeated",
        affects_results=_accept_headers,
        secret=True,
    )
    concurrency: int = _option(16, "web", "N", "pages to fetch at once", affects_results=False)
    rate: float | None = _option(
        None,
        "web",
        "N",
        "requests per second to one origin, 0 for no limit; "
        f"default: {DEFAULT_RATE} for followed links, no limit for listed URLs",
        affects_results=False,
    )
    cache: Location | None = _option(
        None,
        "web",
        "FOLDER",
        "keep fetched pages here, and fetch only those that have changed",
        affects_results=False,
    )
    max_age: float | None = _option(
        None,
        "web",
        "SECONDS",
        "use a cached page for this long without asking the server; inf means forever",
        affects_results=False,
    )

    max_pages: int | None = _option(
        None,
        "following links",
        "N",
        "follow no more links once the run has this many pages; "
        f"default: {DEFAULT_MAX_PAGES}, and a run that reaches the default is suspect",
        affects_results=False,
    )
    allow_origin: tuple[str, ...] = _option(
        (),
        "following links",
        "ORIGIN",
        "also follow links to this origin, or with * to any; may be repeated",
        affects_results=False,
    )
    ignore_robots: bool = _option(
        False, "following links", None, "do not read robots.txt", affects_results=False
    )

    browser: bool = _option(
        False, "browser", None, "run each page's JavaScript first", on_cluster=False
    )
    browser_program: Location | None = _option(
        None, "browser", "NAME", "chromium, chrome, firefox or a path; default: the first on PATH"
    )
    wait: float | None = _option(
        None, "browser", "SECONDS", "wait up to this long for every rule to match"
    )
    headed: bool = _option(False, "browser", None, "show the browser's window")

    fail_fast: bool = _option(
        False, "checks", None, "stop at the first problem", affects_results=False
    )
    baseline: Location | None = _option(
        None,
        "checks",
        "REPORT",
        "compare the numbers of pages and values with this earlier report",
        affects_results=False,
        reads_file=True,
    )
    max_loss: float = _option(
        10,
        "checks",
        "PERCENT",
        "the largest share of its pages, or of a rule's values, that a run may lose",
        affects_results=False,
    )
    known_problems: Location | None = _option(
        None,
        "checks",
        "REPORT",
        "do not show the problems that this earlier report has, and do not fail on them",
        affects_results=False,
        reads_file=True,
    )
    force: bool = _option(
        False,
        "checks",
        None,
        "accept the site as it is now, even if the run or a page looks like an accident",
        affects_results=False,
    )
    drop_failed: bool = _option(
        False,
        "checks",
        None,
        "with --force: also drop the pages that could not be read",
        affects_results=False,
    )
    shapes: Location | None = _option(
        None,
        "checks",
        "FILE",
        "validate the output with these SHACL shapes",
        affects_results=lambda options: options.page_shapes,
        reads_file=True,
        needs_triples=True,
    )
    shapes_scope: str | None = _option(
        None,
        "checks",
        "page",
        "validate each page alone, which needs less memory; default: output, as one graph",
        affects_results=False,  # It decides whether `shapes` counts.
    )

    workers: int | None = _option(
        None,
        "work",
        "N",
        "processes to use; default: all cores for a large input",
        affects_results=False,
        on_cluster=False,
    )
    scheduler: str | None = _option(
        None,
        "work",
        "ADDRESS",
        "run on the Dask cluster that has this scheduler",
        affects_results=False,
        only_in_run=True,
    )

    @classmethod
    def checked(cls, keywords: Mapping[str, Any]) -> Self:
        """Make the options from a call's keywords, in which None stands for the default.

        Raises `UsageError` for an unknown name, a wrong value, or an option that needs another.
        """
        for name in keywords:
            if name not in DECLARATIONS:
                hint = did_you_mean(name, DECLARATIONS)
                raise UsageError(f"there is no option {quoted(name)}{hint}")
        given = {name: value for name, value in keywords.items() if value is not None}
        if isinstance(given.get("header"), Mapping):
            given["header"] = [f"{name}: {value}" for name, value in given["header"].items()]
        if isinstance(given.get("browser"), str):
            given.setdefault("browser_program", given.pop("browser"))
        given = {name: _checked_value(name, value) for name, value in given.items()}
        if given.get("browser_program"):
            given["browser"] = True
        if "base" in given:
            given["base"] = without_tokens(absolute_iri(given["base"], "--base"))
        options = cls(**given)
        options._check_ranges()
        options._check_choices()
        options._check_dependencies()
        return options

    def _check_ranges(self) -> None:
        if not 0 < self.timeout < 1e6:
            raise UsageError("--timeout must be a positive number of seconds")
        for name in ("retries", "rate", "wait"):
            if not 0 <= (getattr(self, name) or 0) < 1e9:
                raise UsageError(f"--{name} must be a number, 0 or more")
        if not 1 <= self.concurrency <= _MOST_CONCURRENT_PAGES:
            raise UsageError(f"--concurrency must be from 1 to {_MOST_CONCURRENT_PAGES}")
        if self.page_cap < 1:
            raise UsageError("--max-pages must be 1 or more")
        if self.max_age is not None and not self.max_age >= 0:
            raise UsageError("--max-age must be a number of seconds, 0 or more, or inf")
        if not 0 <= self.max_loss <= 100:
            raise UsageError("--max-loss must be a percentage from 0 to 100")
        if self.workers is not None and self.workers < 1:
            raise UsageError("--workers must be 1 or more")
        if not 0 < self.size_limit < 1e9:
            raise UsageError("--size-limit must be a positive number of megabytes")

    def _check_choices(self) -> None:
        if self.shapes_scope not in (None, "output", "page"):
            raise UsageError("--shapes-scope is output or page")
        if self.writer not in (None, "rdflib"):
            raise UsageError("the only other --writer is rdflib")

    def _check_dependencies(self) -> None:
        if self.max_age is not None and not self.cache:
            raise UsageError("--max-age needs --cache, which names the folder for the pages")
        if (self.wait or self.headed) and not self.browser:
            raise UsageError(f"--{'wait' if self.wait else 'headed'} needs --browser")
        if self.shapes_scope and not self.shapes:
            raise UsageError("--shapes-scope needs --shapes, which names the file")
        if self.url_column and not self.column:
            raise UsageError("--url-column needs --column, which names the column with the HTML")
        if self.drop_failed and not self.force:
            raise UsageError("--drop-failed needs --force")
        if self.stop_log and not self.state:
            raise UsageError("--stop-log needs --state, which remembers the log's folder")
        if self.changes and not self.state:
            raise UsageError("--changes needs --state, which remembers the last good run")

    def given(self, has_trait: Callable[[Declaration], object]) -> dict[str, Any]:
        """Return the options that are set and whose declaration passes a test, by name.

        For example, `given(lambda option: option.writes_file)` may be `{"report": "r.json"}`.
        """
        values = {name: getattr(self, name) for name in DECLARATIONS}
        return {
            name: value for name, value in values.items() if value and has_trait(DECLARATIONS[name])
        }

    @property
    def page_cap(self) -> int:
        """The number of pages after which a crawl follows no more links."""
        return DEFAULT_MAX_PAGES if self.max_pages is None else self.max_pages

    @property
    def page_shapes(self) -> Location | None:
        """The file of SHACL shapes, if each page is to be validated alone."""
        return self.shapes if self.shapes_scope == "page" else None

    @property
    def output_shapes(self) -> Location | None:
        """The file of SHACL shapes, if the whole output is to be validated as one graph."""
        return None if self.shapes_scope == "page" else self.shapes

    @property
    def size_limit_in_bytes(self) -> int:
        """The size of the largest page that is read. `size_limit` is the same in megabytes."""
        return int(self.size_limit * 1_000_000)


DECLARATIONS: Mapping[str, Declaration] = {
    option.name: option.metadata["as"] for option in fields(Options)
}
"""The declaration of each option, by the option's name in Python."""


def flag_of(name: str) -> str:
    """Return an option's flag on the command line: `max_pages` is `--max-pages`."""
    return f"--{name.replace('_', '-')}"


def types_of(name: str) -> tuple[type, ...]:
    """Return the types that an option takes. `tuple` means that it takes several texts."""
    annotation = Options.__annotations__[name]
    choices = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    return tuple(get_origin(choice) or choice for choice in choices if choice is not NoneType)


def _checked_value(name: str, value: object) -> object:
    """Return a keyword's value as `Options` holds it, or raise `UsageError` for a wrong type."""
    types = types_of(name)
    if tuple in types:
        texts = (value,) if isinstance(value, str) or not isinstance(value, Iterable) else (*value,)
        if not all(isinstance(text, str) for text in texts):
            raise UsageError(f"{name}= takes only texts")
        return texts
    # To Python, True is an int, and an int is not a float.
    if isinstance(value, bool):
        fits = bool in types
    else:
        fits = isinstance(value, types) or (float in types and isinstance(value, int))
    if not fits:
        wanted = " or ".join(choice.__name__ for choice in types)
        raise UsageError(f"{name}= takes {wanted}, not {type(value).__name__}")
    return value


def absolute_iri(text: str, what: str) -> str:
    """Return an IRI in normal form, with no login. If it is invalid, `UsageError` blames `what`."""
    try:
        return without_login(iris.resolve("", text))
    except InvalidValue:
        shown = quoted(redact_argument(text))
        raise UsageError(
            f"{what} must be an absolute IRI, such as https://example.org/, not {shown}"
        ) from None
