"""Warns when a rule needs the scripts of a page that a browser saved without them."""

import re
from itertools import pairwise

from html2rdf.dom.dialects import selector
from html2rdf.engine.context import Context
from html2rdf.engine.keys import Shape
from html2rdf.engine.model import Action, Model, with_steps
from html2rdf.engine.operation import MissDiagnosis

_SCRIPT_TAG = r"(?<![\w.#\"'=-])script(?![\w-])"


def warn_of_lost_scripts(action: Action, context: Context) -> None:
    """Warn that an action needs scripts, which the page has lost."""
    context.run.warn(
        f"{action.label}: needs the page's scripts, which Chromium leaves out of an MHTML file; "
        'save the page as "HTML only", or give its URL'
    )


def warn_of_script_selectors(model: Model, context: Context) -> None:
    """Warn of each action that looks for a script in a page that has lost its scripts.

    Such an action names the tag, or finds nothing where the next action would read JSON.
    """
    actions = list(with_steps(model.actions))
    for action in actions:
        queries = action.values_of(Shape.SELECTOR, Shape.XPATH)
        if action.options.get("data") in queries and re.search(_SCRIPT_TAG, action.options["data"]):
            warn_of_lost_scripts(action, context)
    for action, following in pairwise(actions):
        hints = action.operation.hint, following.operation.hint
        if hints == (MissDiagnosis.SELECTOR, MissDiagnosis.JSON) and action.rule == following.rule:
            find = selector(action.options["data"], model.settings.dialect).find
            if not find([context.tree.root], context):
                warn_of_lost_scripts(action, context)
