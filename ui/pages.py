"""The templates of the pages. All that goes into them is escaped, unless it is `Markup`."""

import hashlib
from datetime import datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse, Response

from tieout.credit.links import unlinked
from tieout.credit.uploads import MAX_UPLOAD_BYTES
from tieout.ui import linked_html
from tieout.ui.guard import TOO_LARGE, UPLOAD_LIMIT


def page(template: str, status: int = 200, /, **values: object) -> Response:
    text = _environment().get_template(f"{template}.html.jinja").render(values)
    return HTMLResponse(text.encode(errors="replace"), status)


def _anchor(text: str) -> str:
    """An element's id for any text, so that the element is known again when the page changes."""
    return "at-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def _when(moment: datetime) -> str:
    local, now = moment.astimezone(), datetime.now().astimezone()
    if local.date() == now.date():
        return f"{local:%H:%M}"
    return f"{local.day} {local:%b}" + ("" if local.year == now.year else f" {local.year}")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        address=linked_html.address_of,
        anchor=_anchor,
        counted=_counted,
        prose=linked_html.render,
        unlinked=unlinked,
        when=_when,
    )
    environment.globals.update(most_bytes=MAX_UPLOAD_BYTES, too_large=TOO_LARGE, upload_limit=UPLOAD_LIMIT)
    environment.globals.update(sample=False)
    return environment
