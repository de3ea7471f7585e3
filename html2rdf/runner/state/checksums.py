"""Noticing damage in a result store, which SQLite itself passes on as if it were data."""

import sqlite3
from typing import Any
from zlib import crc32


def checksum_of(*parts: object) -> int:
    """Return the checksum of some stored texts and blobs. A value of another type is damage."""
    checksum = 0
    for part in parts:
        if isinstance(part, str):
            part = part.encode()
        if not isinstance(part, bytes):
            raise damage()
        checksum = crc32(part, checksum)
    return checksum


def verified(row: tuple[Any, ...] | None) -> tuple[Any, ...]:
    """Return a row without its first column, which must be the checksum of the other columns."""
    if not row or row[0] != checksum_of(*row[1:]):
        raise damage()
    return row[1:]


def damage() -> sqlite3.DatabaseError:
    """Return the error for wrong data in a state's file, as SQLite gives for a wrong structure."""
    error = sqlite3.DatabaseError("stored data does not match its checksum")
    error.sqlite_errorname = "SQLITE_CORRUPT"
    return error
