"""Operations that steer a pipeline: alternatives, variables, conditions and links to follow."""

from html2rdf.dom.dialects import selector
from html2rdf.dom.tree import is_disabled
from html2rdf.engine.context import Context
from html2rdf.engine.items import (
    EXCLUDED,
    REFUSED,
    Batched,
    Function,
    Item,
    Kind,
    each_member,
    has_value,
)
from html2rdf.engine.keys import Key, Shape
from html2rdf.engine.model import Action
from html2rdf.engine.observations import FOLLOWED, IDLE, NOT_FOLLOWABLE, Observations
from html2rdf.engine.operation import VALUES, Flow, MissDiagnosis, Writes, always, operation
from html2rdf.engine.setup import Setup
from html2rdf.iris import without_tracking
from html2rdf.links import runs_script
from html2rdf.operations.link_terms import resolve_link
from html2rdf.operations.templates import variable_values
from html2rdf.patterns import Pattern
from html2rdf.texts import Text


@operation(
    "FirstOf",
    title="first_of",
    keys={"alternatives": Key(Shape.ALTERNATIVES, "Lists of steps, tried in turn.", required=True)},
    searches=True,
    is_pure=always,
)
def _first_of(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Tries the alternatives in order, and gives the result of the first that has a value."""
    alternatives = action.options["alternatives"]
    chains = [setup.chain(steps, kind) for steps in alternatives]

    def first_of(items: list[Item], contexts: list[Context]) -> list[Item]:
        results: list[Item] = [[] for _ in items]
        unresolved = list(range(len(items)))
        for steps, (chain, gives) in zip(alternatives, chains, strict=True):
            if steps[0].operation.constants(steps[0].options):
                # A constant replaces a missing value, but never a value that was invalid.
                unresolved = [index for index in unresolved if results[index] is not REFUSED]
            if not unresolved:
                break
            found = chain(
                [items[index] for index in unresolved], [contexts[index] for index in unresolved]
            )
            for index, result in zip(unresolved, found, strict=True):
                if result is REFUSED or has_value(result, gives):
                    results[index] = result
            unresolved = [index for index in unresolved if not results[index]]
        return results

    return Batched(first_of)


@operation(
    "Let",
    title="let",
    keys={
        "data": Key(Shape.VARIABLE, "The variable's name.", required=True),
        "steps": Key(
            Shape.STEPS,
            "The actions that give the variable's value, without `name` or `output`.",
            required=True,
        ),
    },
    flow=Flow.ENTER,
    keeps_item=True,
)
def _let(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Sets a variable for all the actions that follow. The item goes on unchanged."""
    name = action.options["data"]
    chain, gives = setup.chain(action.options["steps"], kind)
    typed = gives is Kind.TERMS

    def let(items: list[Item], contexts: list[Context]) -> list[Context]:
        results = []
        for found, outer in zip(chain(items, contexts), contexts, strict=True):
            inner = outer.with_position(outer.position)
            # An empty result is stored as it is, so that a template can tell if it was refused.
            values = variable_values(found, typed=typed) if found else found
            inner.variables = {**outer.variables, name: values}
            results.append(inner)
        return results

    return Batched(let)


@operation(
    "When",
    keys={
        "url": Key(Shape.PATTERN, "A pattern to find in the page's IRI."),
        "select": Key(Shape.SELECTOR, "A selector to find in the page."),
    },
    title="when",
    hint=MissDiagnosis.CONDITION,
    flow=Flow.FILTER,
    searches=True,
    keeps_item=True,
)
def _when(action: Action, kind: Kind, setup: Setup) -> Function:
    """Lets the item go on only if the page meets all the given conditions."""
    options = action.options
    pattern = Pattern(options["url"]) if "url" in options else None
    find = selector(options["select"], setup.settings.dialect).find if "select" in options else None

    def when(item: Item, context: Context) -> Item:
        tree = context.tree
        if when not in tree.memo:
            url_matches = not pattern or pattern.search(tree.iri, tree.slow_patterns)
            tree.memo[when] = url_matches and (not find or find([tree.root], context))
        return item if item and tree.memo[when] else EXCLUDED

    return when


@operation("Follow", takes=VALUES, writes=Writes.LINKS, keeps_item=True)
def _follow(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Adds each link to the pages that a crawl will visit."""

    def resolve(member: Text, context: Context) -> list[Text]:
        _, element, raw, form = member
        return [
            (
                resolve_link(link, context, None if kind is Kind.TERMS else element),
                element,
                raw,
                form,
            )
            for link, _, _ in variable_values([member], typed=kind is Kind.TERMS)
        ]

    resolve_all, number = each_member(resolve, action.label).function, setup.writer_number(action)

    def follow(items: list[Item], contexts: list[Context]) -> list[Item]:
        for found, context in zip(resolve_all(items, contexts), contexts, strict=True):
            for link, _, _, _ in found:
                context.run.links[without_tracking(link, keep_session=True)] = number
            _check_followable(found, action, context)
        return items

    return Batched(follow)


def _check_followable(found: list[Text], action: Action, context: Context) -> None:
    """Report a `follow` rule whose only links on a page run a script, as in a post-back pager.

    A link that does nothing, such as `#`, is normal on the last page of a list. So the run judges
    such links at its end, when it knows whether the rule has led anywhere at all.
    """
    observations = context.run.state(Observations)
    if any(_leads_to_a_page(link, raw) for link, _, raw, _ in found):
        observations.note("link", action.label, FOLLOWED, "")
        return
    written = [raw or link for link, element, raw, _ in found if not is_disabled(element)]
    if script := next(filter(runs_script, written), None):
        context.run.report(NOT_FOLLOWABLE, script, action.label)
    elif written and not _names_a_place(found, context):
        observations.note("link", action.label, IDLE, written[0])


def _leads_to_a_page(link: str, raw: str | None) -> bool:
    written = (raw or "").strip()
    # Of all fragments, only a route such as `#/page/2` is a page for a browser.
    stays = written == "#!" or (written[:1] == "#" and written[1:2] not in ("/", "!"))
    return link.startswith(("http:", "https:", "file:")) and not stays


def _names_a_place(found: list[Text], context: Context) -> bool:
    """Return whether a link is an ordinary anchor such as `#top`, and not a script's `#page-2`."""
    names = {raw[1:] for _, _, raw, _ in found if raw and raw.startswith("#")} - {""}
    targets = context.tree.root.select("[id],a[name]") if names else ()
    return not names.isdisjoint(["top", *(e.attr("id") or e.attr("name") for e in targets)])
