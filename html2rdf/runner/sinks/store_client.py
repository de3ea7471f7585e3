"""A client for the SPARQL 1.1 Graph Store Protocol, which verifies the server before trusting it.

A sign-in page answers 200 to anything, and a server that ignores `?graph=` replaces all its data
with each PUT. So nothing is replaced or deleted until the server has told two graphs apart: a graph
that has triples, and an empty graph with a random name.
"""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import NamedTuple
from uuid import uuid4

from html2rdf.options import Options
from html2rdf.report import RunError
from html2rdf.runner.sinks.output import temporary_file, using_temporary_files
from html2rdf.runner.sinks.store_batches import BatchService, NewGraph, find_batch_service
from html2rdf.runner.sinks.store_connection import (
    AUTH_VARIABLE,
    BodyCopy,
    StoreConnection,
    StoreResponse,
)
from html2rdf.sources.web.retrying import RETRY_STATUSES

_SINGLE_GRAPH_ERRORS = frozenset({400, 409, 413, 414, 422, 500})
"""The HTTP error statuses that one page's graph can cause. Other errors would hit every page."""
_ABSENT = (404, 410)
_NOT_TRIPLES = re.compile(r"(?im)^\s*+(?:#|@?(?:prefix|base|version)\s).*")
_STARTS_A_TRIPLE = re.compile(r"<[A-Za-z][\w+.-]*:|\[|[\w.-]*:").match
_RDF_TYPES = re.compile(r"n-?triples|n-?quads|turtle|text/plain").search
_SERVICE_URL_ADVICE = (
    "give the URL of its Graph Store Protocol service: /store for Oxigraph, /NAME/data for Fuseki, "
    "/repositories/ID/rdf-graphs/service for RDF4J and GraphDB, "
    "/sparql-graph-crud-auth for Virtuoso"
)


class StoredGraph(NamedTuple):
    """The content of a named graph, as a store gave it."""

    lines: Iterable[bytes]
    """The lines of the store's answer. They can be read once."""
    is_whole: bool
    """False if the graph is larger than was asked for, or the store failed to give it."""


class StoreClient:
    """Reads, writes and deletes named graphs in an RDF store. Several threads may use it at once.

    A method raises `RunError` if the store cannot be reached or refuses the whole run. If the store
    rejects only one graph, the write returns the store's message instead.
    """

    def __init__(self, options: Options) -> None:
        self._connection = connection = StoreConnection(options)
        self.name = connection.name
        self.identity = connection.identity
        """A hash of the store's URL. It does not depend on the user name or password."""
        self._verification_lock = threading.Lock()
        self._is_verified = False
        self._usual_absence: tuple[int, str] | None = None
        """The status and media type with which the store first reported a missing graph.

        A different response later means that some other server is answering.
        """
        self._usual_successes: set[tuple[int, str, bool]] = set()
        self.batches: BatchService | None = None
        """After `check`: the way to handle many graphs at once, if this kind of store has one."""

    def check(self) -> None:
        """Raise `RunError` unless the URL is a graph store that lets us in. No data is changed."""
        try:
            self._check()
        finally:
            # Workers can be forked only while there is no other thread.
            self._connection.release()

    @contextmanager
    def reading(self, graph_iri: str, max_bytes: int) -> Iterator[StoredGraph | None]:
        """Read about `max_bytes` of a named graph at most. Yield None if it has no triples.

        Stores disagree on whether an empty graph exists, so only triples count.
        """
        with ExitStack() as stack, using_temporary_files():
            file = temporary_file(stack)
            response = self._connection.request("GET", graph_iri, copy=BodyCopy(file, max_bytes))
            if response.status in _SINGLE_GRAPH_ERRORS:
                yield StoredGraph([], is_whole=False)
            elif self._has_triples(response):
                is_whole = file.tell() <= max_bytes
                file.seek(0)
                yield StoredGraph(file, is_whole)
            else:
                yield None

    def send(self, graph_iri: str, triples: bytes, *, replace: bool) -> str | None:
        """Replace a named graph with N-Triples, or add them to it.

        Return the store's message if it rejects the graph, and None on success.
        """
        return self._write("PUT" if replace else "POST", graph_iri, triples)

    def delete(self, graph_iri: str) -> str | None:
        """Delete a named graph. Return the store's message if it refuses, and otherwise None.

        It is no error if the graph does not exist.
        """
        return self._write("DELETE", graph_iri, b"")

    @cached_property
    def can_replace_batches(self) -> bool:
        """True if `batches` is seen to change the graphs of this store.

        The first use writes one triple to a graph with a random name, and deletes it.
        """
        if not self.batches:
            return False
        name = f"urn:uuid:{uuid4()}"
        if not self.batches.replace([NewGraph(name, f'<{name}> <{name}> "" .\n'.encode())]):
            return False
        was_written = self._has_triples(self._connection.request("GET", name))
        self._check()
        was_deleted = self.batches.replace([NewGraph(name, b"")])
        if self._has_triples(self._connection.request("GET", name)):
            self.delete(name)
            return False
        return was_written and was_deleted

    def stop(self) -> None:
        """End the running requests and refuse new ones, in every thread."""
        self._connection.stop()

    def close(self) -> None:
        """Stop all requests, and close the connections to the store."""
        self.stop()
        self._connection.release()

    def _check(self) -> None:
        """Ask the store for a graph with a random name. Raise `RunError` unless it is missing."""
        response = self._connection.request("GET", f"urn:uuid:{uuid4()}")
        if self._has_triples(response):
            raise self._stop(f"ignores ?graph=, so it is no graph store; {_SERVICE_URL_ADVICE}")
        absence = response.status, response.media_type if response.is_success else ""
        if not self._usual_absence:
            self._usual_absence = absence
            self.batches = find_batch_service(self._connection, response.server)
        if absence != self._usual_absence:
            raise self._not_a_store_error(response)

    def _write(self, method: str, graph_iri: str, triples: bytes) -> str | None:
        """Send a PUT, POST or DELETE for a graph. Return the store's rejection message, or None."""
        with self._verification_lock:
            if not self._is_verified:
                return self._verify_and_write(method, graph_iri, triples)
        return self._rejection(method, self._connection.request(method, graph_iri, triples))

    def _verify_and_write(self, method: str, graph_iri: str, triples: bytes) -> str | None:
        """Carry out a write while verifying that the server keeps named graphs apart.

        A new graph is first added and read back. Return the store's rejection message, or None.
        """
        request = self._connection.request
        response = request("GET", graph_iri)
        if response.status in _SINGLE_GRAPH_ERRORS:
            self._check()
            return self._connection.describe(response)
        is_new = not self._has_triples(response)
        if is_new:
            if not triples:
                return None
            # A POST only adds. The protocol lets a store answer 404 to one for a new graph.
            response = request("POST", graph_iri, triples)
            if response.status in _ABSENT:
                response = request("PUT", graph_iri, triples)
            if rejection := self._rejection("POST", response):
                return rejection
            if not self._has_triples(request("GET", graph_iri)):
                raise self._stop(f"took a graph but does not give it back; {_SERVICE_URL_ADVICE}")
        self._check()
        self._is_verified = True
        if is_new and method == "POST":
            return None
        # Replace even a new graph, since a POST that was retried has added its blank nodes twice.
        return self._rejection(method, request(method, graph_iri, triples))

    def _has_triples(self, response: StoreResponse) -> bool:
        """Return True if the response to a GET holds triples. Raise `RunError` if it is not RDF.

        For a missing graph, RDF4J answers 200 with no triples, and other stores answer 404.
        """
        if response.status in _ABSENT:
            return False
        if not response.is_success:
            raise self._refusal_error(response)
        text = _NOT_TRIPLES.sub("", response.body).strip()
        if text and not (_RDF_TYPES(response.media_type) and _STARTS_A_TRIPLE(text)):
            raise self._not_a_store_error(response)
        return bool(text)

    def _rejection(self, method: str, response: StoreResponse) -> str | None:
        """Return the store's message if a response rejects one graph, or None if the write worked.

        Raise `RunError` if the response shows that no graph can be written.
        """
        if response.status in _SINGLE_GRAPH_ERRORS:
            return self._connection.describe(response)
        if not (response.is_success or (method == "DELETE" and response.status in _ABSENT)):
            raise self._refusal_error(response)
        if response.is_success and response.is_web_page:
            raise self._not_a_store_error(response)
        # A new kind of success may mean that another server, such as a proxy, is answering.
        response_kind = response.status, response.media_type, bool(response.body)
        if response_kind not in self._usual_successes and self._is_verified:
            self._check()
            self._usual_successes.add(response_kind)
        return None

    def _not_a_store_error(self, response: StoreResponse) -> RunError:
        """Stop all requests, and return the error for a response that no graph store would send."""
        return self._stop(
            f"answered as no graph store does, with {self._connection.describe(response)}; "
            f"if a sign-in page stands before it, give --store-auth; else {_SERVICE_URL_ADVICE}"
        )

    def _refusal_error(self, response: StoreResponse) -> RunError:
        """Stop all requests, and return the error for a failure status, with a remedy."""
        if response.status in (401, 403):
            remedy = (
                f"give credentials that may read and write, with --store-auth or ${AUTH_VARIABLE}"
            )
        elif response.status in RETRY_STATUSES:
            remedy = "try again later, or raise --retries"
        elif 300 <= response.status < 400:
            remedy = "redirects are not followed, so give the final URL"
        else:
            remedy = _SERVICE_URL_ADVICE
        return self._stop(f"answered {self._connection.describe(response)}; {remedy}")

    def _stop(self, failure: str) -> RunError:
        """Stop all requests, and return a `RunError` with the store's name and the failure."""
        return self._connection.stop(f"{self.name} {failure}")
