"""When to try a request again, and how long to wait first."""

import time
from email.utils import mktime_tz, parsedate_tz

PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
"""The error statuses that may be gone at the next try."""
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 60.0


def pause_before_retry(retries_so_far: int, retry_after: str | None = None) -> float:
    """Seconds to wait: doubling each time, or what a `Retry-After` header asks, up to a cap."""
    backoff = FIRST_PAUSE * 2.0 ** min(retries_so_far, 16)
    return min(max(backoff, seconds_asked(retry_after)), LONGEST_PAUSE)


def seconds_asked(retry_after: str | None) -> float:
    """`Retry-After` holds seconds or a date. Anything else asks for nothing."""
    text = (retry_after or "").strip()
    try:
        if date := parsedate_tz(text):
            return max(0.0, mktime_tz(date) - time.time())
        return max(0.0, float(text))
    except (ValueError, OverflowError):
        return 0.0
