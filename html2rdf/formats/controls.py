"""Control characters in UTF-8 output. A terminal would obey those that a page holds."""

import re

_COMMANDS = re.compile(b"[\x07\x08\x0e\x1b]|\xc2[\x80-\x9f]")
"""Bell, backspace, the switch of character set, and all that starts a control sequence."""
C1 = re.compile(b"\xc2[\x80-\x9f]")
_ALL_BUT_LAYOUT = re.compile(b"[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]")


def escape_commands(data: bytes) -> bytes:
    """Make any copy safe to show. Readers of N-Triples and JSON turn the escapes back."""
    # Looking for single bytes is ten times as fast as the pattern.
    if 27 in data or 7 in data or 8 in data or 14 in data or _has_c1(data):
        return _COMMANDS.sub(_escape, data)
    return data


def _has_c1(data: bytes) -> bool:
    at = 0
    while at := data.find(0xC2, at) + 1:
        if data[at] < 0xA0:
            return True
    return False


def for_terminal(data: bytes) -> bytes:
    """For text that is only shown, where a stray carriage return would garble a line too."""
    return _ALL_BUT_LAYOUT.sub(_escape, data)


def _escape(control: re.Match[bytes]) -> bytes:
    return b"\\u%04X" % control[0][-1]
