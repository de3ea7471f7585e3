"""Actions that choose, remember and check."""

from html2rdf.dom.dialects import selector
from html2rdf.dom.text import text_of
from html2rdf.engine.context import Context
from html2rdf.engine.definition import (
    REFUSED,
    VALUES,
    Batched,
    Flow,
    Function,
    Item,
    Key,
    Kind,
    OnEmpty,
    Setup,
    Shape,
    action_type,
)
from html2rdf.engine.model import Action
from html2rdf.errors import Misfit, quoted
from html2rdf.operations.cleaning import has_value
from html2rdf.operations.conversion import resolve_link
from html2rdf.operations.tables import rival_columns
from html2rdf.operations.templates import as_variable
from html2rdf.patterns import Pattern


@action_type(
    "FirstOf",
    keys={"alternatives": Key(Shape.ALTERNATIVES, "Lists of steps, tried in turn.", required=True)},
    searches=True,
)
def _first_of(action: Action, kind: Kind, setup: Setup) -> Batched:
    """What the first alternative that gives anything gives."""
    alternatives = action.options["alternatives"]
    rivals = rival_columns(alternatives)
    chains = [setup.chain(steps, kind) for steps in alternatives]

    def first_of(items: list[Item], contexts: list[Context]) -> list[Item]:
        contexts[0].tree.memo.update(rivals)
        results: list[Item] = [[] for _ in items]
        waiting = list(range(len(items)))
        for steps, (chain, gives) in zip(alternatives, chains, strict=True):
            if steps[0].type == "Value":
                # A constant stands in for a missing value, never for one that was refused.
                waiting = [at for at in waiting if results[at] is not REFUSED]
            if not waiting:
                break
            found = chain([items[at] for at in waiting], [contexts[at] for at in waiting])
            for at, result in zip(waiting, found, strict=True):
                if result is REFUSED or (has_value(result) if gives is Kind.TEXTS else result):
                    results[at] = result
            waiting = [at for at in waiting if not results[at]]
        return results

    return Batched(first_of)


@action_type(
    "Let",
    keys={
        "data": Key(Shape.VARIABLE, "The variable's name.", required=True),
        "steps": Key(Shape.STEPS, "The actions that give its value, with no names.", required=True),
    },
    flow=Flow.ENTER,
    keeps_item=True,
)
def _let(action: Action, kind: Kind, setup: Setup) -> Batched:
    """A variable, for everything further on. The item goes on."""
    name = action.options["data"]
    chain, gives = setup.chain(action.options["steps"], kind)
    typed = gives is Kind.TERMS

    def let(items: list[Item], contexts: list[Context]) -> list[Context]:
        results = []
        for found, outer in zip(chain(items, contexts), contexts, strict=True):
            inner = outer.at(outer.position)
            inner.variables = {**outer.variables, name: as_variable(found or [], typed=typed)}
            results.append(inner)
        return results

    return Batched(let)


@action_type(
    "When",
    keys={
        "url": Key(Shape.PATTERN, "A pattern to find in the page's IRI."),
        "select": Key(Shape.SELECTOR, "A selector to find in the page."),
    },
    on_empty=OnEmpty.STOP,
    searches=True,
    keeps_item=True,
)
def _when(action: Action, kind: Kind, setup: Setup) -> Function:
    """The item, on the pages that meet every condition given."""
    options = action.options
    pattern = Pattern(options["url"]) if "url" in options else None
    find = selector(options["select"], setup.settings.dialect).find if "select" in options else None

    def when(item: Item, context: Context) -> Item:
        tree = context.tree
        if when not in tree.memo:
            tree.memo[when] = (not pattern or pattern.search(tree.iri, tree.memo)) and (
                not find or find([tree.root], context)
            )
        return item if tree.memo[when] else []

    return when


@action_type("Required", on_empty=OnEmpty.HANDLE, keeps_item=True, has_effect=True)
def _required(action: Action, kind: Kind, setup: Setup) -> Function:
    """The item. An empty one is a problem."""

    def required(item: Item, context: Context) -> Item:
        if item is REFUSED or (has_value(item) if kind is Kind.TEXTS else item):
            return item
        where = f" in {glimpse(context.made_from)}" if context.made_from else ""
        raise Misfit(f"is required, but has no value{where}")

    return required


def glimpse(item: Item) -> str:
    """Enough of an item for a reader to find it in the page."""
    if item and isinstance(item[0], tuple):
        return quoted(str(item[0][0]), 60)
    return quoted(text_of(item[0]) or item[0].html, 60) if item else "an empty list"


@action_type("Single", several=False, keeps_item=True)
def _single(action: Action, kind: Kind, setup: Setup) -> Function:
    """The one member of the list. Several different ones are a problem, and none goes on."""
    return lambda item, _: item if len(item) < 2 else only_member(item, kind)


def only_member(item: Item, kind: Kind) -> Item:
    if kind not in VALUES:
        raise Misfit(f"has {len(item)} matches where one is wanted; choose with `index`")
    distinct = list({member[0]: member[2] for member in item}.values())
    if len(distinct) > 1:
        shown = ", ".join(quoted(raw, 40) for raw in distinct[:3])
        raise Misfit(
            f"has {len(distinct)} values where one is wanted ({shown}); choose with `index`"
        )
    return item[:1]


@action_type("Follow", takes=VALUES, keeps_item=True, has_effect=True)
def _follow(action: Action, kind: Kind, setup: Setup) -> Function:
    """Each link, as a page for a crawl to visit."""

    def follow(links: Item, context: Context) -> Item:
        for link, _, _ in as_variable(links, typed=kind is Kind.TERMS):
            try:
                context.run.links[resolve_link(link, context)] = None
            except Misfit as misfit:
                context.run.report(str(misfit), link, action.label)
        return links

    return follow
