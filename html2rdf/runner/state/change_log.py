"""The folder of `--changes FOLDER/`, which gets an RDF Patch for each run that changed something.

A patch must appear if its run commits, and only then. So a run stages its files in the folder under
hidden names, which hold a random token. The state commits that token, and then the files are
renamed. If the run is killed in between, the next run finds the token in the state and renames
them. Files staged under any other token belong to runs that did not commit, and are deleted.

A hidden marker file in the folder holds the token of the last run that added files. A folder whose
marker has another token is the log of another state, or of another copy of this one.
"""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from html2rdf.errors import UsageError, printable, reason_of
from html2rdf.options import Location, Options
from html2rdf.report import RunError
from html2rdf.runner.sinks.output import failing_on_write_errors, open_output, sync_folder
from html2rdf.runner.state.changes import last_good_quads, rdf_patch
from html2rdf.runner.state.result_store import ResultStore

MARKER_NAME = ".html2rdf-log"
MARKER_FORMAT = 1

_TOPIC = "change log"
_NUMBER_DIGITS = 10
_MATCH_ENTRY = re.compile(r"[0-9]{10}\.nq|[^.].*\.rdfp").fullmatch
_MATCH_STAGED = re.compile(r"\.(.+)\.([0-9a-f]{16})\.staged(\.[0-9a-f]+\.tmp)?").fullmatch


@dataclass
class _Position:
    """What a state remembers of its log."""

    folder: str | None = None
    """The folder's path from the state's folder, so that both can move. None if there is no log."""
    number: int = 0
    """The number in the name of the last file."""
    patch_id: str | None = None
    """The id that the next patch in the folder follows."""
    token: str | None = None
    """The token of the last run that added files."""
    earlier_token: str | None = None
    """The token that the marker holds until that run's files are renamed."""


def names_folder(path: Location) -> bool:
    """Return True if the value of `--changes` means a log, rather than one file."""
    return os.fspath(path).endswith(("/", os.sep)) or os.path.isdir(path)


class ChangeLog:
    """One run's use of a state's log. It does nothing if the state has no log and is given none."""

    def __init__(self, results: ResultStore, options: Options) -> None:
        """Find the log's folder. Raises `UsageError` if this state cannot add patches to it."""
        assert options.state
        self._results, self._state_folder = results, os.path.realpath(options.state)
        self._last = _Position(**results.last_run(_TOPIC) or {})
        self._token = os.urandom(8).hex()
        self._has_staged = False
        self._last_folder = self._folder = None
        if self._last.folder:
            self._last_folder = Path(os.path.normpath(Path(self._state_folder, self._last.folder)))
        if options.changes and names_folder(options.changes):
            if options.stop_log:
                raise UsageError("--stop-log ends the log; leave it out, or --changes FOLDER/")
            self._folder = _real_path(options.changes)
        elif self._last_folder and not options.stop_log:
            self._folder = self._last_folder
            if not os.path.isdir(self._folder):
                raise UsageError(
                    f"{_shown(self._folder)}: the folder of this state's log of changes is "
                    "missing; put it back, give its new place as --changes FOLDER/, "
                    "or end the log with --stop-log"
                )
        if self._folder and (reason := self._refusal(self._folder)):
            raise UsageError(reason)

    @property
    def is_active(self) -> bool:
        """True if this run's changes go to a log."""
        return self._folder is not None

    def open(self) -> None:
        """Create the folder, and complete or undo what killed runs have left in it."""
        if self._last_folder and self._last_folder != self._folder:
            self._recover_old_folder(self._last_folder)
        if not self._folder:
            return
        try:
            if not self._folder.is_dir():
                self._folder.mkdir(parents=True)
                sync_folder(self._folder.parent)
            if not os.access(self._folder, os.W_OK):
                raise UsageError(f"{_shown(self._folder)}: cannot be written: it is read-only")
            _publish(self._folder, self._last.token)
            for name in filter(_MATCH_STAGED, os.listdir(self._folder)):
                (self._folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise UsageError(_cannot_be_written(self._folder, error)) from None

    def _recover_old_folder(self, folder: Path) -> None:
        """Publish a killed run's patch in the folder that the log is leaving."""
        if os.path.isdir(folder) and not self._refusal(folder):
            with failing_on_write_errors(_shown(folder)):
                _publish(folder, self._last.token)

    def stage(self, patch_id: str | None, last_id: str | None) -> list[str]:
        """Write this run's files under hidden names, and return any warnings for the user.

        `patch_id` is the id for this run's patch, or None if the run has changed nothing.
        `last_id` is the id that the first patch of a new log follows.
        """
        last, folder = self._last, self._folder
        position = _Position(None, last.number, None, last.token, last.earlier_token)
        warnings = []
        if folder:
            if reason := self._refusal(folder):
                raise RunError(reason)
            marked_token = _marked_token(folder)
            position.folder = _relative_path(folder, self._state_folder)
            position.patch_id = last.patch_id if last.folder else last_id
            is_new = not (last.folder and marked_token)
            if is_new and self._results.last_old_id:
                name = self._stage_entry(position, ".nq", last_good_quads(self._results))
                warnings.append(
                    f"{_shown(folder)}: this log starts after the state's first run, so {name} "
                    "holds the dataset as it was; a new copy loads it before the later patches"
                )
            if patch_id:
                patch = rdf_patch(self._results, patch_id, position.patch_id)
                self._stage_entry(position, ".rdfp", patch)
                position.patch_id = patch_id
            if is_new or patch_id:
                position.token, position.earlier_token = self._token, marked_token
                marker = json.dumps({"format": MARKER_FORMAT, "token": self._token})
                self._stage_file(MARKER_NAME, [f"{marker}\n".encode()])
        if position != last:
            self._results.remember(_TOPIC, asdict(position))
        return warnings

    def _stage_entry(self, position: _Position, extension: str, pieces: Iterable[bytes]) -> str:
        position.number += 1
        name = _stem(position.number) + extension
        self._stage_file(name, pieces)
        return name

    def _stage_file(self, name: str, pieces: Iterable[bytes]) -> None:
        assert self._folder
        self._has_staged = True
        with open_output(_staged_path(self._folder, name, self._token)) as output:
            for piece in pieces:
                output.write(piece)

    def discard(self) -> None:
        """Delete the files that this run has staged, since it will not commit."""
        if self._folder and self._has_staged:
            with suppress(OSError):
                for name in _staged_names(self._folder, self._token):
                    _staged_path(self._folder, name, self._token).unlink()

    def publish(self) -> None:
        """Give the staged files their real names, once the state has committed."""
        if not self._folder or not self._has_staged:
            return
        try:
            _publish(self._folder, self._token)
            if _marked_token(self._folder) == self._token:
                return
            reason = "another program has changed the folder during this run"
        except OSError as error:
            reason = f"{reason_of(error)}; the next run tries again"
        late = RunError(
            f"{_shown(self._folder)}: the outputs are new, but their patch is not added: {reason}"
        )
        late.replaced_output = True
        raise late

    def _refusal(self, folder: Path) -> str | None:
        """Return the reason why this state must not add patches to a folder, if there is one."""
        last = self._last
        try:
            names = os.listdir(folder)
            marked_token = _marked_token(folder)
        except FileNotFoundError:
            return None
        except OSError as error:
            return _cannot_be_written(folder, error)
        own_tokens = {None, last.token}
        if last.token and _staged_path(folder, MARKER_NAME, last.token).name in names:
            own_tokens.add(last.earlier_token)
        remedy = "give --changes a new folder, or delete this one if its patches are not needed"
        if marked_token not in own_tokens:
            return (
                f"{_shown(folder)}: holds the log of another state, or of an older or newer copy "
                f"of this one; {remedy}"
            )
        latest = max(filter(_MATCH_ENTRY, names), default="")
        if latest >= _stem(last.number + 1):
            return (
                f"{_shown(folder)}: holds {printable(latest)}, which this log did not write "
                f"and which would sort after its next patch; {remedy}"
            )
        return None


def _publish(folder: Path, token: str | None) -> None:
    """Rename the files that were staged under a token, in order, and the marker last."""
    if not token:
        return
    for name in sorted(_staged_names(folder, token), key=lambda name: (name == MARKER_NAME, name)):
        if name != MARKER_NAME and (folder / name).exists():
            raise FileExistsError(f"{name} is already there")
        os.replace(_staged_path(folder, name, token), folder / name)
        sync_folder(folder)


def _staged_path(folder: Path, name: str, token: str) -> Path:
    return folder / f".{name}.{token}.staged"


def _staged_names(folder: Path, token: str) -> list[str]:
    """Return the real names of the complete files that are staged under a token."""
    matches = filter(None, map(_MATCH_STAGED, os.listdir(folder)))
    return [found[1] for found in matches if found[2] == token and not found[3]]


def _marked_token(folder: Path) -> str | None:
    """Return the token in a folder's marker: None if there is none, and "" if it is unreadable."""
    try:
        marker = json.loads((folder / MARKER_NAME).read_bytes())
        return str(marker["token"]) if marker["format"] == MARKER_FORMAT else ""
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError):
        return ""


def _stem(number: int) -> str:
    return f"{number:0{_NUMBER_DIGITS}}"


def _real_path(folder: Location) -> Path:
    try:
        return Path(os.path.realpath(folder))
    except ValueError as error:
        raise UsageError(f"{_shown(folder)}: cannot be written: {error}") from None


def _relative_path(folder: Path, start: str) -> str:
    try:
        return os.path.relpath(folder, start)
    except ValueError:  # They are on different drives of Windows.
        return os.fspath(folder)


def _cannot_be_written(folder: Path, error: OSError) -> str:
    return f"{_shown(folder)}: cannot be the folder of a log of changes: {reason_of(error)}"


def _shown(folder: Location) -> str:
    return printable(os.fspath(folder))
