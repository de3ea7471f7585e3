"""Speaking the SPARQL 1.1 Graph Store Protocol, to a server that has shown that it does too.

A sign-in page answers 200 to anything, and a server that ignores `?graph=` replaces all its data
with each PUT. So nothing is replaced or deleted until the server has told two graphs apart: one
that has triples, and one with a random name that has none.
"""

import re
import threading
from uuid import uuid4

from html2rdf.options import Options
from html2rdf.report import RunError
from html2rdf.runner.sinks.store_connection import AUTH_VARIABLE, Answer, Connection
from html2rdf.sources.web.retrying import PASSING_STATUSES

_ABOUT_ONE_GRAPH = frozenset({400, 409, 413, 414, 422, 500})
"""Statuses that one page can cause. Any other error would meet every page."""
_ABSENT = (404, 410)
_NOT_TRIPLES = re.compile(r"(?im)^\s*+(?:#|@?(?:prefix|base|version)\s).*")
_STARTS_A_TRIPLE = re.compile(r"<[A-Za-z][\w+.-]*:|\[|[\w.-]*:").match
_RDF_TYPES = re.compile(r"n-?triples|n-?quads|turtle|text/plain").search
_GIVE_THE_SERVICE = (
    "give the URL of its Graph Store Protocol service: /store for Oxigraph, /NAME/data for Fuseki, "
    "/repositories/ID/rdf-graphs/service for RDF4J and GraphDB, "
    "/sparql-graph-crud-auth for Virtuoso"
)


class StoreClient:
    """Threads can share it. Raises `RunError` for a store that is away or refuses the run.

    A write gives the store's answer if that one graph is rejected, and else `None`.
    """

    def __init__(self, options: Options) -> None:
        self._connection = connection = Connection(options)
        self.name = connection.name
        self.identity = connection.identity
        """Differs for another address, but not for other credentials."""
        self._proving = threading.Lock()
        self._is_proven = False
        self._usual_absence: tuple[int, str] | None = None
        """How it first said that it lacks a graph. Something else may answer later."""
        self._usual_successes: set[tuple[int, str, bool]] = set()

    def check(self) -> None:
        """Find out, without changing it, whether a graph store is there and lets us in."""
        try:
            self._check()
        finally:
            # Workers can be forked only while there is no other thread.
            self._connection.release()

    def holds(self, graph_iri: str) -> bool:
        """Whether the graph has triples. Stores differ on whether an empty one exists."""
        try:
            return self._has_triples(self._connection.request("GET", graph_iri))
        finally:
            self._connection.release()

    def send(self, graph_iri: str, triples: bytes, *, replace: bool) -> str | None:
        """Replace a graph, or add to it."""
        return self._write("PUT" if replace else "POST", graph_iri, triples)

    def delete(self, graph_iri: str) -> str | None:
        """Remove a graph. One that is not there is no fault."""
        return self._write("DELETE", graph_iri, b"")

    def stop(self) -> None:
        """End the requests in flight and start no more, in any thread."""
        self._connection.stop()

    def close(self) -> None:
        self.stop()
        self._connection.release()

    def _check(self) -> None:
        answer = self._connection.request("GET", f"urn:uuid:{uuid4()}")
        if self._has_triples(answer):
            raise self._stop(f"ignores ?graph=, so it is no graph store; {_GIVE_THE_SERVICE}")
        absence = answer.status, answer.media_type if answer.is_success else ""
        self._usual_absence = self._usual_absence or absence
        if absence != self._usual_absence:
            raise self._impostor(answer)

    def _write(self, method: str, graph_iri: str, triples: bytes) -> str | None:
        with self._proving:
            if not self._is_proven:
                return self._write_unproven(method, graph_iri, triples)
        return self._rejection(method, self._connection.request(method, graph_iri, triples))

    def _write_unproven(self, method: str, graph_iri: str, triples: bytes) -> str | None:
        request = self._connection.request
        answer = request("GET", graph_iri)
        if answer.status in _ABOUT_ONE_GRAPH:
            self._check()
            return self._connection.describe(answer)
        is_new = not self._has_triples(answer)
        if is_new:
            if not triples:
                return None
            # A POST only adds. The protocol lets a store answer 404 to one for a new graph.
            answer = request("POST", graph_iri, triples)
            if answer.status in _ABSENT:
                answer = request("PUT", graph_iri, triples)
            if rejection := self._rejection("POST", answer):
                return rejection
            if not self._has_triples(request("GET", graph_iri)):
                raise self._stop(f"took a graph but does not give it back; {_GIVE_THE_SERVICE}")
        self._check()
        self._is_proven = True
        if is_new and method == "POST":
            return None
        # Even for a new graph: a POST that was tried twice has added its blank nodes twice.
        return self._rejection(method, request(method, graph_iri, triples))

    def _has_triples(self, answer: Answer) -> bool:
        """Read the answer to a GET. RDF4J answers 200 for an absent graph, and the others 404."""
        if answer.status in _ABSENT:
            return False
        if not answer.is_success:
            raise self._refusal(answer)
        text = _NOT_TRIPLES.sub("", answer.body).strip()
        if text and not (_RDF_TYPES(answer.media_type) and _STARTS_A_TRIPLE(text)):
            raise self._impostor(answer)
        return bool(text)

    def _rejection(self, method: str, answer: Answer) -> str | None:
        if answer.status in _ABOUT_ONE_GRAPH:
            return self._connection.describe(answer)
        if not (answer.is_success or (method == "DELETE" and answer.status in _ABSENT)):
            raise self._refusal(answer)
        if answer.is_success and answer.is_web_page:
            raise self._impostor(answer)
        # A new manner of saying yes may mean that something else answers now.
        manner = answer.status, answer.media_type, bool(answer.body)
        if manner not in self._usual_successes and self._is_proven:
            self._check()
            self._usual_successes.add(manner)
        return None

    def _impostor(self, answer: Answer) -> RunError:
        return self._stop(
            f"answered as no graph store does, with {self._connection.describe(answer)}; "
            f"if a sign-in page stands before it, give --store-auth; else {_GIVE_THE_SERVICE}"
        )

    def _refusal(self, answer: Answer) -> RunError:
        if answer.status in (401, 403):
            remedy = (
                f"give credentials that may read and write, with --store-auth or ${AUTH_VARIABLE}"
            )
        elif answer.status in PASSING_STATUSES:
            remedy = "try again later, or raise --retries"
        elif 300 <= answer.status < 400:
            remedy = "redirects are not followed, so give the final URL"
        else:
            remedy = _GIVE_THE_SERVICE
        return self._stop(f"answered {self._connection.describe(answer)}; {remedy}")

    def _stop(self, failure: str) -> RunError:
        return self._connection.stop(f"{self.name} {failure}")
