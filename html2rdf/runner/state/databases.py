"""Opening the SQLite files in a state's folder, and reporting their failures."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from html2rdf.errors import UsageError, printable, reason_of
from html2rdf.options import Location
from html2rdf.report import RunError

STATE_FORMAT = 2
"""The version of the layout of a state's files, which SQLite stores as `user_version`."""

_SETTINGS = (
    # The lock then outlasts each transaction, and ends with the process however that ends.
    "locking_mode = EXCLUSIVE",
    "page_size = 16384",
    "cache_size = -8000",
    "secure_delete = OFF",
)


def open_database(
    folder: Location, name: str, tables: list[str], newest_format: int = STATE_FORMAT
) -> sqlite3.Connection:
    """Open and lock one of a state's files, or create it. The caller begins any transaction."""
    shown = printable(os.fspath(folder))
    try:
        os.makedirs(folder, exist_ok=True)
    except (OSError, ValueError) as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else reason_of(error)
        raise UsageError(f"{shown}: cannot be the folder of a state: {reason}") from None
    database = None
    try:
        database = sqlite3.connect(database_path(folder, name), timeout=0, isolation_level=None)
        for setting in _SETTINGS:
            database.execute(f"PRAGMA {setting}")
        database.execute("BEGIN EXCLUSIVE")
        [(format,)] = database.execute("PRAGMA user_version")
        if not format:
            for statement in (*tables, f"PRAGMA user_version = {newest_format}"):
                database.execute(statement)
        database.execute("COMMIT")
        if format <= newest_format:
            return database
        reason = "is the state of a later html2rdf; upgrade to use it"
    except (sqlite3.Error, UnicodeDecodeError) as error:
        reason = _reason(error)
    if database:
        database.close()
    raise UsageError(f"{shown}: {reason}")


def database_path(folder: Location, name: str) -> str:
    """Return the path of the SQLite file with this name in a state's folder."""
    # Absolute, or SQLite could take a name that starts with `file:` for a URI.
    return os.path.abspath(os.path.join(folder, f"{name}.sqlite"))


@contextmanager
def failing_on_database_errors(folder: Location) -> Iterator[None]:
    """Turn an error from a state's SQLite files into a `RunError` that names the folder."""
    try:
        yield
    except sqlite3.Error as error:
        # One from the caller's own code, such as a generator of inputs, is not about the state.
        if not _is_ours(error):
            raise
        raise RunError(f"{printable(os.fspath(folder))}: {_reason(error)}") from None


def _is_ours(error: BaseException) -> bool:
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    return bool(step and step.tb_frame.f_globals.get("__package__") == __package__)


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):  # SQLite's message quoted a damaged schema.
        return "the state is damaged; remove the folder to start afresh"
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_BUSY"):
        return "is in use by another run; let that one end first"
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return f"the state is damaged ({error}); remove the folder to start afresh"
    return f"the state cannot be read or written: {error}"


def as_blob(text: str) -> bytes:
    """Encode a text for SQLite, whose own texts cannot hold a file name that is not Unicode."""
    return text.encode("utf-8", "surrogatepass")


def blob_text(blob: bytes) -> str:
    """Decode a text that `as_blob` has encoded."""
    return blob.decode("utf-8", "surrogatepass")
