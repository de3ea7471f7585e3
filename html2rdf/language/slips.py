"""Why a text is not YAML, or not the YAML that was meant.

A parser stops where it can go no further, which may be far below the slip, and names the token that
it wanted. So each usual slip is mended on trial in the lines up to there, and the mend that takes
the parser furthest names the line and the advice.
"""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import yaml

from html2rdf.lazy_regex import lazy_regex

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
ODD_SPACE = "[\xa0\u2002-\u200b\u202f\u3000]"
ODD_SPACE_REMEDY = "the line has a no-break or other special space; retype it with plain spaces"

_LINES_BEFORE, _LINES_AFTER = 60, 40
_LONGEST_LINE = 1000
_CHARACTERS_TRIED = 3_000_000
"""Each trial parses the text again, so a long text gets fewer."""

# These are wrong wherever they stand, so they need no trial.
_CERTAIN = {
    r"^\s*(?:```|~~~)": "this line is a Markdown fence; remove it",
    r"^(?:<{7}|={7}|>{7})": "this line marks a merge conflict; keep one side, and remove the marks",
    r"^[ -]*\t": "the line is indented with a tab; use spaces",
    r"\{[^\"'#]*: +#[\w-].*}": "a # after a space starts a comment; put the value in quotes",
    rf"(?:^ *-?|:){ODD_SPACE}": ODD_SPACE_REMEDY,
}

_NAME = r"[^\W\d][\w.-]*"
_KEY = rf"^( *(?:- )?(?:<?\w+://\S*[^\s:]|{_NAME}(?::{_NAME})?))"
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_TOKEN = lazy_regex(rf"""(?<![^\s\[{{,])(?:{_QUOTED}|["'])|(?<!\S)#.*|[][{{}}]""")
_ENTRY = lazy_regex(r"^( *(?:- )?\S.*?: +| *- +)(\S.*)")
_FLOW_VALUE = lazy_regex(rf"(?<=: )[^\s{{].*?(?=, +{_NAME}: |}}+,|}}+$)")
_CLOSERS = {"{": "}", "[": "]"}
_OPEN_QUOTE = {quote: f"a closing {quote} is missing" for quote in "\"'"}

# A pattern, what mends it, and the advice. The first that takes the parser furthest wins.
_MENDS = [
    (r"^ *(//|/\*|<!--|;).*", "", "a comment starts with #"),
    (rf"{_KEY} *[=;](?: +|$)", r"\1: ", "write a colon after `{key}`, as in `key: value`"),
    (rf"{_KEY}(?= +[^\s:]|$)", r"\1:", "a colon is missing after `{key}`"),
    (rf"{_KEY}:(?=\S)", r"\1: ", "a space is missing after the colon of `{key}:`"),
    (r"^( *-)(?=[^\s-])", r"\1 ", "a space is missing after the dash"),
    (rf"([{{,] *{_NAME}) (?=[\"'\[{{])", r"\1: ", "a colon is missing after `{key}`"),
    (rf"(: [^,]*?[^\s,:{{])(?= +{_NAME}: .*}})", r"\1,", "a comma is missing between two keys"),
    (r"""(["'\]}])(?= +["'\[{\w])""", r"\1,", "a comma is missing"),
    (r"(,) *,", r"\1", "a comma is doubled"),
    (r"""(["'\]}]) *[,;]$""", r"\1", "remove the mark at the end of the line"),
    (r"([^\s,])$", r"\1}", "a closing }} is missing"),
    (r"([^\s,])$", r"\1]", "a closing ] is missing"),
]


class _Mend(NamedTuple):
    at: int
    line: str
    advice: str


def explained(error: yaml.MarkedYAMLError, text: str) -> tuple[int, str]:
    """The number of the line with the slip, and what to do about it."""
    lines = re.split(r"\r\n?|[\n\x85\u2028\u2029]", text)
    marks = [min(m.line, len(lines) - 1) for m in (error.problem_mark, error.context_mark) if m]
    for at in marks:
        for cause, advice in _CERTAIN.items():
            if re.search(cause, lines[at]):
                return at + 1, advice
    if not marks:
        return 0, str(error.problem)
    if mend := _best_mend(lines[: marks[0] + _LINES_AFTER], marks[0], marks[-1]):
        return mend.at + 1, mend.advice
    if "escape" in str(error.problem):
        return marks[0] + 1, "put a value that holds a backslash in single quotes"
    return marks[0] + 1, f"{error.problem}; check the colons, quotes and indentation up to here"


def advice_on_key(name: str, keys: Collection[str], *, has_value: bool) -> str:
    """For an unknown key that a slip explains, though the text is valid YAML."""
    if has_value:
        is_predicate = ":" in name and "properties" in keys
        return "indent a predicate below `properties`" if is_predicate else ""
    if (first := re.split("[ :=]", name)[0]) != name and first in keys:
        return f"write a colon and a space after `{first}`"
    return "inside { }, quote a value that holds a comma"


def _best_mend(lines: list[str], stop: int, start: int) -> _Mend | None:
    """The parser stopped in line `stop`, in something that began in line `start`."""
    near = dict.fromkeys([*range(stop, max(stop - _LINES_BEFORE, -1), -1), start])
    suspects = [at for at in near if _code(lines[at]) and len(lines[at]) < _LONGEST_LINE]
    best, furthest, unmended = None, stop, _reach(lines)
    trials = _CHARACTERS_TRIED // (sum(map(len, lines)) + len(lines))
    for mend in islice(_mends(lines, suspects), trials):
        reach = _reach([*lines[: mend.at], mend.line, *lines[mend.at + 1 :]])
        # An open quote may hide a second slip above `stop`, and texts seldom span lines.
        if mend.advice in _OPEN_QUOTE.values() and mend.at + 1 < reach != unmended:
            reach = max(reach, len(lines))
        if reach > furthest:
            best, furthest = mend, reach
        if reach > len(lines):
            break
    return best


def _reach(lines: list[str]) -> int:
    """The line at which the parser stops, or one past the end."""
    try:
        deque(yaml.parse("\n".join(lines), Loader), maxlen=0)
    except yaml.MarkedYAMLError as error:
        # An open quote or bracket runs on to the end, which is no progress.
        is_open = re.search("quoted scalar|flow|simple key", error.context or "")
        mark = error.context_mark if is_open else error.problem_mark
        return mark.line if mark else 0
    except yaml.YAMLError:
        return 0
    return len(lines) + 1


def _mends(lines: list[str], suspects: list[int]) -> Iterator[_Mend]:
    """The likelier kinds come first, since quoting or moving a line can hide another slip."""
    for kind in (_balancing, _punctuating, _quoting):
        for at in suspects:
            yield from (_Mend(at, *mend) for mend in kind(_code(lines[at])))
    yield from _moving(lines, suspects)


def _code(line: str) -> str:
    """Without its comment."""
    comment = next((t for t in _TOKEN.finditer(line) if t[0][0] in "#\"'" and _is_bare(t[0])), None)
    return (line[: comment.start()] if comment and comment[0][0] == "#" else line).rstrip()


def _is_bare(token: str) -> bool:
    """A comment, or a quote that opens and never closes."""
    return token[0] == "#" or len(token) == 1


def _balancing(line: str) -> Iterator[tuple[str, str]]:
    opened: list[str] = []
    for token in _TOKEN.finditer(line):
        mark, before, after = token[0], line[: token.start()], line[token.end() :]
        if mark in "\"'":
            closers = "".join(_CLOSERS[opener] for opener in reversed(opened))
            yield f"{before}x{closers}", _OPEN_QUOTE[mark]
            return
        if mark in _CLOSERS:
            opened.append(mark)
        elif mark in "}]" and opened and _CLOSERS[opened[-1]] != mark:
            wanted = _CLOSERS[opened[-1]]
            for mended in (wanted + mark, wanted):
                yield before + mended + after, f"a closing {wanted} is missing before the {mark}"
            opened.pop()
        elif mark in "}]" and opened:
            opened.pop()
        elif mark in "}]":
            advice = f"the {mark} closes nothing; remove it, or add its {'{['[mark == ']']}"
            yield before + after, advice
            if (entry := _ENTRY.match(line)) and entry[2][0] not in "\"'":
                yield f"{entry[1]}x", advice
        elif re.match(r"[^\s,:\]}]", after) and re.search(r"[,\]}].*: *[\"']$", mark):
            # The quote that should open the next value has closed this one.
            yield f"{before}x, y: {mark[0]}{after}", _OPEN_QUOTE[mark[0]]
    if opened:
        closers = "".join(_CLOSERS[opener] for opener in reversed(opened))
        yield line + closers, f"a closing {closers[0]} is missing"


def _punctuating(line: str) -> Iterator[tuple[str, str]]:
    for pattern, mended, advice in _MENDS:
        for found in re.finditer(pattern, line):
            key = found[1].lstrip(" -{,")
            before, after = line[: found.start()], line[found.end() :]
            # `each:div` may as well be a prefixed name with no colon after it.
            if ":" in key and not after and advice.startswith("a colon"):
                advice += ", or a space after the colon in it"
            yield before + found.expand(mended) + after, advice.format(key=key)


def _quoting(line: str) -> Iterator[tuple[str, str]]:
    if not (entry := _ENTRY.match(line)):
        return
    spans = [found.span() for found in _FLOW_VALUE.finditer(line, entry.end(1))]
    for start, end in [*spans * (entry[2][0] == "{"), entry.span(2)]:
        value = line[start:end]
        if re.fullmatch(r"""(["']).*\1""", value):
            value, why = value[1:-1], "a backslash" if "\\" in value else "its own kind of quote"
        elif re.match(r"[\w.]", value):
            why = '": "' if ": " in value else "brackets or commas"
        else:
            why = ""
        written = f'"{value}"' if "'" in value and not re.search(r'["\\]', value) else None
        written = written or "'{}'".format(value.replace("'", "''"))
        cause = f"holds {why}" if why else f"starts with {value[0]}"
        quotes = "single quotes" if written[0] == "'" else "double quotes"
        advice = f"the value {cause}; put it in {quotes}: {written}"
        if re.match(f"{_NAME}: ", value):
            advice += f", or in braces if it is a rule: {{{value}}}"
        yield line[:start] + written + line[end:], advice


def _moving(lines: list[str], suspects: list[int]) -> Iterator[_Mend]:
    """Move a line to the column of one near it. One that is off the file's grid goes first."""
    columns = [_column(line) for line in lines if _code(line)]
    steps = Counter(deeper - above for above, deeper in pairwise(columns) if deeper > above)
    step = max(steps, key=lambda step: (steps[step], step % 2 == 0), default=2)
    for at in sorted(suspects[:6], key=lambda at: _column(lines[at]) % step == 0):
        column, content = _column(lines[at]), lines[at].lstrip(" ")
        around = [line for line in lines[max(at - 20, 0) : at + 4] if _code(line)]
        # Members that are mappings mostly start with the same key.
        dashed = f"{' ' * column}- {content.partition(': ')[0] if _ENTRY.match(content) else ''}"
        if any(line.startswith(dashed) for line in around) and content[0] != "-":
            yield _Mend(at, f"{' ' * column}- {content}", "a dash is missing before this member")
        wanted = {_column(line) + more for line in around for more in (0, step)} - {column}
        for target in sorted(wanted, key=lambda target: (abs(target - column), target)):
            advice = (
                f"the line is indented by {column}; line it up with its neighbours, at {target}"
            )
            yield _Mend(at, " " * target + content, advice)
    for at in suspects[:6]:
        if entry := _ENTRY.match(_code(lines[at])):
            advice = "a key has a value on its line, or keys below it, but not both"
            yield _Mend(at, entry[1], advice)


def _column(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
