"""YAML and JSON as people type them: every value stays text, and a line that would be misread is refused."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import yaml

from tieout.documents.files import is_unescaped_path
from tieout.errors import InputError

_QUOTED = re.compile(r'(?<![^\s:,\[{])"([^"\n]*+)"(?=[ \t]*+(?:[,\]}#]|$))', re.M)
# Valid YAML, but not what was meant: a word processor's quotes, bullets and spaces, or another language's comment.
_PASTED = re.compile(r"^[“„”‘].*[”“’]$|^[–—−•·\uf0b7]\s|^[\xa0\ufeff]|^//|[:-]\xa0|\u200b")
_HINTS = {
    "mapping values are not allowed": "Check that line's indentation. Put quotes around text that holds a colon.",
    "unknown escape": "Put single quotes around text that holds a backslash.",
    "Windows path": "Write it with forward slashes, or between single quotes.",
    "word processor": "Type that line again in a plain text editor, with straight quotes, hyphens and spaces.",
    "'\\t' that": "Indent with spaces, not tabs.",
    "'`' that": "Take out the code fence, or put quotes around text that starts with a backtick.",
    "cannot start any token": "Put quotes around text that starts with that character.",
    "is set twice": "Keep one of them, or start a new item with a dash.",
    "starts a comment": "Put quotes around the whole text, or a space after the # if it is a comment.",
}


class _AsTyped(yaml.SafeLoader):
    """Plain YAML would make true of the ticker ON, 448 of 0700, and 390 of the time 6:30."""

    yaml_implicit_resolvers = {"<": yaml.SafeLoader.yaml_implicit_resolvers["<"]} | {
        first: [("tag:yaml.org,2002:null", re.compile("(?:~|null|)$"))] for first in ("~", "n", "")
    }
    yaml_constructors = {
        tag: construct
        for tag, construct in yaml.SafeLoader.yaml_constructors.items()
        if tag is None or tag.endswith((":str", ":seq", ":map", ":null"))
    }

    def construct_scalar(self, node: Any) -> Any:
        if isinstance(node, yaml.ScalarNode) and not node.style and _PASTED.search(node.value):
            raise _fault("it has marks that a word processor or a chat put there", node)
        return super().construct_scalar(node)

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen: dict[str, Any] = {}
        for key, value in node.value:
            if isinstance(key.value, str) and seen.setdefault(key.value, value.value) != value.value:
                raise _fault(f"{key.value[:40]} is set twice", key)
            if _is_cut_short(value):
                raise _fault("# starts a comment, and the rest of the line would be lost", value)
        return node


def parse_structured(text: str, name: str, shape: str) -> object:
    """Lists, mappings, text and None. `shape` is the fix to offer when no better one is known."""
    try:
        return _load(text)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        fix = next((hint for words, hint in _HINTS.items() if words in str(error.problem)), shape)
        raise InputError(f"{name} is not valid YAML or JSON{line}: {error.problem}.", fix) from error
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"{name} is not valid YAML or JSON.", shape) from error


def named_fields(fields: dict[Any, Any]) -> dict[str, Any]:
    """`Max cost` and `max-cost` are `max_cost`."""
    return {re.sub(r"[-\s]", "_", str(name).strip().lower()): value for name, value in fields.items()}


def _load(text: str) -> object:
    _refuse_unescaped_paths(text)
    with suppress(json.JSONDecodeError):
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_once)
    return yaml.load(text, _AsTyped)


def _once(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise yaml.MarkedYAMLError(problem=f"{name[:40]} is set twice")
    return fields


def _refuse_unescaped_paths(text: str) -> None:
    for quoted in _QUOTED.finditer(text):
        if is_unescaped_path(quoted[1]):
            place = yaml.Mark("", 0, text.count("\n", 0, quoted.start()), 0, None, 0)
            problem = "between double quotes, the backslashes of a Windows path are escapes"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=place)


def _is_cut_short(node: yaml.Node) -> bool:
    """As in `You are the #1 analyst`."""
    if not isinstance(node, yaml.ScalarNode) or node.style:
        return False
    end = node.end_mark
    after = (end.buffer or "")[end.pointer : end.pointer + 3]
    return bool(re.fullmatch(r" #\d", after) and re.search(r"(?<!\S)[A-Za-z]*[a-z]$", node.value[-40:]))


def _fault(problem: str, node: yaml.Node) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
