"""Escaping control characters in UTF-8 output, so that a page cannot command a terminal."""

import re

_TERMINAL_CODES = re.compile(b"[\x07\x08\x0e\x1b]|\xc2[\x80-\x9f]")
"""Matches the characters that command a terminal: bell, backspace, shift out, escape and C1."""
C1_CONTROLS = re.compile(b"\xc2[\x80-\x9f]")
"""Matches the UTF-8 bytes of a C1 control character, which is U+0080 to U+009F."""
_ALL_BUT_TAB_AND_NEWLINE = re.compile(b"[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]")


def escape_terminal_codes(data: bytes) -> bytes:
    """Escape the control characters that a terminal would obey: ESC becomes `\\u001B`.

    Parsers of N-Triples and JSON turn the escapes back. Data with nothing to escape is returned as
    the same object.
    """
    # Looking for single bytes is ten times as fast as searching with the pattern.
    if 0x1B in data or 0x07 in data or 0x08 in data or 0x0E in data or _has_c1(data):
        return _TERMINAL_CODES.sub(_escape, data)
    return data


def _has_c1(data: bytes) -> bool:
    """Return True if UTF-8 data contains a C1 control character, which is U+0080 to U+009F."""
    # In UTF-8, a C1 control is the byte 0xC2 followed by a byte below 0xA0.
    position = 0
    while position := data.find(0xC2, position) + 1:
        if data[position] < 0xA0:
            return True
    return False


def for_terminal(data: bytes) -> bytes:
    """Escape every control character except tab and line feed, for output to a terminal.

    This is stricter than `escape_terminal_codes`, since a carriage return would garble a line too.
    """
    return _ALL_BUT_TAB_AND_NEWLINE.sub(_escape, data)


def _escape(control: re.Match[bytes]) -> bytes:
    return b"\\u%04X" % control[0][-1]
