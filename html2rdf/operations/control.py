"""Actions that choose, remember and follow."""

from html2rdf.dom.dialects import selector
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
from html2rdf.engine.operation import VALUES, Flow, Study, Writes, operation
from html2rdf.engine.setup import Setup
from html2rdf.operations.link_terms import resolve_link
from html2rdf.operations.templates import as_variable
from html2rdf.patterns import Pattern
from html2rdf.texts import Text


@operation(
    "FirstOf",
    title="first_of",
    keys={"alternatives": Key(Shape.ALTERNATIVES, "Lists of steps, tried in turn.", required=True)},
    searches=True,
)
def _first_of(action: Action, kind: Kind, setup: Setup) -> Batched:
    """What the first alternative that gives anything gives."""
    alternatives = action.options["alternatives"]
    chains = [setup.chain(steps, kind) for steps in alternatives]

    def first_of(items: list[Item], contexts: list[Context]) -> list[Item]:
        results: list[Item] = [[] for _ in items]
        waiting = list(range(len(items)))
        for steps, (chain, gives) in zip(alternatives, chains, strict=True):
            if steps[0].operation.constants(steps[0].options):
                # A constant stands in for a missing value, never for one that was refused.
                waiting = [at for at in waiting if results[at] is not REFUSED]
            if not waiting:
                break
            found = chain([items[at] for at in waiting], [contexts[at] for at in waiting])
            for at, result in zip(waiting, found, strict=True):
                if result is REFUSED or has_value(result, gives):
                    results[at] = result
            waiting = [at for at in waiting if not results[at]]
        return results

    return Batched(first_of)


@operation(
    "Let",
    title="let",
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
            inner.variables = {**outer.variables, name: found and as_variable(found, typed=typed)}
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
    hint=Study.CONDITION,
    flow=Flow.FILTER,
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
            tree.memo[when] = (not pattern or pattern.search(tree.iri, tree.slow_patterns)) and (
                not find or find([tree.root], context)
            )
        return item if item and tree.memo[when] else EXCLUDED

    return when


@operation("Follow", takes=VALUES, writes=Writes.LINKS, keeps_item=True)
def _follow(action: Action, kind: Kind, setup: Setup) -> Batched:
    """Each link, as a page for a crawl to visit."""

    def follow(member: Text, context: Context) -> list[Text]:
        for link, _, _ in as_variable([member], typed=kind is Kind.TERMS):
            context.run.links[resolve_link(link, context)] = None
        return [member]

    return each_member(follow, action.label)
