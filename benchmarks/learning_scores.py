"""Score how well a pipeline that `suggest` learns from one page reads the rest of its site.

FOLDER has a subfolder for each site, with the site's pages and their labels in truth.json. With
--lists, each site is one page that lists records, and the pipeline is learnt from one of those.
learning_scores.md describes the layout and the measure. Exits 2 if the input is wrong.
"""

import argparse
import json
import re
import sys
import tempfile
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import unquote

import yaml

import html2rdf

LABELS_FILE = "truth.json"
"""The name of the file, in a site's folder, that lists the correct values of each page."""
PAGE_SUFFIXES = (".htm", ".html")
"""The file name endings that a page may have."""
MAX_TRAINING_PAGES = 3
"""The most pages that `suggest` sees: one page with examples, and the others without."""
DATATYPE_KEYS = ("as", "locale", "format")
"""The rule keys that convert a text, for example to a number or a date."""

FieldValues = dict[str, list[str]]
"""The values of each field on one page, such as `{"author": ["Ann", "Bo"]}`."""


class InputError(Exception):
    """The folder of sites cannot be scored. The message names the file and the remedy."""


@dataclass(frozen=True)
class LabelledPage:
    """An HTML file, with the values that a perfect pipeline would extract from the file."""

    path: Path
    labels: FieldValues


@dataclass(frozen=True)
class Site:
    """Labelled pages that share one template."""

    name: str
    pages: list[LabelledPage]
    """The site's pages, sorted by name. There are at least two."""
    fields_with_alternatives: list[str]
    """The fields whose labels on a page are alternatives: any one label is a full answer."""

    def examples(self) -> FieldValues:
        """Return the first page's labels, as examples for `suggest`.

        A field with no value on that page is left out. Of alternatives, only the first is used.
        """
        return {
            field: values[:1] if field in self.fields_with_alternatives else values
            for field, values in self.pages[0].labels.items()
            if values
        }


@dataclass
class FieldScore:
    """The numbers of correct, extra and missed values of one field, on one site's test pages."""

    site: str
    field: str
    correct: int = 0
    extra: int = 0
    missed: int = 0

    def add_page(self, found: set[str], labels: set[str], *, are_alternatives: bool) -> None:
        """Compare the values found on one page with that page's labels, and add to the counts."""
        matches = found & labels
        self.extra += len(found - labels)
        if not are_alternatives:
            self.correct += len(matches)
            self.missed += len(labels - found)
        elif matches:
            self.correct += 1
        elif labels:
            self.missed += 1

    @property
    def has_values(self) -> bool:
        """Whether any value was labelled or found. If none was, the field has no F1."""
        return self.correct + self.extra + self.missed > 0

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall, from 0 to 100."""
        return 100 * 2 * self.correct / (2 * self.correct + self.extra + self.missed)


def read_sites(folder: Path) -> list[Site]:
    """Read a site from each subfolder of `folder`, except hidden ones such as `.git`."""
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder")
    subfolders = [
        path for path in sorted(folder.iterdir()) if path.is_dir() and not path.name.startswith(".")
    ]
    if not subfolders:
        raise InputError(f"{folder}: has no sites; give the folder that holds the sites' folders")
    return [read_site(subfolder) for subfolder in subfolders]


def read_site(folder: Path) -> Site:
    """Read and check the labels in one site's folder, and find the pages that they name."""
    path = folder / LABELS_FILE
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; each site needs this file") from None
    except ValueError as error:
        raise InputError(f"{path}: is not JSON: {error}") from None
    labels_by_page = content.get("pages") if isinstance(content, dict) else None
    if not isinstance(labels_by_page, dict) or len(labels_by_page) < 2:
        raise InputError(f'{path}: "pages" must map at least two page names to their labels')
    pages = []
    for name, labels in sorted(labels_by_page.items()):
        check_labels(labels, f'{path}: page "{name}"')
        pages.append(LabelledPage(find_page(folder, name), labels))
    if not any(pages[0].labels.values()):
        raise InputError(f"{path}: the first page supplies the examples, so label a value on it")
    alternatives = content.get("alternatives", [])
    fields = {field for page in pages for field in page.labels}
    if not is_list_of_texts(alternatives) or not fields.issuperset(alternatives):
        raise InputError(f'{path}: "alternatives" must be a list of fields that the pages have')
    return Site(folder.name, pages, alternatives)


def check_labels(labels: object, where: str) -> None:
    """Raise `InputError` unless `labels` maps field names to lists of texts."""
    if not isinstance(labels, dict):
        raise InputError(f'{where}: must map fields to values, as in {{"title": ["Emma"]}}')
    for field, values in labels.items():
        # `suggest` respells any other name, and its values could not be traced to the field.
        if not re.fullmatch(r"[a-z][a-z0-9_]*", field):
            raise InputError(f'{where}: name the field "{field}" in lower case, as in "isbn_13"')
        if not is_list_of_texts(values):
            raise InputError(f'{where}: "{field}" must be a list of texts, none of them blank')


def is_list_of_texts(value: object) -> bool:
    """Return whether a JSON value is a list that holds only strings, none of them blank."""
    return isinstance(value, list) and all(isinstance(text, str) and text.strip() for text in value)


def find_page(folder: Path, name: str) -> Path:
    """Return the HTML file for a page name: `a` is `a.htm` or `a.html` in the folder."""
    file_names = [name + suffix for suffix in PAGE_SUFFIXES]
    for file_name in file_names:
        if (folder / file_name).is_file():
            return folder / file_name
    raise InputError(f"{folder}: has labels for a page, but no file {' or '.join(file_names)}")


def score_site(site: Site) -> list[FieldScore]:
    """Learn a pipeline from a site's first pages, and score each field on the remaining pages."""
    training_count = min(MAX_TRAINING_PAGES, len(site.pages) - 1)
    training_paths = [str(page.path) for page in site.pages[:training_count]]
    examples = site.examples()
    rules = learn_rules(training_paths, examples)
    pipelines = choose_pipelines(rules, site) if rules else {}
    scores = [FieldScore(site.name, field) for field in examples]
    for page in site.pages[training_count:]:
        results = {p: extract_values(p, page.path) for p in set(pipelines.values())}
        found = {field: results[pipeline].get(field, []) for field, pipeline in pipelines.items()}
        for score in scores:
            score.add_page(
                comparison_keys(found.get(score.field, [])),
                comparison_keys(page.labels.get(score.field, [])),
                are_alternatives=score.field in site.fields_with_alternatives,
            )
    return [score for score in scores if score.has_values]


def learn_rules(paths: Sequence[str], examples: FieldValues) -> dict[str, Any] | None:
    """Return a pipeline, as a mapping, for the fields that `suggest` can learn; None if none."""
    if rules := try_suggest(paths, examples):
        return rules
    # One field with no rule fails the whole call, but must not cost the others their scores.
    learnable = {
        field: values for field, values in examples.items() if try_suggest(paths, {field: values})
    }
    return try_suggest(paths, learnable) if learnable else None


def try_suggest(paths: Sequence[str], examples: FieldValues) -> dict[str, Any] | None:
    """Return the pipeline that `suggest` writes, or None if it finds no rule for some field."""
    try:
        suggestion = html2rdf.suggest(paths, examples)
    except html2rdf.UsageError:
        return None
    if suggestion.problems:
        raise InputError(str(suggestion.problems[0]))
    return yaml.safe_load(suggestion.text)


def choose_pipelines(rules: dict[str, Any], site: Site) -> dict[str, html2rdf.Pipeline]:
    """Return, for each field, a pipeline that spells the field's values as its labels do.

    A rule may rightly read `$9,970` as the number 9970, which differs from the label `$9,970`.
    So a field is run without datatypes if that finds more of its examples on the first page.
    """
    typed, untyped = html2rdf.load(rules), html2rdf.load(without_datatypes(rules))
    typed_values = extract_values(typed, site.pages[0].path)
    untyped_values = extract_values(untyped, site.pages[0].path)
    pipelines = {}
    for field, examples in site.examples().items():
        expected = comparison_keys(examples)
        typed_matches = expected & comparison_keys(typed_values.get(field, []))
        untyped_matches = expected & comparison_keys(untyped_values.get(field, []))
        pipelines[field] = untyped if len(untyped_matches) > len(typed_matches) else typed
    return pipelines


def without_datatypes(rules: Any) -> Any:
    """Return a copy of a pipeline, or of a part of one, whose rules leave all values as text."""
    if isinstance(rules, list):
        return [without_datatypes(rule) for rule in rules]
    if isinstance(rules, dict):
        return {
            key: without_datatypes(value)
            for key, value in rules.items()
            if key not in DATATYPE_KEYS
        }
    return rules


def extract_values(pipeline: html2rdf.Pipeline, path: Path) -> FieldValues:
    """Run a pipeline on one page, and return the values of each field as texts."""
    # A value that its rule rejects is simply absent from the record, and so counts as missed.
    problems: list[html2rdf.Problem] = []
    # The score already shows a rule that matched nothing, so the warning about it is not needed.
    with warnings.catch_warnings(action="ignore"):
        records = pipeline.records(str(path), on_problem=problems.append)
    if not records:
        raise InputError(str(problems[0]))
    found: FieldValues = {}
    for predicate, value in flatten(records[0]):
        field = predicate.rpartition(":")[2].lower()
        found.setdefault(field, []).append(str(value))
    return found


def flatten(record: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """Yield each value in a record, and in the records nested in it, with the value's key."""
    for key, content in record.items():
        values = content if isinstance(content, list) else [content]
        for value in values:
            if isinstance(value, dict):
                yield from flatten(value)
            elif value is not None:
                yield key, value


def comparison_keys(values: Iterable[str]) -> set[str]:
    """Return the values without the differences that the score ignores.

    These are letter case, white space, punctuation at both ends, and zeros at the end of a
    decimal fraction: `Jane Eyre:` becomes `janeeyre`, and `36.50` becomes `36.5`.
    """
    keys = set()
    for value in values:
        key = "".join(value.casefold().split())
        punctuation = [char for char in key if unicodedata.category(char).startswith("P")]
        key = key.strip("".join(punctuation))
        if re.fullmatch(r"\d+\.\d+", key):
            key = key.rstrip("0").removesuffix(".")
        if key:
            keys.add(key)
    return keys


def print_scores(folder: Path, sites: Sequence[Site], *, each_field: bool) -> None:
    """Score the sites of one folder, and print the mean F1 of all their fields."""
    scores = [score for site in sites for score in score_site(site)]
    if not scores:
        raise InputError(f"{folder}: nothing to score; label the same fields on the later pages")
    if each_field:
        for score in scores:
            counts = f"correct {score.correct}, extra {score.extra}, missed {score.missed}"
            print(f"  {score.site} {score.field}: F1 {score.f1:.1f} ({counts})")
    mean = fmean(score.f1 for score in scores)
    print(f"{folder}: F1 {mean:.1f} (sites {len(sites)}, fields {len(scores)})")


@dataclass(frozen=True)
class Listing:
    """A page that lists records, with the records that a perfect pipeline would extract."""

    name: str
    path: Path
    url: str
    records: list[dict[str, str | None]]
    """The value of each field in each record. None is a value that is not scored."""


def read_listings(folder: Path) -> list[Listing]:
    """Read and check the labelled records in each subfolder of `folder`."""
    listings = []
    for path in sorted(folder.glob(f"[!.]*/{LABELS_FILE}")):
        try:
            content = json.loads(path.read_bytes())
            url, records = content["url"], content["records"]
            has_example = any(all(record.values()) for record in records)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f'{path}: must be JSON with "url" and a list of "records"') from None
        if not has_example:
            raise InputError(f"{path}: needs a record with every field, to be the example")
        listings.append(Listing(path.parent.name, find_page(path.parent, "0"), url, records))
    if not listings:
        raise InputError(f"{folder}: has no sites; give the folder that holds the sites' folders")
    return listings


def learn_records(listing: Listing, example_count: int) -> list[FieldValues]:
    """Learn a pipeline from some evenly spread records of a page, and return what it extracts."""
    whole = [record for record in listing.records if all(record.values())]
    examples = [whole[step * len(whole) // example_count] for step in range(example_count)]
    page = html2rdf.Page(listing.path.read_bytes(), listing.url)
    rows = [{"page": listing.url} | {f"ex:{k}": v for k, v in row.items()} for row in examples]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        sheet = Path(folder, "examples.jsonl")
        sheet.write_text("\n".join(map(json.dumps, rows)), "utf-8")
        try:
            text = html2rdf.suggest(page, examples_file=sheet).text
        except html2rdf.UsageError:
            return []
        [output] = html2rdf.load(yaml.safe_load(text)).records(page, on_problem=lambda _: None)
    # A value of the page itself holds for each of its records.
    parts = output.pop("schema:hasPart", None) or [{}]
    found: list[FieldValues] = []
    for part in parts:
        found.append({})
        for predicate, value in flatten(output | part):
            if predicate.startswith("ex:"):
                found[-1].setdefault(predicate.removeprefix("ex:"), []).append(str(value))
    return found


def score_records(labelled: Sequence[dict[str, str | None]], found: Sequence[FieldValues]) -> float:
    """Pair found records with labelled ones, and return the F1 over the values of all records."""

    def facts(record: FieldValues) -> set[tuple[str, str]]:
        return {
            (f, key) for f, texts in record.items() for key in comparison_keys(map(unquote, texts))
        }

    wanted = [facts({f: [text] for f, text in record.items() if text}) for record in labelled]
    given = [facts(record) for record in found]
    uses = Counter(fact for record in wanted for fact in record)
    # A value that few records have, such as a link, tells more than a date that many share.
    overlaps = sorted(
        (-sum(1 + 1 / uses[fact] for fact in shared), label_index, found_index)
        for label_index, label in enumerate(wanted)
        for found_index, record in enumerate(given)
        if (shared := label & record)
    )
    pairs: dict[int, int] = {}
    for _, label_index, found_index in overlaps:
        if found_index not in pairs and label_index not in pairs.values():
            pairs[found_index] = label_index
    for found_index, label_index in pairs.items():
        scored = {field for field, _ in wanted[label_index]}
        given[found_index] = {fact for fact in given[found_index] if fact[0] in scored}
    correct = sum(len(given[index] & wanted[label_index]) for index, label_index in pairs.items())
    return 100 * 2 * correct / sum(map(len, wanted + given))


def print_list_scores(folder: Path, example_count: int, *, each_site: bool) -> None:
    """Score the listing pages of one folder, and print their mean F1."""
    scores = []
    for listing in read_listings(folder):
        found = learn_records(listing, example_count)
        scores.append(score_records(listing.records, found))
        if each_site:
            counts = f"records found {len(found)}, labelled {len(listing.records)}"
            print(f"  {listing.name}: F1 {scores[-1]:.1f} ({counts})")
    print(f"{folder}: F1 {fmean(scores):.1f} (sites {len(scores)})")


def main(argv: Sequence[str] | None = None) -> int:
    """Score each folder that the command line names, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", nargs="+", type=Path, help="a set of sites")
    parser.add_argument(
        "--fields", action="store_true", help="also print each field's or list's score"
    )
    parser.add_argument(
        "--lists", type=int, choices=(1, 2, 3), help="score listing pages, given so many records"
    )
    arguments = parser.parse_args(argv)
    try:
        if arguments.lists:
            for folder in arguments.folders:
                print_list_scores(folder, arguments.lists, each_site=arguments.fields)
            return 0
        # All labels are checked first, so that a mistake in them shows before the slow part.
        sites_by_folder = {folder: read_sites(folder) for folder in arguments.folders}
        for folder, sites in sites_by_folder.items():
            print_scores(folder, sites, each_field=arguments.fields)
    except (InputError, html2rdf.Html2RdfError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
