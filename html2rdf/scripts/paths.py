"""Compiles JMESPath expressions, and checks them before any data is read."""

from collections.abc import Callable, Mapping
from typing import Any

from html2rdf.errors import InvalidValue, did_you_mean, printable, quoted
from html2rdf.scripts.linked import LinkedObject
from html2rdf.scripts.model import Code, Json


def json_path(expression: str) -> Callable[[Json], Json]:
    """Compile a JMESPath expression into a function that searches a JSON value.

    The function returns `None` if it finds nothing. A faulty expression raises `InvalidValue`.
    """
    import jmespath
    from jmespath.exceptions import JMESPathError, JMESPathTypeError
    from jmespath.visitor import TreeInterpreter

    from html2rdf.scripts.linked_paths import LinkedInterpreter
    from html2rdf.scripts.path_functions import ExactFunctions

    try:
        tree = _with_whole_projections(jmespath.compile(expression).parsed)
    except (JMESPathError, RecursionError) as error:
        position = getattr(error, "lex_position", getattr(error, "lexer_position", 0))
        rest = expression[position:]
        raise InvalidValue(
            f"is not a JMESPath expression: it goes wrong at {quoted(rest) if rest else 'its end'}"
            '; a key with other signs than letters, digits and _ needs double quotes, as in "@type"'
        ) from None
    _check_calls(tree, ExactFunctions.FUNCTION_TABLE)
    options = jmespath.Options(custom_functions=ExactFunctions())
    plain, linked = TreeInterpreter(options), LinkedInterpreter(options)

    def search(value: Json) -> Json:
        try:
            found: Json = (linked if type(value) is LinkedObject else plain).visit(tree, value)
        except JMESPathTypeError as error:
            expected = " or ".join(error.expected_types)
            raise InvalidValue(
                f"does not fit {quoted(expression)}: "
                f"{error.function_name}() takes {expected}, not {error.actual_type}"
            ) from None
        except (TypeError, ValueError, ArithmeticError, RecursionError) as error:
            raise InvalidValue(
                f"does not fit {quoted(expression)}: {printable(str(error))}"
            ) from None
        for item in found if isinstance(found, list) else [found]:
            if isinstance(item, Code):
                item.refuse()
        return found

    return search


def _with_whole_projections(node: Any) -> Any:
    """Return a JMESPath tree in which `a.*.b.c` reads `b.c` of each value, as `*.b.c` does.

    The library ends such a projection after `b`, and then finds no `c` in the list.
    """
    if not isinstance(node, dict):
        return node
    children = list(map(_with_whole_projections, node["children"]))
    if node["type"] == "subexpression" and children[0]["type"] == "value_projection":
        projection, *rest = children
        if rest[0]["type"] != "function_expression":
            source, each = projection["children"]
            longer = _with_whole_projections(node | {"children": [each, *rest]})
            return projection | {"children": [source, longer]}
    return node | {"children": children}


def _check_calls(tree: Any, functions: Mapping[str, Any]) -> None:
    """Raise `InvalidValue` for a wrong function call or a zero slice step in a JMESPath tree.

    JMESPath itself finds these mistakes only when data reaches them.
    """
    nodes = [tree]
    for node in nodes:
        nodes += (child for child in node["children"] if isinstance(child, dict))
        if node["type"] == "slice" and node["children"][2] == 0:
            raise InvalidValue("has a slice whose step is 0")
        if node["type"] != "function_expression":
            continue
        name, given = node["value"], len(node["children"])
        if name not in functions:
            raise InvalidValue(
                f"calls {name}(), which JMESPath lacks{did_you_mean(name, functions)}"
            )
        signature = functions[name]["signature"]
        if given < len(signature) or (given > len(signature) and "variadic" not in signature[-1]):
            raise InvalidValue(f"gives {name}() {given} arguments; it takes {len(signature)}")
