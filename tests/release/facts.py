"""Reads the public surface off the product. A fact is a path through surface.yaml, down to one word."""

import argparse
import inspect
from importlib import import_module

from tieout.cli.arguments import COMMANDS

_ARITY = {0: "none", None: "one", "?": "one", "*": "any", "+": "many"}
_JSON_TYPES = {
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "list",
    dict: "object",
    type(None): "null",
}


def flattened(tree):
    if isinstance(tree, dict):
        return {(str(key), *fact) for key, branch in tree.items() for fact in flattened(branch)}
    return {(word,) for word in (tree.split() if isinstance(tree, str) else tree)}


def named(dotted):
    """As a program would reach it, through the package that the docs name."""
    module, _, name = dotted.rpartition(".")
    return getattr(import_module(module), name)


def of_command(command):
    parser = argparse.ArgumentParser(add_help=False)
    add_arguments, _ = COMMANDS[command]
    add_arguments(parser)
    found, required = {}, []
    for action in parser._actions:
        repeats = isinstance(action, argparse._AppendAction)
        for name in action.option_strings or [action.metavar]:
            place = [] if action.option_strings else [f"at-{sum(key[0] != '-' for key in found) + 1}"]
            found[name] = [*place, _ARITY[action.nargs], *["repeats"] * repeats]
            required += [name] * (action.required and action.nargs != "*")
    return {"needs": _as_one_word(required)} | found


def of_signature(function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    found = {"needs": _as_one_word([each.name for each in parameters if each.default is each.empty])}
    for at, each in enumerate(parameters, 1):
        place = {each.KEYWORD_ONLY: "keyword", each.POSITIONAL_OR_KEYWORD: f"at-{at}"}[each.kind]
        found[each.name] = [place] + [f"={each.default!r}"] * (each.default is not each.empty)
    return found


def of_schema(schema, place="", definitions=None):
    """Facts of the form (object, field, type), where a fixed set of values stands for the type."""
    definitions = definitions or schema.get("$defs") or schema.get("definitions", {})
    holder, _, field = place.rpartition(".")
    if "$ref" in schema:
        yield from of_schema(definitions[schema["$ref"].rpartition("/")[2]], place, definitions)
    for option in (*schema.get("anyOf", ()), *schema.get("allOf", ())):
        yield from of_schema(option, place, definitions)
    for name, inner in schema.get("properties", {}).items():
        yield from of_schema(inner, f"{place}.{name}", definitions)
    for inner in filter(None, [schema.get("items"), *schema.get("prefixItems", ())]):
        yield from of_schema(inner, place, definitions)
    kind = schema.get("type", "").replace("integer", "number").replace("array", "list")
    for word in schema.get("enum") or [schema["const"] if "const" in schema and kind == "string" else kind]:
        if word and field:
            yield holder or ".", field, word


def of_value(value, place=""):
    """The same facts, for what has no schema."""
    holder, _, field = place.rpartition(".")
    if field:
        yield holder or ".", field, _JSON_TYPES[type(value)]
    for name, inner in value.items() if isinstance(value, dict) else ():
        yield from of_value(inner, f"{place}.{name}")
    for inner in value if isinstance(value, list) else ():
        yield from of_value(inner, place)


def _as_one_word(names):
    """So that to need one more counts as a change, and not as an addition."""
    return ",".join(names) or "nothing"
