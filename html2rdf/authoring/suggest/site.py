"""Drafting one pipeline for all the templates of a site, when the user gave no examples."""

from collections.abc import Callable, Sequence
from random import Random

from html2rdf.authoring.learning.areas import evenly_spaced
from html2rdf.authoring.learning.outline import Outline
from html2rdf.authoring.suggest.draft import DraftPipeline, DraftRule
from html2rdf.authoring.suggest.page_templates import Template, find_templates, profile_of
from html2rdf.authoring.suggest.survey import draft_from_pages, embedded_rules
from html2rdf.authoring.suggest.thresholds import PAGES_COMPARED, PAGES_STUDIED
from html2rdf.authoring.yaml_text import flow_yaml
from html2rdf.dom import Tree


def draft_for_site(labels: Sequence[str], tree_at: Callable[[int], Tree]) -> DraftPipeline:
    """Return a draft with rules for each template that a sample of the pages has.

    `labels` has the name of each page, and `tree_at` parses the page at a position.
    """
    # Even steps could miss a template altogether, if the kinds of page take turns.
    sample = sorted(Random(0).sample(range(len(labels)), min(len(labels), PAGES_COMPARED)))
    templates = [Template({}, [0], {0})]
    if len(sample) > 1:
        templates = find_templates([profile_of(tree_at(position)) for position in sample])
    drafts, pages, notes = [], [], []
    for when, members, covered in templates:
        positions = [sample[member] for member in evenly_spaced(members, PAGES_STUDIED)]
        outline = Outline([tree_at(position) for position in positions])
        drafts.append(draft_from_pages(outline))
        pages += outline.pages
        notes.append(f"  {len(covered)} like {labels[positions[0]]}, when: {flow_yaml(when)}")
    site = _combine(templates, drafts)
    site.embedded = list(embedded_rules(pages))
    if len(templates) > 1:
        site.notes += [f"The templates of {len(sample)} pages that were compared:", *notes]
    if rare := len(sample) - len(set().union(*(template.covered for template in templates))):
        site.notes.append(
            f"Check: {rare} of the {len(sample)} pages that were compared have a rare template, "
            "which has no rules of its own; suggest a pipeline for such pages alone."
        )
    return site


def _combine(templates: Sequence[Template], drafts: Sequence[DraftPipeline]) -> DraftPipeline:
    """Return the rules of all templates in one draft. A rule that they all have needs no `when`."""
    classes = {draft.root_class for draft in drafts}
    site = DraftPipeline(root_class=classes.pop() if len(classes) == 1 else None)
    for template, draft in zip(templates, drafts, strict=True):
        if draft.root_class != site.root_class:
            keys = {"value": draft.root_class, "as": "iri", "when": template.when}
            site.rules.append(DraftRule("rdf:type", keys))
    for template, draft in zip(templates, drafts, strict=True):
        for rule in draft.rules:
            if not all(any(map(rule.is_same_as, other.rules)) for other in drafts):
                keys = rule.keys | {"when": template.when}
                site.rules.append(DraftRule(rule.name, keys, rule.comment, rule.rules, rule.doubts))
            elif draft is drafts[0]:
                site.rules.append(rule)
    return site
