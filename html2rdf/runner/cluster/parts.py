"""A folder of part files, and the receipts that say which are finished.

A worker writes its part and its receipt in a hidden subfolder. Only a complete run moves the parts
out, so the folder never shows a mix of two runs' results because one failed.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from html2rdf.errors import Problem, UsageError
from html2rdf.report import Matches, Observation, Report
from html2rdf.runner.cluster.partitions import KEY_LENGTH
from html2rdf.runner.sinks.output import open_output, sync_folder

RECEIPT_FORMAT = 1
"""The version of the JSON file in which a worker says that a part is finished."""
RUNS_FORMAT = 1
"""The version of the JSON file with the counts of the folder's last good runs."""

_VALUE_HASHES_IN_RECEIPT = 20
_PART = rf"part-[0-9a-f]{{{KEY_LENGTH}}}\.[\w-]+"
_IS_PART = re.compile(_PART).fullmatch
_WORK_FILE = re.compile(
    rf"\.?{_PART}\.(?:receipt|staged|drafts|keys|warnings|triples|claims)(?:\..*tmp)?"
).fullmatch


class PartsFolder:
    """The output folder of a run on a cluster. This object is pickled for the workers."""

    def __init__(self, folder: str, format: str) -> None:
        self._folder = Path(folder).absolute()
        self.work_folder = self._folder / ".html2rdf"
        self._runs_file = self.work_folder / "runs.json"
        self._extension = "rdf" if format == "rdfxml" else re.sub(r"[^\w-]", "-", format)

    def prepare(self) -> None:
        """Create the folder and its hidden work folder, or raise `UsageError`."""
        try:
            self._folder.mkdir(exist_ok=True)
            self.work_folder.mkdir(exist_ok=True)
        except FileExistsError as error:
            raise UsageError(f"{error.filename}: is a file; --scheduler writes a folder") from None
        except OSError as error:
            raise UsageError(f"{self._folder}: cannot be written: {error.strerror}") from None

    def holds_data(self) -> bool:
        """Return whether the folder has a part of an earlier run that is not empty."""
        return any(path.stat().st_size for path in self._published())

    def staged(self, key: str) -> Path:
        """Return the path where a worker writes a part, and where it waits for `publish`."""
        return self.work_file(key, "staged")

    def work_file(self, key: str, kind: str) -> Path:
        """Return the path of one of a partition's hidden files, such as its "receipt"."""
        return self.work_folder / f"{self._name(key)}.{kind}"

    def write_receipt(self, key: str, report: Report) -> None:
        """Mark a staged part as finished, and save the report on its pages."""
        size = self.staged(key).stat().st_size
        receipt = {"format": RECEIPT_FORMAT, "bytes": size, "report": report.as_json()}
        receipt["sightings"] = list(report.observations.values())
        receipt["unread_pages"] = report.unread_pages
        receipt["values"] = report.pages_by_values.most_common(_VALUE_HASHES_IN_RECEIPT)
        with open_output(self._receipt(key)) as stream:
            stream.write(json.dumps(receipt).encode())

    def finished_report(self, key: str) -> Report | None:
        """Return the report on a part's pages, or None unless the part is there and whole."""
        part = self.staged(key) if self.staged(key).exists() else self._folder / self._name(key)
        try:
            receipt = json.loads(self._receipt(key).read_bytes())
            if receipt["format"] != RECEIPT_FORMAT or receipt["bytes"] != part.stat().st_size:
                return None
            report = receipt["report"]
            return Report(
                pages=int(report["pages"]),
                failed_pages=int(report["failed_pages"]),
                empty_pages=int(report.get("empty_pages", 0)),
                unread_pages=int(receipt.get("unread_pages", 0)),
                pages_by_values=Counter(dict(receipt.get("values", ()))),
                triples=int(report["triples"]),
                problems=[Problem(**problem) for problem in report["problems"]],
                warnings=list(report["warnings"]),
                rules={name: Matches(**rule) for name, rule in report["rules"].items()},
                observations={
                    tuple(row[:3]): Observation(*row) for row in receipt.get("sightings", ())
                },
            )
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None

    def earlier_runs(self) -> list[Any]:
        """Return the summaries of the last good runs, the oldest first, as `History` takes them."""
        published = self._published()
        if not published:
            return []
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads(self._runs_file.read_bytes())
            if stored["format"] == RUNS_FORMAT:
                return list(stored["runs"])
        # Without that file, the receipts of the parts still describe the last run.
        last = Report()
        for path in published:
            if not (report := self.finished_report(path.stem.removeprefix("part-"))):
                return []
            last.add(report)
        return [last.summary_as_json()]

    def save_runs(self, runs: list[Any]) -> None:
        """Store the summaries of the last good runs, for the next run's `earlier_runs`."""
        with open_output(self._runs_file) as stream:
            stream.write(json.dumps({"format": RUNS_FORMAT, "runs": runs}).encode())

    def publish(self, keys: Collection[str], drafts: Collection[str]) -> None:
        """Move the parts with these keys into the folder, and delete those of earlier runs.

        The work files of the first pass stay for the keys in `drafts`, for the next run to use.
        """
        for key in keys:
            if self.staged(key).exists():
                os.replace(self.staged(key), self._folder / self._name(key))
        wanted = set(map(self._name, keys))
        for path in self._published():
            if path.name not in wanted:
                path.unlink(missing_ok=True)
        sync_folder(self._folder)
        kept = {
            self.work_file(key, kind) for key in keys for kind in ("receipt", "triples", "claims")
        }
        kept |= {
            self.work_file(key, kind) for key in drafts for kind in ("drafts", "keys", "warnings")
        }
        for path in list(self.work_folder.iterdir()):
            if _WORK_FILE(path.name) and path not in kept:
                path.unlink(missing_ok=True)

    def _published(self) -> list[Path]:
        return [path for path in self._folder.iterdir() if _IS_PART(path.name) and path.is_file()]

    def _name(self, key: str) -> str:
        return f"part-{key}.{self._extension}"

    def _receipt(self, key: str) -> Path:
        return self.work_file(key, "receipt")
