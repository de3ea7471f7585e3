"""The `html2rdf run` command that gives the same file as an export from the studio."""

import os
import shlex
from collections.abc import Iterator, Sequence

from html2rdf.options import DECLARATIONS, Options, flag_of
from html2rdf.redaction import HIDDEN, redact_message
from html2rdf.sources.web.messages import parse_header_options
from html2rdf.studio.page_view import JsonObject


def command_view(pipeline: str, inputs: Sequence[str], options: Options, output: str) -> JsonObject:
    """Return the command as a line for the user's shell. Passwords and tokens are left out."""
    paths = [f"./{path}" if path.startswith("-") and path != "-" else path for path in inputs]
    pipeline, output = (f"./{path}" if path[0] == "-" else path for path in (pipeline, output))
    words = ["html2rdf", "run", pipeline, *paths, *_flags(options), "-o", output]
    shown = list(map(redact_message, words))
    return {
        "command": " ".join(map(_quote_for_powershell if os.name == "nt" else shlex.quote, shown)),
        "lacksSecrets": any(HIDDEN in word for word in shown),
        "folder": os.getcwd(),
    }


def _flags(options: Options) -> Iterator[str]:
    """Yield the flags and values of the options that differ from their defaults."""
    _, secret_headers = parse_header_options(options.header)
    for name in DECLARATIONS:
        value, flag = getattr(options, name), flag_of(name)
        if value == getattr(Options, name):
            continue
        if value is True:
            yield flag
            continue
        for each in map(str, value if isinstance(value, tuple) else [value]):
            header = each.partition(":")[0]
            is_secret = name == "header" and header.strip().lower() in secret_headers
            text = f"{header}: {HIDDEN}" if is_secret else each
            yield from [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def _quote_for_powershell(word: str) -> str:
    """Return a word in quotes within which PowerShell expands nothing, unless it needs none."""
    if shlex.quote(word) == word and not {"@", ","}.intersection(word):
        return word
    # PowerShell also takes the typographic single quotes for quotes.
    return "'" + "".join(letter * 2 if letter in "'‘’‚‛" else letter for letter in word) + "'"
