"""Noticing that records of one form are really several lists, such as agendas and minutes."""

import re
from collections.abc import Collection

from html2rdf.authoring.learning.areas import Area, Records
from html2rdf.authoring.learning.element_selectors import HEADINGS
from html2rdf.authoring.learning.example_values import DATES
from html2rdf.authoring.learning.likeness import Form, Lookalikes, RecordProfile, text_of_run
from html2rdf.authoring.learning.trial import quote_value
from html2rdf.authoring.learning.weights import Likeness
from html2rdf.dom import Node

_WORD = re.compile(r"[^\W\d_]{4,}")
_LIST_HEADINGS = ",".join((*HEADINGS, "caption", "summary"))


def of_one_kind(lookalikes: Lookalikes, profile: RecordProfile) -> Lookalikes:
    """Leave out the dated links that are other documents of the same days as the example's kind.

    If the example is "3 May Agenda", then "3 May Minutes" is no further meeting. The result has
    the word that tells the two kinds apart.
    """
    if {trait.form for trait in profile.traits.values()} != {Form.DATE, Form.LINK}:
        return lookalikes
    texts = {member: text_of_run([member.node], member.tree) for member in lookalikes.members}
    dates = {member: date[0] for member, text in texts.items() if (date := DATES.search(text))}

    def repeated_dates(word: str) -> int:
        """Count the dates that have records with and without a word, or 0 if those are few."""
        ours = [date for member, date in dates.items() if word in texts[member]]
        others = {date for member, date in dates.items() if word not in texts[member]}
        repeated = len(others.intersection(ours))
        is_one_a_day = len(set(ours)) >= len(ours) * Likeness.MIN_OWN_DATES
        return repeated if is_one_a_day and repeated > len(others) / 2 else 0

    words = _WORD.findall(DATES.sub(" ", text_of_run(profile.run, profile.tree)))
    word = max(words, key=repeated_dates, default="")
    if not word or repeated_dates(word) < Likeness.MIN_REPEATED_DATES:
        return lookalikes
    return Lookalikes([member for member, text in texts.items() if word in text], set(), word)


def describe_sublists(records: Records, headings_read: Collection[str]) -> str:
    """Return a message if some records stand under headings that name different lists, or "".

    A heading that is a date or a year only divides one list. So does a heading that a field reads;
    `headings_read` has the `above` selectors of those fields.
    """
    tree = records.areas[0].tree
    on_page = [record for record in records.areas if record.tree is tree]
    page = Area(tree.root, tree)
    data: set[Node] = {node for record in on_page for node in record.nodes}
    data.update(node for selector in headings_read for node in page.find(selector))
    headings = dict.fromkeys(h for r in on_page for h in r.found({"above": _LIST_HEADINGS}))
    titles: dict[str, str] = {}
    for heading in headings:
        text = text_of_run([heading], tree)
        if data.isdisjoint((heading, *heading.ancestors, *heading.descendants)):
            titles.setdefault(" ".join(_WORD.findall(DATES.sub(" ", text))), text)
    titles.pop("", None)
    # One word and a year, such as "May 2024", is a period.
    names = [text for text in titles.values() if not re.fullmatch(r"\w+,? \d{4}", text)]
    if len(names) <= 1:
        return ""
    first, second = map(quote_value, names[:2])
    return (
        f"these are {len(names):,} lists of one form, under headings such as {first} and {second}"
    )
