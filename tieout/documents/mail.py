"""A saved e-mail, or the single-file web page that Word, a browser or a wiki packs in the same way."""

import email
import email.policy

from tieout.documents import web
from tieout.documents.cautions import Cautions
from tieout.documents.encoding import decode
from tieout.documents.formats import damaged


def read(data: bytes, name: str, cautions: Cautions) -> str:
    try:
        message = email.message_from_bytes(data.lstrip(), policy=email.policy.default)
        body = message.get_body(("html", "plain"))
        attached = [part.get_filename() or "?" for part in message.walk() if part.is_attachment()]
        content = body and body.get_payload(decode=True)
    except (ValueError, LookupError, AttributeError, RecursionError) as error:
        raise damaged(name) from error
    if attached:
        cautions.add(f"attachments are not read ({ascii(attached)[1:-1]}). Save and pass them.")
    if body is None or not isinstance(content, bytes):
        return ""
    text = decode(content, name, body.get_content_charset() or "")
    return web.from_text(text, name, cautions) if body.get_content_subtype() == "html" else text
