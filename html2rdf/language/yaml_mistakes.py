"""Finds the typing mistake that makes a YAML file invalid, and says how to fix it.

A YAML parser stops where it can go no further, which may be far below the mistake, and names only
the token that it expected. So this module tries the usual fixes on the lines up to that point. The
fix that lets the parser get furthest shows which line is wrong, and what advice to give.
"""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import yaml

from html2rdf.lazy_regex import lazy_regex

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
"""The PyYAML loader that parses pipelines: the fast C version, if that is installed."""
SPECIAL_SPACE = "[\xa0\u2002-\u200b\u202f\u3000]"
"""A regular expression for characters that look like a space but that YAML treats as letters."""
SPECIAL_SPACE_ADVICE = "the line has a no-break or other special space; retype it with plain spaces"
"""The error message for a YAML line that has a special space where a plain space is needed."""

_LINES_BEFORE = 60
"""How many lines, counted upward from a parser error, are searched for the mistake."""
_LINES_AFTER = 40
"""How many lines, counted downward from a parser error, are parsed to test a fix."""
_MAX_LINE_LENGTH = 1000
"""No fix is tried on a line that has this many characters or more."""
_MAX_CHARACTERS_PARSED = 3_000_000
"""The limit on characters parsed while testing fixes. A long file therefore gets fewer tests."""
_LINES_TO_REINDENT = 6
"""How many of the lines nearest to a parser error are tested for wrong indentation."""
_NEIGHBOURS_ABOVE = 20
"""How many lines above a badly indented line are used as examples of the right indentation."""
_NEIGHBOURS_BELOW = 3
"""How many lines below a badly indented line are used as examples of the right indentation."""
_DEFAULT_INDENT_WIDTH = 2

_CERTAIN_MISTAKES = {
    r"^\s*(?:```|~~~)": "this line is a Markdown fence; remove it",
    r"^(?:<{7}|={7}|>{7})": "this line marks a merge conflict; keep one side, and remove the marks",
    r"^[ -]*\t": "the line is indented with a tab; use spaces",
    r"\{[^\"'#]*: +#[\w-].*}": "a # after a space starts a comment; put the value in quotes",
    rf"(?:^ *-?|:){SPECIAL_SPACE}": SPECIAL_SPACE_ADVICE,
}
"""Patterns for lines that are always wrong in YAML, each with the advice to show."""

_NAME = r"[^\W\d][\w.-]*"
_KEY = rf"^( *(?:- )?(?:<?\w+://\S*[^\s:]|{_NAME}(?::{_NAME})?))"
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_TOKEN = lazy_regex(rf"""(?<![^\s\[{{,])(?:{_QUOTED}|["'])|(?<!\S)#.*|[][{{}}]""")
"""Matches a quoted text, a quote that is never closed, a comment, or one bracket."""
_ENTRY = lazy_regex(r"^(?P<head> *(?:- )?\S.*?: +| *- +)(?P<value>\S.*)")
"""Matches a YAML line of the form `key: value` or `- value`."""
_FLOW_VALUE = lazy_regex(rf"(?<=: )[^\s{{].*?(?=, +{_NAME}: |}}+,|}}+$)")
"""Matches one value inside a mapping in braces, such as `h1` in `{select: h1, as: date}`."""
_CLOSERS = {"{": "}", "[": "]"}
_OPENERS = {"}": "{", "]": "["}
_QUOTES = ('"', "'")
_OPEN_QUOTE_ADVICE = {quote: f"a closing {quote} is missing" for quote in _QUOTES}

_PUNCTUATION_FIXES = [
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
"""Fixes for YAML punctuation, as (pattern, replacement, advice). An earlier fix wins a tie."""


class _Fix(NamedTuple):
    """A trial change to one line of a YAML file, with the advice to show if the change helps."""

    line_index: int
    new_line: str
    advice: str


def explain_yaml_error(error: yaml.MarkedYAMLError, text: str) -> tuple[int, str]:
    """Return the number of the line that caused a YAML syntax error, and advice on fixing it."""
    lines = re.split(r"\r\n?|[\n\x85\u2028\u2029]", text)
    marks = filter(None, (error.problem_mark, error.context_mark))
    marked_lines = [min(mark.line, len(lines) - 1) for mark in marks]
    if not marked_lines:
        return 0, str(error.problem)
    for index in marked_lines:
        for pattern, advice in _CERTAIN_MISTAKES.items():
            if re.search(pattern, lines[index]):
                return index + 1, advice
    stop, start = marked_lines[0], marked_lines[-1]
    if fix := _find_best_fix(lines[: stop + _LINES_AFTER], stop, start):
        return fix.line_index + 1, fix.advice
    if "escape" in str(error.problem):
        return stop + 1, "put a value that holds a backslash in single quotes"
    return stop + 1, f"{error.problem}; check the colons, quotes and indentation up to here"


def advice_on_unknown_key(name: str, keys: Collection[str], *, has_value: bool) -> str:
    """Return advice if a typing mistake explains an unknown key in valid YAML, or else "".

    For example, `{as iri}` lacks a colon, so YAML reads it as the key `as iri` with no value.
    """
    if has_value:
        is_predicate = ":" in name and "properties" in keys
        return "indent a predicate below `properties`" if is_predicate else ""
    first_word = re.split("[ :=]", name)[0]
    if first_word != name and first_word in keys:
        return f"write a colon and a space after `{first_word}`"
    return "inside { }, quote a value that holds a comma"


def _find_best_fix(lines: list[str], stop: int, start: int) -> _Fix | None:
    """Return the one-line fix that lets the YAML parser get furthest, or None if no fix helps.

    The parser failed at line index `stop`, inside a construct that began at line index `start`.
    """
    nearest_first = dict.fromkeys([*range(stop, max(stop - _LINES_BEFORE, -1), -1), start])
    suspects = [
        index
        for index in nearest_first
        if _strip_comment(lines[index]) and len(lines[index]) < _MAX_LINE_LENGTH
    ]
    best_fix, best_progress = None, stop
    progress_without_fix = _parser_progress(lines)
    max_trials = _MAX_CHARACTERS_PARSED // (sum(map(len, lines)) + len(lines))
    for fix in islice(_candidate_fixes(lines, suspects), max_trials):
        fixed_lines = lines.copy()
        fixed_lines[fix.line_index] = fix.new_line
        progress = _parser_progress(fixed_lines)
        # Quoted texts seldom span lines, so closing a quote is trusted even if the parser then
        # stops early: the open quote may have hidden a second mistake above `stop`.
        closes_quote = fix.advice in _OPEN_QUOTE_ADVICE.values()
        if closes_quote and progress > fix.line_index + 1 and progress != progress_without_fix:
            progress = max(progress, len(lines))
        if progress > best_progress:
            best_fix, best_progress = fix, progress
        if progress > len(lines):
            break
    return best_fix


def _parser_progress(lines: list[str]) -> int:
    """Return the index of the line where the YAML parser fails, or `len(lines) + 1` on success."""
    try:
        deque(yaml.parse("\n".join(lines), Loader), maxlen=0)
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket runs on to the end of the file, which is not progress.
        is_unclosed = re.search("quoted scalar|flow|simple key", error.context or "")
        mark = error.context_mark if is_unclosed else error.problem_mark
        return mark.line if mark else 0
    except yaml.YAMLError:
        return 0
    return len(lines) + 1


def _candidate_fixes(lines: list[str], suspects: list[int]) -> Iterator[_Fix]:
    """Yield every fix to try on the suspected lines of a YAML file, the likelier kinds first.

    Quoting and indenting come last, because they can make a line parse and so hide the mistake.
    """
    for propose_fixes in (_bracket_and_quote_fixes, _punctuation_fixes, _quoting_fixes):
        for index in suspects:
            for new_line, advice in propose_fixes(_strip_comment(lines[index])):
                yield _Fix(index, new_line, advice)
    yield from _indentation_fixes(lines, suspects[:_LINES_TO_REINDENT])
    for index in suspects[:_LINES_TO_REINDENT]:
        if entry := _ENTRY.match(_strip_comment(lines[index])):
            advice = "a key has a value on its line, or keys below it, but not both"
            yield _Fix(index, entry["head"], advice)


def _strip_comment(line: str) -> str:
    """Return a YAML line without its comment and its trailing spaces."""
    for token in _TOKEN.finditer(line):
        if token[0] in _QUOTES:
            break  # The quote is never closed, so a later `#` is part of the text.
        if token[0].startswith("#"):
            return line[: token.start()].rstrip()
    return line.rstrip()


def _bracket_and_quote_fixes(line: str) -> Iterator[tuple[str, str]]:
    """Yield (fixed line, advice) for each bracket or quote without a partner in a YAML line.

    A fixed line only has to parse, so `x` and `y` stand in for text whose extent is unknown.
    """
    expected_closers = ""  # The closer of the innermost open bracket comes first.
    for token in _TOKEN.finditer(line):
        text, before, after = token[0], line[: token.start()], line[token.end() :]
        if text in _QUOTES:
            yield f"{before}x{expected_closers}", _OPEN_QUOTE_ADVICE[text]
            return
        if text in _CLOSERS:
            expected_closers = _CLOSERS[text] + expected_closers
        elif text in _OPENERS:
            yield from _closing_bracket_fixes(before, text, after, expected=expected_closers[:1])
            expected_closers = expected_closers[1:]
        elif re.match(r"[^\s,:\]}]", after) and re.search(r"[,\]}].*: *[\"']$", text):
            # The quote that should open the next value has closed this value, as in `"a, b: "c"`.
            quote = text[0]
            yield f"{before}x, y: {quote}{after}", _OPEN_QUOTE_ADVICE[quote]
    if expected_closers:
        yield line + expected_closers, f"a closing {expected_closers[0]} is missing"


def _closing_bracket_fixes(
    before: str, bracket: str, after: str, *, expected: str
) -> Iterator[tuple[str, str]]:
    """Yield (fixed line, advice) if a closing bracket in a YAML line is not the expected one.

    `before` and `after` are the rest of the line. `expected` is "" if no bracket is open.
    """
    if not expected:
        advice = f"the {bracket} closes nothing; remove it, or add its {_OPENERS[bracket]}"
        yield before + after, advice
        entry = _ENTRY.match(before + bracket + after)
        if entry and not entry["value"].startswith(_QUOTES):
            yield f"{entry['head']}x", advice
    elif bracket != expected:
        advice = f"a closing {expected} is missing before the {bracket}"
        yield before + expected + bracket + after, advice
        yield before + expected + after, advice


def _punctuation_fixes(line: str) -> Iterator[tuple[str, str]]:
    """Yield (fixed line, advice) for each colon, comma or space that may be wrong in a line."""
    for pattern, replacement, advice in _PUNCTUATION_FIXES:
        for match in re.finditer(pattern, line):
            key = match[1].lstrip(" -{,")
            before, after = line[: match.start()], line[match.end() :]
            # `each:div` may lack a space, or may be a prefixed name that lacks its final colon.
            if ":" in key and not after and advice.startswith("a colon"):
                advice += ", or a space after the colon in it"
            yield before + match.expand(replacement) + after, advice.format(key=key)


def _quoting_fixes(line: str) -> Iterator[tuple[str, str]]:
    """Yield (fixed line, advice) for each value in a YAML line that may need quotes around it."""
    entry = _ENTRY.match(line)
    if not entry:
        return
    spans = []
    if entry["value"].startswith("{"):
        spans = [match.span() for match in _FLOW_VALUE.finditer(line, entry.end("head"))]
    for start, end in [*spans, entry.span("value")]:
        value, reason = _why_quotes_are_needed(line[start:end])
        if "'" in value and not re.search(r'["\\]', value):
            style, in_quotes = "double quotes", f'"{value}"'
        else:
            style, in_quotes = "single quotes", "'{}'".format(value.replace("'", "''"))
        advice = f"the value {reason}; put it in {style}: {in_quotes}"
        if re.match(f"{_NAME}: ", value):
            advice += f", or in braces if it is a rule: {{{value}}}"
        yield line[:start] + in_quotes + line[end:], advice


def _why_quotes_are_needed(value: str) -> tuple[str, str]:
    """Return a YAML value without any outer quotes, and the likely reason that it did not parse."""
    if re.fullmatch(r"""(["']).*\1""", value):
        return value[1:-1], "holds a backslash" if "\\" in value else "holds its own kind of quote"
    if re.match(r"[\w.]", value):
        return value, 'holds ": "' if ": " in value else "holds brackets or commas"
    return value, f"starts with {value[0]}"


def _indentation_fixes(lines: list[str], suspects: list[int]) -> Iterator[_Fix]:
    """Yield fixes that add a missing list dash to a YAML line, or align it with a nearby line.

    Lines whose indentation is not a multiple of the file's usual width are tried first.
    """
    width = _usual_indent_width(lines)
    for index in sorted(suspects, key=lambda index: _indentation(lines[index]) % width == 0):
        column, content = _indentation(lines[index]), lines[index].lstrip(" ")
        nearby = lines[max(index - _NEIGHBOURS_ABOVE, 0) : index + _NEIGHBOURS_BELOW + 1]
        neighbours = [line for line in nearby if _strip_comment(line)]
        dash = " " * column + "- "
        # The mappings in one list mostly start with the same key.
        key = content.partition(": ")[0] if _ENTRY.match(content) else ""
        if any(line.startswith(dash + key) for line in neighbours) and content[0] != "-":
            yield _Fix(index, dash + content, "a dash is missing before this member")
        for target in _likely_indentations(lines, index, neighbours, width):
            advice = (
                f"the line is indented by {column}; line it up with its neighbours, at {target}"
            )
            yield _Fix(index, " " * target + content, advice)


def _likely_indentations(
    lines: list[str], index: int, neighbours: list[str], width: int
) -> list[int]:
    """Return the columns at which a badly indented YAML line may belong, the nearest first.

    Between two equally near columns, the one whose last line above is of the same kind wins: a
    predicate belongs beside predicates, and a key such as `as` beside keys. Then the deeper wins.
    """
    column, kind = _indentation(lines[index]), _line_kind(lines[index])
    above = filter(_strip_comment, lines[:index])
    kind_at = {_indentation(line): _line_kind(line) for line in above}
    targets = {_indentation(line) + extra for line in neighbours for extra in (0, width)}
    return sorted(
        targets - {column},
        key=lambda target: (abs(target - column), kind_at.get(target) != kind, -target),
    )


def _line_kind(line: str) -> str:
    """Return whether a YAML line starts with a list's "member", a "predicate" or a plain "key"."""
    first_word = line.split()[0]
    if first_word == "-":
        return "member"
    return "predicate" if ":" in first_word.rstrip(":") else "key"


def _usual_indent_width(lines: list[str]) -> int:
    """Return the commonest number of spaces per indentation level. An even number wins a tie."""
    columns = [_indentation(line) for line in lines if _strip_comment(line)]
    counts = Counter(below - above for above, below in pairwise(columns) if below > above)
    return max(
        counts, key=lambda width: (counts[width], width % 2 == 0), default=_DEFAULT_INDENT_WIDTH
    )


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
