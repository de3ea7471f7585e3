"""Decides which failed HTTP requests are tried again, and how long to wait first."""

import time
from email.utils import mktime_tz, parsedate_tz

RETRY_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
"""The HTTP status codes of temporary errors, for which a request is tried again."""
FIRST_PAUSE = 0.5
"""The seconds to wait before the first retry of a request. Each later retry waits twice as long."""
LONGEST_PAUSE = 60.0
"""The most seconds to wait before a retry of a request."""
_MOST_DOUBLINGS = 16


def pause_before_retry(retries_so_far: int, retry_after: str | None = None) -> float:
    """Return the seconds to wait before a request is tried again, at most `LONGEST_PAUSE`.

    The pause doubles with each retry, and is longer if the `Retry-After` header asks for more.
    """
    backoff = FIRST_PAUSE * 2.0 ** min(retries_so_far, _MOST_DOUBLINGS)
    return min(max(backoff, parse_retry_after(retry_after)), LONGEST_PAUSE)


def parse_retry_after(retry_after: str | None) -> float:
    """Return the seconds to wait that a `Retry-After` header asks for, as a number or a date.

    Returns 0 if the header is missing or malformed.
    """
    text = (retry_after or "").strip()
    try:
        if date := parsedate_tz(text):
            return max(0.0, mktime_tz(date) - time.time())
        return max(0.0, float(text))
    except (ValueError, OverflowError):
        return 0.0
