"""Connecting to a Dask scheduler, giving it tasks, and turning its failures into clear errors."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from html2rdf.errors import Html2RdfError, UsageError, needs_extra, printable
from html2rdf.options import Options
from html2rdf.report import RunError

with needs_extra("dask", "--scheduler"):
    import dask.config
    import distributed
    from distributed.comm.addressing import get_address_host_port

_CONNECT_SECONDS = 10


def check_address(address: str) -> None:
    """Raise `UsageError` for an unusable scheduler address, with which Dask's client would hang."""
    try:
        is_valid = 0 < get_address_host_port(address)[1] < 65536
    except (ValueError, NotImplementedError):
        is_valid = False
    if not is_valid:
        raise UsageError("--scheduler must be an address, such as tcp://localhost:8786")
    if address.startswith(("tls:", "wss:")) and not dask.config.get("distributed.comm.tls.ca-file"):
        raise UsageError("a scheduler with TLS needs distributed.comm.tls in Dask's configuration")


def connect_to_scheduler(options: Options) -> Any:
    """Return a Dask client for `--scheduler`. Raises `RunError` if it cannot be reached."""
    try:
        return distributed.Client(  # type: ignore[no-untyped-call]
            options.scheduler, timeout=min(options.timeout, _CONNECT_SECONDS), set_as_default=False
        )
    except (OSError, RuntimeError) as error:
        raise RunError(f"the scheduler cannot be reached: {printable(str(error))}") from None


def submit_task(client: Any, call: Callable[[], object], name: str) -> Any:
    """Start a call on the cluster, and return its future.

    The call has its arguments bound already, since Dask would search lists and tuples for tasks.
    """
    # A random part, since Dask would return its cached result for a name that it has seen.
    return client.submit(call, key=f"html2rdf-{name}{os.urandom(6).hex()}")


@contextmanager
def failing_with_the_cluster() -> Iterator[None]:
    """Turn any exception from a worker or a connection into a `RunError` that says what to do."""
    try:
        yield
    except Html2RdfError:
        raise
    except distributed.KilledWorker:
        raise RunError(
            "one partition keeps killing its workers; give them more memory, or lower --size-limit"
        ) from None
    except Exception as error:
        raise RunError(
            f"the cluster failed: {type(error).__name__}: {printable(str(error))}; "
            "a rerun keeps the finished parts"
        ) from None
