"""A folder of Jinja templates that write plain text or Markdown."""

import posixpath
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

END_OF_SHARED = "\x1e"
"""A prompt writes `{{ end_of_shared }}` after the documents that several of its calls begin with."""


class _Environment(Environment):
    def join_path(self, template: str, parent: str) -> str:
        """A name that starts with a dot is a path from the including template's folder."""
        folder = posixpath.dirname(parent) if template.startswith(".") else ""
        return posixpath.normpath(posixpath.join(folder, template))


class Templates:
    def __init__(self, folder: Path, **filters: Callable[..., object]) -> None:
        self._folder = folder
        self._filters = filters

    def render(self, name: str, /, **values: object) -> str:
        return self._environment.get_template(f"{name}.jinja").render(values).strip() + "\n"

    @cached_property
    def _environment(self) -> Environment:
        environment = _Environment(
            loader=FileSystemLoader(self._folder),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.globals["end_of_shared"] = END_OF_SHARED
        environment.filters.update(self._filters)
        return environment
