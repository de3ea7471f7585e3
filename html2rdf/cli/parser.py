"""An argument parser whose errors do not repeat passwords, since logs keep them."""

import argparse
import re
from typing import Any, NoReturn

from html2rdf.errors import printable
from html2rdf.redaction import HIDDEN, redact_argument

_FLAG_NAME = r"--[\w-]+|-\w"
_QUOTED_ARGUMENT = r"""(?<=: ['"]).*(?=['"])|(?<=explicit argument ['"]).*(?=['"])"""
"""Matches the argument that argparse quotes in a message such as `invalid int value: 'x'`."""


class ArgumentParser(argparse.ArgumentParser):
    """A parser that shows no value of an unknown flag, and no password or token of a URL."""

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Parse the arguments, or exit with an error that names the unknown ones."""
        arguments, unknown = self.parse_known_intermixed_args(args, namespace)
        if unknown:
            super().error(f"unrecognized arguments: {printable(_describe_unknown(unknown))}")
        return arguments

    def error(self, message: str) -> NoReturn:
        """Print the usage and a message, with any secret in it hidden, and exit."""
        super().error(re.sub(_QUOTED_ARGUMENT, lambda found: redact_argument(found[0]), message))


def _describe_unknown(arguments: list[str]) -> str:
    """Join unknown arguments for a message. Whatever follows a flag may be a password."""
    shown: list[str] = []
    is_after_flag = False
    for argument in arguments:
        if flag := re.match(_FLAG_NAME, argument):
            is_after_flag = True
            shown.append(argument if flag[0] == argument else flag[0] + HIDDEN)
        else:
            shown.append(HIDDEN if is_after_flag else redact_argument(argument))
    return " ".join(shown)
